import { describe, expect, it } from "vitest";
import { reportCheck } from "../support/github/world/checks.ts";
import { comment, inline, remove, review } from "../support/github/world/remarks.ts";
import { BOTH_WAYS, shareRungate } from "../support/harness.ts";
import { baseFiles, CONFIG, finished } from "../support/runs.ts";

const PATH = "src/invoices/remind.ts";
const quietly = (by) => ({ by, silent: true });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe.each(BOTH_WAYS)("past the first page, through the %s", async (via) => {
  const rungate = await shareRungate({ via });

  it("finds the status comment and each kind of keyword behind hundreds of remarks", async () => {
    const pull = await rungate.repository(baseFiles).open(finished, { silent: true });
    const chat = () => times(210, (index) => comment(pull.state, `Remark ${index}`, quietly("reader")));
    chat();
    await pull.setDraft(true);
    await pull.comment("maintainer", "APPROVE manifest", { silent: true });
    chat();
    await pull.comment("maintainer", "APPROVE plan", { silent: true });
    times(210, (index) => review(pull.state, "COMMENTED", `Review ${index}`, quietly("reader")));

    const nits = times(210, (index) => inline(pull.state, PATH, `Nit ${index}`, quietly("admin")));
    const last = await pull.inline("admin", PATH, "APPROVE manager", { silent: true });
    for (const nit of nits) nit.review.comments = [];
    last.review.comments.unshift(...nits);
    await pull.rerun();
    expect(pull.isMergeable()).toBe(true);
    expect(pull.comments()).toHaveLength(1);
  });

  it("sees the deletion of its record behind a hundred other deletions", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    times(105, () => remove(comment(pull.state, "Oops", quietly("agent")), quietly("agent")));
    await pull.delete("agent", pull.comments()[0]);
    expect(pull.comments()[0].body).toMatch(/record was|was lost/);
  });

  it("answers a backlog of refused keywords in a few comments", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    times(150, () => comment(pull.state, "APPROVE all", quietly("agent")));
    await pull.comment("maintainer", "APPROVE all");
    await pull.rerun();
    expect(pull.isMergeable()).toBe(true);
    expect(pull.comments()).toHaveLength(6);
  });

  it("finds the named CI check and its own behind a hundred others", async () => {
    const repository = rungate.repository({ ...baseFiles, [CONFIG]: "auto_promote: { ci: [build] }" });
    const pull = await repository.open(finished, { silent: true });
    for (const name of times(130, (index) => `shard ${index}`))
      await reportCheck(repository.state, pull.head(), { name, conclusion: "success", silent: true });
    await pull.ci("build", "success");
    await pull.comment("maintainer", "APPROVE manifest", { silent: true });
    await pull.comment("maintainer", "APPROVE plan");
    expect(pull.gates().manager).toBe("auto-approved");
    await pull.setDraft(true);
    expect(pull.requests().filter(({ isWrite }) => isWrite)).toEqual([]);
  });

  it("publishes 2,000 findings within GitHub's limits, counts those left out, and lets them be waived", async () => {
    const strays = times(2000, (index) => [`src/accounts/${"überfällig-".repeat(8)}${index}.ts`, `// ${index}\n`]);
    const pull = await rungate.repository(baseFiles).open({ ...finished, ...Object.fromEntries(strays) });
    const reports = [pull.report(), ...(via === "action" ? [JSON.parse(pull.lastStep().outputs.report)] : [])];
    for (const { verdict, findings, omitted } of reports) {
      expect([verdict, findings.length + omitted]).toEqual(["BLOCK", 2000]);
      expect(findings.length).toBeGreaterThan(50);
    }
    expect(pull.check().annotations).toHaveLength(50);
    if (via === "action") {
      expect(pull.lastStep().summary).toContain("BLOCK");
      expect(pull.lastStep().outputs.report.length).toBeLessThan(500_000);
    }

    await pull.comment("maintainer", "WAIVE allowed-paths they are generated", { silent: true });
    await pull.comment("maintainer", "APPROVE all");
    expect(pull.isMergeable()).toBe(true);
  });
});
