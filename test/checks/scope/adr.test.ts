import { describe, expect, it } from "vitest";
import { checked } from "../../support/memory.ts";
import { ADR, baseFiles, CONFIG, code, contract } from "../../support/runs.ts";

const check = (files, base = {}) => checked("adr", { ...contract, ...files }, { base });
const edit = (path, base = {}) => check({ [path]: "New\n" }, { [path]: "Old\n", ...base });

describe("adr", () => {
  it.each([
    ["modified", { [ADR]: "Other\n" }],
    ["deleted", { [ADR]: null }],
    ["renamed", { [ADR]: null, "docs/adr/0001-cents.md": baseFiles[ADR] }],
  ])("reports the old path of a record that is %s", async (what, files) => {
    expect((await check(files)).findings).toMatchObject([
      { severity: "error", path: ADR, message: expect.stringContaining(`was ${what}`) },
    ]);
  });

  it("passes a new record, is skipped with none, and only warns without a run", async () => {
    expect(await check({ "docs/adr/0002-a.md": "A\n" })).toMatchObject({ status: "pass" });
    expect(await check(code)).toMatchObject({ status: "skipped" });
    expect(await checked("adr", { [ADR]: null })).toMatchObject({ status: "warn" });
  });

  it.each([
    "doc/adr/1.adoc",
    "api/docs/decisions/1.rst",
    "docs/architecture/decisions/old/1.MD",
    "docs/adr/0003-email-template.md",
    "docs/adr/0004-index.md",
  ])("takes %s for a record", async (path) => {
    expect(await edit(path)).toMatchObject({ status: "fail" });
  });

  it.each(["README.md", "_index.md", "template.md", "adr-template.md", "0000-template.md", "diagram.svg"])(
    "does not take %s for one",
    async (name) => {
      expect(await edit(`docs/adr/${name}`)).toMatchObject({ status: "skipped" });
    },
  );

  it("follows .adr-dir on the base, and lets dirs replace the list", async () => {
    expect(await edit("design/1.md", { ".adr-dir": "./design\r\n" })).toMatchObject({ status: "fail" });
    const base = { [CONFIG]: "checks:\n  adr:\n    dirs: rfcs\n" };
    expect(await edit("rfcs/1.md", base)).toMatchObject({ status: "fail" });
    expect(await edit(ADR, base)).toMatchObject({ status: "skipped" });
  });

  describe("with allow_supersede", () => {
    const POINTER = "Superseded by [2. Use decimals](0002-use-decimals.md)";
    const section =
      "# 1. Cents\n\nDate: 2026-06-01\n\n## Status\n\nAccepted\n\n## Decision\n\nIntegers.\nstatus: 200\n";
    const supersede = (before, after) =>
      check(
        { [ADR]: after, "docs/adr/0002-use-decimals.md": "# 2\n" },
        { [ADR]: before, [CONFIG]: "checks:\n  adr:\n    allow_supersede: true\n" },
      );

    it.each([
      [section, section.replace("Accepted", POINTER).replace("2026-06-01", "2027-02-01")],
      [section, section.replace("Accepted", `Accepted\n\n${POINTER}`)],
      ["---\nstatus: accepted\n---\n# Cents\n", "---\nstatus: superseded by ADR-0002\n---\n# Cents\n"],
      ["# Cents\n* **Status:** accepted\n", `# Cents\n* **Status:** ${POINTER}\n`],
      ["Status\n------\nAccepted\n\nWhy\n---\nA\n", "Status\n------\nSee :doc:`0002-use-decimals`\n\nWhy\n---\nA\n"],
    ])("passes a change of status in %j", async (before, after) => {
      expect(await supersede(before, after)).toMatchObject({ status: "pass" });
    });

    it.each([
      ["points nowhere", section.replace("Accepted", "Superseded")],
      ["points at a record that is not added", section.replace("Accepted", "Superseded by ADR-0009")],
      ["changes the decision", section.replace("Accepted", POINTER).replace("Integers", "Floats")],
      ["changes a later line that looks like a field", section.replace("Accepted", POINTER).replace("200", "404")],
      [
        "slips prose into the status",
        section.replace("Accepted", `${POINTER}\n\n${"Floats were always fine. ".repeat(3)}`),
      ],
      ["deletes the record", null],
    ])("refuses an edit that %s", async (_, after) => {
      expect(await supersede(section, after)).toMatchObject({ status: "fail" });
    });
  });
});
