import { describe, expect, it } from "vitest";
import { allowedPaths } from "../../../src/checks/scope/allowed-paths.ts";
import { checked, snapshotOf } from "../../support/memory.ts";
import { baseFiles, code, inRun, manifest } from "../../support/runs.ts";

const LOGIN = "src/accounts/login.ts";
const RATES = "src/invoices/tax/rates.ts";
const OTHER = ".agent-runs/2027-02-02-other";
const check = (files) => checked("allowed-paths", { ...manifest(), ...code, ...files });

describe("allowed-paths", () => {
  it.each([
    ["nothing else", {}, []],
    ["an edit and a deletion", { [LOGIN]: "", [RATES]: null }, [LOGIN, RATES]],
    ["a mode", { [LOGIN]: { text: baseFiles[LOGIN], executable: true } }, [LOGIN]],
    ["a symlink", { link: { symlink: "src/invoices" } }, ["link"]],
    ["a move into scope", { [LOGIN]: null, "src/invoices/login.ts": baseFiles[LOGIN] }, [LOGIN]],
    ["a folder that is no run", { [`${OTHER}/a.md`]: "A\n" }, [`${OTHER}/a.md`]],
    ["its own forbidden folder", manifest({ forbidden_paths: [".agent-runs/"] }), []],
    [
      "what a second run allows",
      { ...manifest({ allowed_paths: [RATES], forbidden_paths: [] }, OTHER), [RATES]: "" },
      [],
    ],
    ["anything, when no entry can match", manifest({ allowed_paths: ["C:\\src"] }), Object.keys(code)],
  ])("judges a run that changes %s", async (_, files, paths) => {
    expect((await check(files)).findings.map(({ path }) => path)).toEqual(paths);
  });

  it("names the entry that forbids a path", async () => {
    expect((await check({ [RATES]: "" })).findings[0].message).toContain("`src/invoices/tax/`");
  });

  it.each([manifest({ allowed_paths: [] }), manifest({ allowed_paths: ["TODO"] }), inRun({ "manifest.yaml": "a: [" })])(
    "is skipped with no usable list",
    async (files) => {
      expect(await check({ ...files, [LOGIN]: "" })).toMatchObject({ status: "skipped" });
    },
  );

  it("still fails beside a broken manifest, but briefly and pointing at it", async () => {
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`lib/${index}.ts`, ""]));
    const { findings } = await check({ ...inRun({ "manifest.yaml": "a: [" }, OTHER), ...many });
    expect(findings).toHaveLength(4);
    expect(findings[3]).toMatchObject({
      message: expect.stringContaining("26 more"),
      fix: expect.stringContaining(`${OTHER}/manifest.yaml`),
    });
  });

  it("permits another format's evidence", async () => {
    const snapshot = await snapshotOf({ ...manifest(), ".trace/log.json": "{}" });
    expect(allowedPaths.run(snapshot, undefined)).toHaveLength(1);
    expect(allowedPaths.run({ ...snapshot, evidence: [{ paths: [".trace/log.json"] }] }, undefined)).toEqual([]);
  });
});
