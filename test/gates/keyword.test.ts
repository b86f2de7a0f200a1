import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { keywordOf } from "../../src/gates/fresh.ts";
import { parseKeyword } from "../../src/gates/keyword.ts";

const GATES = ["manifest", "plan", "threat-model", "manager"];
const spell = (keyword) =>
  keyword && [keyword.verb, keyword.gate, keyword.code, keyword.rest && `(${keyword.rest})`].filter(Boolean).join(" ");

describe("a keyword", () => {
  it.each([
    ["APPROVE", "APPROVE"],
    ["APPROVED", "APPROVE"],
    ["approve", "APPROVE"],
    ["Approved!", "APPROVE"],
    ["Approve.", "APPROVE"],
    ["/approve with pleasure", "APPROVE (with pleasure)"],
    ["APPROVE short and clear", "APPROVE (short and clear)"],
    ["APPROVE 🎉", "APPROVE (🎉)"],
    ["APPROVE✅", "APPROVE (✅)"],
    ["APPROVE. Did the migration run?", "APPROVE (Did the migration run?)"],
    ["approve: tidy", "APPROVE (tidy)"],
    ["Approved - tidy", "APPROVE (tidy)"],
    ["Approved – tidy", "APPROVE (tidy)"],
    ["approve—tidy", "APPROVE (tidy)"],
    ["**APPROVE**", "APPROVE"],
    ["__Approve__", "APPROVE"],
    ["**Approve:** tidy", "APPROVE (tidy)"],
    ["**`APPROVE`** plan", "APPROVE plan"],
    ["`APPROVE all`", "APPROVE all"],
    ["```APPROVE all```", "APPROVE all"],
    ["APPROVE `plan` `3f9a1c2`", "APPROVE plan 3f9a1c2"],
    ["\ufeff \n\t\n  APPROVE  \nBLOCK", "APPROVE"],
    ["\u200bAPPROVE\u00a0plan", "APPROVE plan"],
    ["Approve plan\r\n\r\nSent from my phone\r\n\r\nOn Friday, rungate[bot] wrote:\r\n> BLOCK", "APPROVE plan"],
    ["approve ALL", "APPROVE all"],
    ["Approve Threat-Model.", "APPROVE threat-model"],
    ["approve plan: it reads well", "APPROVE plan (it reads well)"],
    ["APPROVE plan, thanks", "APPROVE plan (thanks)"],
    ["APPROVE: plan", "APPROVE plan"],
    ["APPROVE: all good", "APPROVE (all good)"],
    ["APPROVE planning was good", "APPROVE (planning was good)"],
    ["approve 3F9A1C2", "APPROVE 3f9a1c2"],
    ["APPROVE all 3f9a1c2 thanks", "APPROVE all 3f9a1c2 (thanks)"],
    ["APPROVE plan (3f9a1c2)", "APPROVE plan 3f9a1c2"],
    ["APPROVE plan: 3f9a1c2", "APPROVE plan 3f9a1c2"],
    ["APPROVE: plan 3f9a1c2 thanks", "APPROVE plan 3f9a1c2 (thanks)"],
    ["APPROVE plan 3f9a1c", "APPROVE plan 3f9a1c"],
    ["APPROVE facade work", "APPROVE (facade work)"],
    ["APPROVED at 3f9a1c2", "APPROVE (at 3f9a1c2)"],
    ["APPROVE release-ok", "APPROVE release-ok"],
    ["APPROVE plna", "APPROVE plna"],
    ["approve manfest", "APPROVE manfest"],
    ["APPROVE manger 3f9a1c2", "APPROVE manger 3f9a1c2"],
    ["APPROVE security 3f9a1c2", "APPROVE security 3f9a1c2"],
    ["REPLAN", "REPLAN"],
    ["REVISE plan split it in two", "REPLAN plan (split it in two)"],
    ["revise plan split it in two", "REPLAN plan (split it in two)"],
    ["revise threat-model: add replay", "REPLAN threat-model (add replay)"],
    ["replan threat-model add replay", "REPLAN threat-model (add replay)"],
    ["Replan, it is too big", "REPLAN (it is too big)"],
    ["replan this", "REPLAN (this)"],
    ["REPLAN why?", "REPLAN (why?)"],
    ["REPLAN review the design first", "REPLAN (review the design first)"],
    ["BLOCK", "BLOCK"],
    ["Block!", "BLOCK"],
    ["block it", "BLOCK (it)"],
    ["Block, it drops a table", "BLOCK (it drops a table)"],
    ["Block this — it drops a table", "BLOCK (this — it drops a table)"],
    ["BLOCK where is the test?", "BLOCK (where is the test?)"],
    ["BLOCK plan 請求が二重になる", "BLOCK (plan 請求が二重になる)"],
    ["/block\rmore", "BLOCK"],
    ["unblock", "UNBLOCK"],
    ["UNBLOCK fixed, thanks", "UNBLOCK (fixed, thanks)"],
    ["WAIVE adr a typo", "WAIVE (adr a typo)"],
    ["/waive adr a typo", "WAIVE (adr a typo)"],
    ["waive: adr a typo", "WAIVE (adr a typo)"],
    ["VIEW", "VIEW"],
    ["view plan", "VIEW plan"],
  ])("%j reads as %s, and is not taken for prose before the gates are known", (body, expected) => {
    expect(spell(parseKeyword(body, GATES))).toBe(expected);
    expect(parseKeyword(body)?.verb).toBe(expected.split(" ")[0]);
  });
});

