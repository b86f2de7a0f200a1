import * as z from "zod/mini";
import { stringList } from "../../config/schema.ts";
import { createMatcher } from "../../runs/path-matcher.ts";
import type { Check } from "../check.ts";

const GOVERNING = [
  ".github/{rungate.yml,workflows/,copilot-instructions.md}",
  "{,.github/,docs/}CODEOWNERS",
  ".pipelines/",
  "scripts/policy/",
  "**/{AGENTS.md,CLAUDE.md,.claude/,.codex/,.cursor/,.mcp.json}",
];

const CODEX_LOG = /(^|\/)\.codex\/pipeline\/(?!(.*\/)?(AGENTS|CLAUDE)\.md$)/;

export const protectedPaths: Check<{ paths: string[] }> = {
  id: "protected-paths",
  options: z.strictObject({ paths: stringList("More files, folders and globs that a person must always look at.") }),
  run({ change, config, evidence }, { paths }) {
    if (change.files.length === 0) return { skipped: "No file is changed." };
    // Pipeline Orchestrator for Codex keeps its logs in `.codex/pipeline/`, and they govern nothing.
    const logs = new Set(evidence.flatMap((found) => found.paths.filter((path) => CODEX_LOG.test(path))));
    const matches = createMatcher([...GOVERNING, config.release_plan]);
    const governs = (path: string): boolean => matches(path) !== undefined && !logs.has(path);
    const listed = createMatcher(paths);
    return change.files
      .filter(({ path }) => governs(path) || listed(path))
      .map(({ path }) => ({
        severity: "warning",
        path,
        message: governs(path)
          ? "This file governs agents or the gate that checks them."
          : "The configuration lists this path as protected.",
        fix: "Have a person read this change before they approve it, or leave the file as it was.",
      }));
  },
};
