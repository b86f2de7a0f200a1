import { describe, expect, it } from "vitest";
import { BOTH_WAYS, shareRungate } from "../support/harness.ts";
import { baseFiles, CONFIG, finished } from "../support/runs.ts";

describe.each(BOTH_WAYS)("auto-promote, through the %s", async (via) => {
  const rungate = await shareRungate({ via });

  async function waitingForCi(options = {}) {
    const repository = rungate.repository({ ...baseFiles, [CONFIG]: "auto_promote: { ci: [BUILD] }" });
    const pull = await repository.open(finished, options);
    await pull.comment("maintainer", "APPROVE manifest", { silent: true });
    await pull.comment("maintainer", "APPROVE plan");
    expect(pull.comments()[0].body).toContain("`BUILD` has not succeeded");
    return pull;
  }

  it("wakes when the named check run ends, for a fork too, and follows its latest result", async () => {
    const pull = await waitingForCi({ by: "outsider", fork: true });
    await pull.ci("Build", "skipped");
    expect(pull.verdict()).toBe("WAITING");
    await pull.ci("Build", "success");
    expect([pull.gates().manager, pull.isMergeable()]).toEqual(["auto-approved", true]);
    await pull.ci("Build", "failure");
    expect(pull.isMergeable()).toBe(false);
  });

  it("wakes on the named status, unless the author posted it", async () => {
    const pull = await waitingForCi();
    await pull.postStatus("agent", "Build", "success");
    expect(pull.verdict()).toBe("WAITING");
    await pull.postStatus("builder[bot]", "Build", "success");
    expect(pull.isMergeable()).toBe(true);
  });

  it("wakes when a workflow that holds the named job ends", async () => {
    const pull = await waitingForCi();
    // The recommended workflow follows only the relay until `rungate init` adds the CI workflows to it.
    await pull.finishWorkflow(via === "action" ? "Rungate relay" : "CI", { Build: "success" });
    expect(pull.isMergeable()).toBe(true);
  });

  it("stays with a person when the code is newer than the verifier's report", async () => {
    const pull = await waitingForCi();
    await pull.push({ "src/invoices/remind.ts": "export const isDue = () => true;\n" }, { silent: true });
    await pull.ci("Build", "success");
    expect(pull.verdict()).toBe("WAITING");
    expect(pull.comments()[0].body).toContain("the code has changed");
  });
});
