import { describe, expect, it } from "vitest";
import { code, contract, finished, planned } from "../support/runs.ts";
import { moreCode, otherPlan } from "./changes.ts";
import { approved, open } from "./pull.ts";

const blockers = (pull) => pull.report.blocks.map(({ by }) => by);

describe("BLOCK", () => {
  it.each([
    ["a push", (pull) => pull.push(moreCode())],
    ["its deletion", (pull, id) => pull.remove(id)],
    ["an edit into prose", (pull, id) => pull.edit(id, "agent", "Fine")],
    ["an edit into UNBLOCK", (pull, id) => pull.edit(id, "agent", "UNBLOCK")],
    ["an edit into APPROVE", (pull, id) => pull.edit(id, "agent", "APPROVE all")],
    ["its dismissal", (pull, id) => pull.dismiss(id)],
    ["another writer's APPROVE", (pull) => pull.say("writer", "APPROVE all")],
    ["an admin's APPROVE", (pull) => pull.say("owner", "APPROVE all")],
    ["another writer's UNBLOCK", (pull) => pull.say("writer", "UNBLOCK")],
    ["an UNBLOCK through an app", (pull) => pull.say("peer", "UNBLOCK", { throughApp: true })],
    ["its writer's refused APPROVE", (pull) => pull.say("peer", "APPROVE 0000000")],
  ])("stands after %s", async (_, attempt) => {
    const pull = await open();
    await attempt(pull, await pull.review("peer", "CHANGES_REQUESTED", "BLOCK it bills twice"));
    expect(pull.report).toMatchObject({ verdict: "BLOCK", blocks: [{ by: "peer", reason: "it bills twice" }] });
    expect(pull.summary).not.toContain("replan");
  });

  it.each([
    ["peer", "UNBLOCK", ["writer"]],
    ["PEER", "APPROVE", ["writer"]],
    ["owner", "UNBLOCK", []],
  ])("after %s says %s, these stand: %j", async (login, body, left) => {
    const { pull } = await approved();
    for (const blocker of ["peer", "peer", "writer"]) await pull.say(blocker, "BLOCK");
    expect(blockers(pull)).toEqual(["peer", "writer"]);
    await pull.say(login, body);
    expect([blockers(pull), pull.replies]).toEqual([left, []]);
  });

  it.each([
    ["", ["peer"], [expect.stringContaining("allow_author")]],
    ["allow_author: true", [], []],
  ])("an admin who is the author lifts it only if allowed (%j)", async (config, left, replies) => {
    const pull = await open(finished, { author: "owner", config });
    await pull.say("peer", "BLOCK");
    await pull.say("owner", "UNBLOCK");
    expect([blockers(pull), pull.replies.map(({ text }) => text)]).toEqual([left, replies]);
  });

  it.each([
    ["deleted", (pull, id) => pull.remove(id), ["peer"]],
    ["edited", (pull, id) => pull.edit(id, "peer", "No, wait"), ["peer"]],
    ["dismissed", (pull, id) => pull.dismiss(id), []],
  ])(
    "when the APPROVE that lifted it is %s, it stands again unless that was a dismissal",
    async (_, withdraw, left) => {
      const pull = await open();
      await pull.say("peer", "BLOCK");
      await withdraw(pull, await pull.review("peer", "APPROVED"));
      expect(blockers(pull)).toEqual(left);
    },
  );

  it("stays lifted when the UNBLOCK is deleted", async () => {
    const pull = await open();
    await pull.say("peer", "BLOCK");
    await pull.remove(await pull.say("peer", "UNBLOCK"));
    expect(blockers(pull)).toEqual([]);
  });

  it("is not lifted by a review that was refused for the one gate that waited", async () => {
    const { pull } = await approved();
    await pull.say("peer", "BLOCK");
    await pull.push(moreCode());
    await pull.review("peer", "APPROVED", "", { after: 1 });
    expect(blockers(pull)).toEqual(["peer"]);
    expect(pull.replies).toMatchObject([{ text: expect.stringMatching(/`APPROVE manager`.*`UNBLOCK`/) }]);
  });

  it("counts before the first display, and when a comment is edited into it", async () => {
    const pull = await open(finished, {}, { lost: true });
    const id = await pull.say("writer", "Hmm", { lost: true });
    await pull.say("peer", "BLOCK");
    await pull.say("writer", "UNBLOCK");
    await pull.edit(id, "writer", "BLOCK");
    expect(blockers(pull)).toEqual(["peer", "writer"]);
  });

  it("does not become a REPLAN as well by an edit", async () => {
    const pull = await open();
    await pull.edit(await pull.say("peer", "BLOCK"), "agent", "REPLAN plan");
    expect(pull.summary).toBe("BLOCK: open open open");
  });

  it("outweighs the approving review that holds it inline", async () => {
    const pull = await open();
    await pull.say("peer", "BLOCK", { kind: "inline", lost: true });
    await pull.review("peer", "APPROVED", "", { after: 0 });
    expect(blockers(pull)).toEqual(["peer"]);
  });

  it("is recorded while the change cannot be read", async () => {
    const { pull } = await approved();
    await pull.remove(await pull.say("peer", "BLOCK", { unread: true }));
    expect(pull.report.verdict).toBe("BLOCK");
  });

  it.each([
    [["BLOCK", "UNBLOCK"], []],
    [["BLOCK", "UNBLOCK", "BLOCK"], ["peer"]],
    [["UNBLOCK", "BLOCK"], ["peer"]],
  ])("%j during failed reads leaves %j", async (bodies, left) => {
    const pull = await open();
    for (const body of bodies) await pull.say("peer", body, { unread: true });
    await pull.step();
    expect(blockers(pull)).toEqual(left);
  });
});

