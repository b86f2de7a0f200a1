import { stringify } from "yaml";
import { ADR, baseFiles, inRun, lockFields, manifest, manifestFields } from "../support/runs.ts";

export const moreCode = (version = 1) => ({ "src/invoices/more.ts": `export const version = ${version};\n` });
export const otherPlan = inRun({ "plan.md": "# Plan\n\n## Steps\n\nMigrate first, then add a failing test.\n" });
export const wider = manifest({ allowed_paths: [...manifestFields.allowed_paths, "src/accounts/"] });
/** An error of the `adr` check. */
export const rewriteAdr = (words = "whole numbers") => ({ [ADR]: `${baseFiles[ADR]}`.replace("integers", words) });

export const directive = (fields = {}) =>
  inRun({
    "directive.yaml": stringify({
      version: 1,
      author: "Finance",
      authority: "The release plan",
      preapproved: { manifest: manifestFields, scope_lock: lockFields },
      acceptance: { plan: [{ id: "tests-first", type: "contains", text: "failing test" }] },
      ...fields,
    }),
  });
