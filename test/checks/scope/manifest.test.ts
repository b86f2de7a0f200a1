import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { checked } from "../../support/memory.ts";
import { code, inRun, manifest, RUN } from "../../support/runs.ts";

const check = (fields, files = {}) => checked("manifest", { ...code, ...manifest(fields), ...files });
const text = manifest()[`${RUN}/manifest.yaml`] as string;
const sha = (content) => createHash("sha256").update(content).digest("hex");

describe("manifest", () => {
  it.each([
    [{ goal: "x".repeat(29) }, "`goal` has only 29"],
    [{ goal: "TODO: say what this run is for, at some length" }, "placeholder"],
    [{ definition_of_done: "x".repeat(79) }, "`definition_of_done` has only 79"],
    [{ allowed_paths: [] }, "`allowed_paths` is missing"],
    [{ allowed_paths: ["src/invoices/", "TBD"] }, "placeholder"],
    [{ expected_outputs: [""] }, "`expected_outputs` is missing"],
    [{ non_goals: [{ TODO: "fill in" }] }, "placeholder"],
    [{ rollback_plan: "tbd." }, "placeholder"],
    [{ risk: "severe" }, "`risk` is `severe`"],
    [{ type: "scoped", goal: "TODO" }, "placeholder"],
    [{ type: "scoped", risk: "none" }, "`risk`"],
    [{ forbidden_paths: [{ src: "no" }] }, "not a list of plain entries"],
  ])("refuses %j", async (fields, message) => {
    expect((await check(fields)).findings).toMatchObject([
      { severity: "error", path: `${RUN}/manifest.yaml`, message: expect.stringContaining(message) },
    ]);
  });

  it.each([
    {},
    { goal: "x".repeat(30), definition_of_done: "x".repeat(80) },
    { risk: "High" },
    { risk: undefined },
    { goal: "Todo lists that are already incomplete stay undone." },
    { expected_outputs: ["TODO.md"], allowed_paths: ["todo", "todo-app/src/"] },
    { allowed_paths: ["src/"] },
    { type: "scoped", goal: "Get ready", allowed_paths: "**", forbidden_paths: [], rollback_plan: undefined },
  ])("accepts %j", async (fields) => {
    expect(await check(fields)).toMatchObject({ status: "pass" });
  });

  it.each([
    ...["src/", "src", "./src/**", "src\\**\\*", "**", ".", "*", "tests", "{a,b}/"].map((entry) => [entry, "fail"]),
    ...["LICENSE", "gradlew", "*.md", "src/**/*.ts", "src/invoices", "**/tests/"].map((entry) => [entry, "pass"]),
  ])("with nothing forbidden, allowing %s is a %s", async (entry, status) => {
    expect(await check({ allowed_paths: [entry], forbidden_paths: [] })).toMatchObject({ status });
  });

  it.each([
    { goal: "Make the reminder feature production-ready." },
    { allowed_paths: ["src/invoices/", "D:\\ledger\\src"] },
    { allowed_paths: ["\\\\server\\share"] },
    { type: "scoped", allowed_paths: ["../other/"] },
  ])("warns of %j", async (fields) => {
    expect(await check(fields)).toMatchObject({ status: "warn" });
  });

  it("points at the entry's line", async () => {
    const { findings } = await check({ allowed_paths: ["src/invoices/", "TBD"] });
    expect(findings[0].line).toBe(6);
  });

  it.each([
    ["a bare hash", `${sha(text)}\n`, "pass"],
    ["sha256sum's line", `${sha(text)}  manifest.yaml\n`, "pass"],
    ["the hash of its CRLF form in capitals", sha(text.replaceAll("\n", "\r\n")).toUpperCase(), "pass"],
    ["a UTF-16 file", Buffer.from(`\ufeff${sha(text)}\r\n`, "utf16le"), "pass"],
    ["another hash", sha("other"), "fail"],
    ["an empty file", "", "fail"],
    ["a symlink", { symlink: sha(text) }, "fail"],
  ])("judges a pin that is %s", async (_, pin, status) => {
    expect(await check({}, inRun({ "manifest.sha": pin }))).toMatchObject({ status });
  });

  it("is skipped without a run", async () => {
    expect(await checked("manifest", code)).toMatchObject({ status: "skipped" });
  });
});