describe("REPLAN", () => {
  it.each([
    [["REPLAN"], "replan open open"],
    [["APPROVE", "REVISE too big"], "approved replan open"],
    [["APPROVE all", "REPLAN"], "approved approved replan"],
    [["APPROVE all", "REPLAN manifest"], "replan approved approved"],
    [["REPLAN review the design first"], "replan open open"],
  ])("%j leaves the gates %s", async (bodies, states) => {
    const pull = await open();
    for (const body of bodies) await pull.say("writer", body);
    expect(pull.summary).toBe(`REPLAN: ${states}`);
  });

  it("is what requested changes mean, for the last gate that is not pending", async () => {
    const pull = await open({ ...contract, ...planned });
    await pull.review("peer", "CHANGES_REQUESTED", "Split it.\r\n\r\nTwo steps.");
    expect(pull.summary).toBe("REPLAN: open replan pending");
    expect(pull.gate("plan")).toMatchObject({ by: "peer", reason: "Split it. Two steps." });
  });

  it("is refused for a gate that is pending or unknown", async () => {
    const pull = await open(contract);
    for (const body of ["REPLAN plan", "REPLAN release-ok"]) await pull.say("writer", body);
    expect([pull.summary, pull.replies.length]).toEqual(["WAITING: open pending pending", 2]);
  });

  it("stands until the content changes, and again when it comes back", async () => {
    const { pull } = await approved();
    const id = await pull.say("peer", "REPLAN plan");
    await pull.edit(id, "agent", "Fine");
    await pull.remove(id);
    await pull.push(otherPlan);
    expect(pull.summary).toBe("WAITING: approved open open");
    await pull.push(planned);
    expect(pull.summary).toBe("REPLAN: approved replan approved");
  });

  it("stands again once every later approval is withdrawn, however many there were", async () => {
    const pull = await open(code, { config: "without_run: pass" });
    await pull.say("peer", "REPLAN");
    const ids = [];
    for (let count = 0; count < 5; count += 1) ids.push(await pull.review("writer", "APPROVED"));
    for (const id of ids) await pull.dismiss(id);
    expect(pull.summary).toBe("REPLAN: replan");
  });

  it("does not follow a revision that was pushed before it was seen", async () => {
    const pull = await open();
    await pull.review("peer", "CHANGES_REQUESTED", "", { lost: true });
    await pull.push(moreCode());
    expect(pull.summary).toBe("WAITING: open open open");
  });

  it("sends back a reviewed push that was not yet on display", async () => {
    const pull = await open(code, { config: "without_run: pass" });
    await pull.push(moreCode(), { lost: true });
    await pull.review("peer", "CHANGES_REQUESTED");
    expect(pull.summary).toBe("REPLAN: replan");
  });
});
