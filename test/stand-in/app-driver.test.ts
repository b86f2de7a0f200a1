import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { shareRungate, startRungate } from "../support/harness.ts";

describe("with a Probot app", async () => {
  const args = [fileURLToPath(new URL("probe-app.mjs", import.meta.url))];
  const rungate = await shareRungate({ via: "app", app: { args }, github: { latencyMs: 100 } });

  it("waits for work that goes on after the acknowledgement, and does not count token minting", async () => {
    const pull = await rungate.repository({ a: "a" }).open({ b: "b" });
    expect(pull.comments().map(({ body }) => body)).toEqual(["Hello"]);
    expect([rungate.github.requests.length, pull.requests().length]).toEqual([2, 1]);
  });

  it("logs deliveries as failed while the server is down, and delivers to its successor", async () => {
    const repository = rungate.repository({ a: "a" });
    await rungate.servers[0]?.stop();
    expect((await repository.open({ b: "b" })).comments()).toEqual([]);
    expect(rungate.github.deliveries.log.at(-1)?.ok).toBe(false);
    await rungate.startServer();
    expect((await repository.open({ c: "c" })).comments()).toHaveLength(1);
  });
});

it("shows the log of a server that ends before it is ready", async () => {
  const args = ["-e", "console.error('No luck')"];
  await expect(startRungate({ via: "app", app: { args } })).rejects.toThrow("No luck");
});