describe("prose", () => {
  it.each([
    "",
    "LGTM",
    "I would APPROVE this",
    "👍 APPROVE",
    "Nice.\nAPPROVE",
    "> APPROVE",
    '"APPROVE"',
    "- APPROVE",
    "* APPROVE",
    "~~APPROVE~~",
    "<!-- APPROVE -->",
    "```\nAPPROVE\n```",
    "```APPROVE\n```",
    "~~~\nBLOCK\n~~~",
    "APPROVE?",
    "APPROVE ?",
    "APPROVE？",
    "**APPROVE**?",
    "APPROVE plan?",
    "APPROVE or wait?",
    "BLOCK?",
    "Block this?",
    "REPLAN plan?",
    "APPROVER needed",
    "APPROVE_ALL is unset",
    "BLOCKED on the API",
    "BLOCK-level tags",
    "BLOCK's reason is odd",
    "Block::new panics",
    "/view/index.html is gone",
    "view.ts is long",
    "Approve after the freeze",
    "Approve later",
    "Approve this",
    "Approve all of it once CI is green",
    "Approve plan B instead",
    "Approved by legal last week",
    "Approved 👍",
    "Block comments are easier to read",
    "Block items by id",
    "Unblock the queue first",
    "Revise this paragraph",
    "Revise wording here",
    "Revise, then ping me",
    "Replan the sprint",
    "Waive the fee for trials",
    "View the logs",
    "View details",
    "Approve changes",
    "Replan needed for the sprint",
    "View logs in the console",
  ])("%j is no keyword, whether or not the gates are known", (body) => {
    expect(parseKeyword(body, GATES)).toBeUndefined();
    expect(parseKeyword(body)).toBeUndefined();
  });

  it.each(["Approve budget", "View dashboard", "replan sprints now"])(
    "%j is looked at, since its second word could be a gate, and then found to be prose",
    (body) => {
      expect(parseKeyword(body)).toBeDefined();
      expect(parseKeyword(body, GATES)).toBeUndefined();
    },
  );

  it("is never what the parse without gates makes of a keyword", () => {
    const names = [
      "plan",
      "threat-model",
      "review",
      "why",
      "late",
      "later",
      "this",
      "all",
      "files",
      "1234567",
      "x.y",
      "é",
    ];
    const word = fc.constantFrom(...names, "plna", "threat-modle", "3f9a1c2", "it", "good", "?", ".", "!", "");
    const gap = fc.constantFrom(" ", " ", " ", ": ", " - ", ", ", "—", "", " `", "` ", "** ");
    const verb = fc.constantFrom("APPROVE", "approve", "/approve", "REPLAN", "replan", "Revise", "view", "block");
    const body = fc.tuple(verb, fc.array(fc.tuple(gap, word), { maxLength: 3 })).map((parts) => parts.flat(2).join(""));
    fc.assert(
      fc.property(body, fc.subarray(names), (text, gates) => {
        const keyword = parseKeyword(text, gates);
        if (keyword) expect(parseKeyword(text)?.verb).toBe(keyword.verb);
      }),
      { seed: 3, numRuns: 20_000 },
    );
  });
});

describe("a review", () => {
  it.each([
    ["APPROVED", "", "APPROVE all"],
    ["APPROVED", "Reads well.", "APPROVE all"],
    ["APPROVED", "Approved", "APPROVE all"],
    ["APPROVED", "APPROVE 3f9a1c2", "APPROVE all 3f9a1c2"],
    ["APPROVED", "APPROVE plan", "APPROVE plan"],
    ["APPROVED", "BLOCK wrong button", "BLOCK (wrong button)"],
    ["CHANGES_REQUESTED", "Split it.", "REPLAN (Split it.)"],
    ["CHANGES_REQUESTED", "BLOCK", "BLOCK"],
    ["COMMENTED", "Reads well.", undefined],
    ["COMMENTED", "APPROVE", "APPROVE"],
  ])("that is %s and says %j means %s", (state, body, expected) => {
    expect(spell(keywordOf({ state, body }, GATES))).toBe(expected);
  });
});
