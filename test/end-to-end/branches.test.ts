import { describe, expect, it } from "vitest";
import { BOTH_WAYS, shareRungate } from "../support/harness.ts";
import { baseFiles, CONFIG, code, finished, lock, PLAN } from "../support/runs.ts";

const renamedRung = { [PLAN]: baseFiles[PLAN].replace("Invoice reminders", "Late fees") };

describe.each(BOTH_WAYS)("bases, through the %s", async (via) => {
  const rungate = await shareRungate({ via });
  const named = (suffix = "") => `${via === "app" ? "rungate" : "rungate report"}${suffix}`;
  const namesOn = (pull) => rungate.checkRuns(pull.state.repository, pull.head()).map(({ name }) => name);
  const failing = (pull) => pull.report().checks.flatMap(({ id, status }) => (status === "fail" ? id : []));

  it("names a stacked pull request's check after its base, so that its pass counts nowhere else", async () => {
    const repository = rungate.repository(baseFiles);
    await repository.push({ [CONFIG]: "without_run: pass\nbranches: ['**']" }, { branch: "stack/one" });
    const pull = await repository.open(code, { base: "stack/one" });
    expect(pull.verdict()).toBe("WAITING");
    await pull.review("maintainer", "APPROVED");
    expect(pull.verdict()).toBe("PROMOTE");
    expect(namesOn(pull)).toEqual([named(" (stack/one)")]);
    expect(pull.status(pull.head(), "rungate (stack/one)")?.state).toBe(via === "action" ? "success" : undefined);
    expect(pull.isMergeable()).toBe(false);
  });

  it("takes rules from a base that `branches` covers, and otherwise from the default branch", async () => {
    const repository = rungate.repository({ ...baseFiles, [CONFIG]: "branches: ['release/*']" });
    const run = { ...finished, ...lock({ rung_title: "Late fees" }) };
    for (const branch of ["release/1", "scratch"]) await repository.push(renamedRung, { branch });
    const covered = await repository.open(run, { base: "release/1" });
    const stacked = await repository.open(run, { base: "scratch" });
    expect([namesOn(covered), failing(covered)]).toEqual([[named()], []]);
    expect([namesOn(stacked), failing(stacked)]).toEqual([[named(" (scratch)")], ["scope-lock"]]);
  });

  it("judges the whole new change when the base is retargeted", async () => {
    const repository = rungate.repository({ ...baseFiles, [CONFIG]: "branches: [next]" });
    await repository.push({ "src/accounts/login.ts": "export const attempts = 300;\n" }, { branch: "next" });
    const pull = await repository.open(finished, { base: "next" });
    await pull.comment("maintainer", "APPROVE all");
    expect(pull.isMergeable()).toBe(true);
    await pull.retarget("main");
    expect(failing(pull)).toEqual(["allowed-paths"]);
    expect(pull.gates().manager).toBe("open");
    expect(pull.isMergeable()).toBe(false);
  });

  it("withdraws the pass of a former base on a BLOCK, so that going back there finds none", async () => {
    const repository = rungate.repository(baseFiles);
    await repository.push(repository.tip(), { branch: "aside" });
    const pull = await repository.open(finished);
    await pull.comment("maintainer", "APPROVE all");
    await pull.retarget("aside");
    await pull.comment("admin", "BLOCK");
    await pull.retarget("main", { silent: true });
    expect(pull.isMergeable()).toBe(false);
  });

  it("gives a merge-queue commit its pull request's verdict, and a BLOCK that comes after", async () => {
    const repository = rungate.repository(baseFiles, { defaultBranch: "line/one" });
    const [first, second] = [await repository.open(finished), await repository.open({ "NOTES.md": "Notes\n" })];
    await first.comment("maintainer", "APPROVE all");
    const [queued, behind] = [await first.enqueue(), await second.enqueue()];
    expect([first.isMergeable(queued), second.verdict(behind)]).toEqual([true, "WAITING"]);
    await first.comment("admin", "BLOCK");
    expect([first.verdict(queued), first.isMergeable(queued)]).toEqual(["BLOCK", false]);
  });

  it("gives ERROR for a broken configuration, on its line, and lets only its repair through", async () => {
    const repository = rungate.repository({ ...baseFiles, [CONFIG]: "allow_author: true\nexemt: []\n" });
    const pull = await repository.open(finished);
    expect(pull.report()).toMatchObject({
      verdict: "ERROR",
      findings: [{ path: CONFIG, line: 2, message: expect.stringContaining("`exempt`") }],
    });
    expect(pull.status()?.state).toBe(via === "action" ? "error" : undefined);

    await repository.push({ "src/accounts/login.ts": "export const attempts = 300;\n" }, { branch: "aside" });
    const elsewhere = await repository.open({ [CONFIG]: "exempt: []\n" }, { base: "aside" });
    expect(elsewhere.verdict()).toBe("ERROR");

    const repair = await repository.open({ [CONFIG]: "exempt: []\n" });
    await repair.review("maintainer", "APPROVED");
    expect(repair.isMergeable()).toBe(true);
    await repair.close({ silent: true });
    await repository.push(repair.head());
    if (via === "action") await pull.comment("maintainer", "VIEW");
    expect(pull.verdict()).toBe("WAITING");
  });
});
