import * as z from "zod/mini";
import { flag, stringList } from "../../config/schema.ts";
import { type Format, isSample } from "../format.ts";

export const FORGE = "docs/FORGE.md";
export const LIBRARIAN = "library/_meta/librarian.md";

export function isSpecPath(path: string): boolean {
  return (
    path.startsWith("docs/specs/") &&
    path.endsWith(".md") &&
    !/\/(readme|index|_?template|agents|claude)\.md$/i.test(path)
  );
}

export function isLedgerPath(path: string): boolean {
  return /(^|\/)ledgers\/[^/]+\.md$/.test(path) && !isSample(path);
}

export function isLibraryPath(path: string): boolean {
  return /^library\/(raw|wiki|_meta)\//.test(path);
}

export const specSpec = {
  id: "spec",
  options: z.strictObject({ required: flag("Makes a spec without a recorded digest an error.") }),
};

export const ledgerSpec = {
  id: "spec-ledger",
  options: z.strictObject({
    required: flag("Makes a run without an exported ledger an error."),
    tiers: stringList("The model tiers, weakest first. Empty means the workflow's own."),
  }),
};

export type LedgerOptions = z.output<typeof ledgerSpec.options>;

export const librarySpec = { id: "library" };

export const agenticCodex: Format = {
  id: "agentic-codex",
  checks: [specSpec, ledgerSpec, librarySpec],
  mayBeIn: (paths) => paths.some((path) => isSpecPath(path) || isLedgerPath(path) || isLibraryPath(path)),
  isUsed: async ({ reader, base }) =>
    (await Promise.all([FORGE, LIBRARIAN].map((marker) => reader.entry(base, marker)))).some(Boolean),
  load: () => import("../../checks/agentic-codex/index.ts"),
};
