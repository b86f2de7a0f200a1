import { describe, expect, it } from "vitest";
import { deleteAccount, setRole, setTeam } from "../support/github/world/accounts.ts";
import { BOTH_WAYS, shareRungate } from "../support/harness.ts";
import { baseFiles, CONFIG, code, finished } from "../support/runs.ts";

const lost = { silent: true };

describe.each(BOTH_WAYS)("who counts, through the %s", async (via) => {
  const rungate = await shareRungate({ via });
  const configured = (config, options = {}) => rungate.repository({ ...baseFiles, [CONFIG]: config }, options);

  it("ignores readers, triagers, strangers, bots and machine users, and takes a private member", async () => {
    const repository = configured("machine_users: [Deployer]", { private: true });
    setRole(repository.state, "triager", "triage");
    setRole(repository.state, "deployer", "write");
    setRole(repository.state, "helper[bot]", "write");
    const pull = await repository.open(finished);
    for (const login of ["reader", "triager", "outsider", "helper[bot]", "deployer"]) {
      await pull.comment(login, "APPROVE all", lost);
      await pull.review(login, "APPROVED", "", lost);
      await pull.comment(login, "BLOCK", lost);
    }
    await pull.rerun();
    expect(pull.verdict()).toBe("WAITING");
    expect(pull.comments()).toHaveLength(1);

    await pull.comment("second-maintainer", "APPROVE all");
    expect(pull.isMergeable()).toBe(true);
  });

  it("refuses a comment that an app made in a maintainer's name", async () => {
    const pull = await configured("").open(finished);
    await pull.comment("maintainer", "APPROVE all", { viaApp: "assistant" });
    expect(pull.verdict()).toBe("WAITING");
    expect(pull.comments()[1].body).toContain("through an app");
  });

  it(
    via === "app" ? "takes active members of a team and its children" : "says that it cannot read a team",
    async () => {
      const repository = configured('approvers: { default: ["@ledger/owners"] }', { owner: "ledger" });
      setTeam(repository.state, "owners", { members: [], invited: ["maintainer"] });
      setTeam(repository.state, "billing", { members: ["second-maintainer"], parent: "owners" });
      const pull = await repository.open(finished);
      await pull.comment("maintainer", "APPROVE all");
      expect(pull.isMergeable()).toBe(false);
      expect(pull.comments()[1].body).toContain(via === "app" ? "Only" : "cannot read the team");
      await pull.comment("second-maintainer", "APPROVE all");
      expect(pull.isMergeable()).toBe(via === "app");
    },
  );

  it("goes on when accounts are deleted: a recorded BLOCK stands, and an unheard APPROVE is nobody's", async () => {
    const repository = configured("");
    for (const login of ["leaver", "second-leaver"]) setRole(repository.state, login, "write");
    const pull = await repository.open(finished, { by: "passer-by", fork: true });
    await pull.comment("leaver", "BLOCK");
    await pull.comment("second-leaver", "APPROVE all", lost);
    for (const login of ["leaver", "second-leaver", "passer-by"]) deleteAccount(rungate.github, login);
    await pull.rerun();
    expect(pull.verdict()).toBe("BLOCK");
    expect(pull.gates().manifest).toBe("open");

    await pull.comment("admin", "UNBLOCK", lost);
    await pull.comment("admin", "APPROVE all");
    expect(pull.isMergeable()).toBe(true);
  });

  it("passes Dependabot without a comment, until someone else pushes to its branch", async () => {
    const pull = await configured('exempt: ["dependabot[bot]"]').open(code, { by: "dependabot[bot]" });
    expect(pull.isMergeable()).toBe(true);
    expect(pull.comments()).toEqual([]);
    await pull.push({ "src/accounts/login.ts": "export const attempts = 300;\n" }, { by: "agent" });
    expect(pull.gates()).toEqual({ review: "open" });
    await pull.review("maintainer", "APPROVED");
    expect(pull.isMergeable()).toBe(true);
  });

  it("knows Copilot by the login that people see", async () => {
    const pull = await configured("exempt: [Copilot]").open(code, { by: "Copilot" });
    expect(pull.isMergeable()).toBe(true);
  });

  it("gates a fork's pull request, whose activity it cannot read", async () => {
    const pull = await configured("exempt: [outsider]").open(code, { by: "outsider", fork: true });
    expect(pull.gates()).toEqual({ review: "open" });
    await pull.review("maintainer", "APPROVED");
    expect(pull.isMergeable()).toBe(true);
    await pull.inline("admin", "src/invoices/remind.ts", "BLOCK");
    expect(pull.verdict()).toBe("BLOCK");
  });
});
