import { describe, expect, it, onTestFinished } from "vitest";
import { BOTH_WAYS, shareRungate } from "../support/harness.ts";
import { baseFiles, CONFIG, code, finished } from "../support/runs.ts";

const now = { wait: false };
const app = { env: { RUNGATE_RETRY_SECONDS: "0.02" } };

describe.each(BOTH_WAYS)("in bad weather, through the %s", async (via) => {
  const rungate = await shareRungate({ via, app });
  const { github } = rungate;
  const conclusionsOn = (pull) =>
    pull.state.repository.checkRuns
      .get(pull.head())
      .flatMap(({ name, conclusion }) => (name.startsWith("rungate") ? conclusion : []));

  it("does not let a slow pass overwrite a later BLOCK", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    const slow = github.before({ match: "POST /repos/{owner}/{repo}/check-runs" }, async () => {
      await pull.comment("admin", "BLOCK", now);
      await pull.comment("reader", "Block size looks fine to me.", now);
      await github.deliveries.settled();
      // Long enough for a second evaluation to overtake this one, if one could start.
      await new Promise((resolve) => setTimeout(resolve, via === "app" ? 300 : 2000));
    });
    await pull.comment("maintainer", "APPROVE all");
    expect(slow.hits).toBe(1);
    expect(conclusionsOn(pull)).toEqual(["action_required", "success", "failure"]);
    expect(pull.isMergeable()).toBe(false);
  });

  it("replaces a pass with ERROR when the conversation cannot be read, then recovers by itself", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    await pull.comment("maintainer", "APPROVE all");
    github.fail({ kind: "500", match: "graphql" });
    await pull.comment("maintainer", "VIEW");
    await rungate.idle({ retries: true });
    expect(conclusionsOn(pull)).toEqual(["action_required", "success", "failure", "success"]);
    expect(pull.isMergeable()).toBe(true);
  });

  it("creates one status comment though GitHub answers 502 after making it", async () => {
    const fault = github.fail({ kind: "502-after-write", match: /POST .*comments/ });
    const pull = await rungate.repository(baseFiles).open(finished);
    await rungate.idle({ retries: true });
    expect([fault.hits, pull.comments().length]).toEqual([1, 1]);
  });

  it("keeps a BLOCK that is written and erased during ERROR, and an APPROVE from before", async () => {
    const repository = rungate.repository(baseFiles);
    const pull = await repository.open(finished);
    await pull.comment("maintainer", "APPROVE all");
    await repository.push({ [CONFIG]: "exemt: []" }, { silent: true });
    await pull.delete("agent", await pull.comment("admin", "BLOCK it mails everyone"), { silent: true });
    expect(pull.verdict()).toBe("ERROR");
    await repository.push({ [CONFIG]: "" }, { silent: true });
    await pull.rerun();
    expect(pull.report()).toMatchObject({ verdict: "BLOCK", blocks: [{ by: "admin" }] });
    await pull.comment("admin", "UNBLOCK");
    expect(pull.isMergeable()).toBe(true);
  });

  it.runIf(via === "action")("posts the verdict over a pass that the author posts under its name", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    await pull.postStatus("agent", "rungate", "success");
    expect(pull.status()?.state).toBe("pending");
  });

  describe.runIf(via === "app")("in a repository with no configuration", () => {
    const bare = () => rungate.repository({ ...baseFiles, [CONFIG]: null });

    it("is silent, even through an outage, until a pull request has a run", async () => {
      const fault = github.fail({ kind: "500", match: "graphql", times: 2 });
      onTestFinished(fault.clear);
      const pull = await bare().open(code);
      await rungate.idle({ retries: true });
      await pull.comment("maintainer", "APPROVE");
      expect([fault.hits, pull.check(), pull.comments()]).toEqual([2, undefined, []]);
      await pull.push(finished);
      expect(pull.verdict()).toBe("WAITING");
    });

    it("goes on speaking once the run is taken out again", async () => {
      const pull = await bare().open(finished);
      await pull.push({ ".agent-runs": null });
      expect(pull.gates()).toEqual({ review: "open" });
    });

    it("speaks where there is a `.pipelines/` folder", async () => {
      const repository = rungate.repository({ ...baseFiles, [CONFIG]: null, ".pipelines/README.md": "Ours.\n" });
      expect((await repository.open(code)).verdict()).toBe("WAITING");
    });
  });
});
