import { parseMarkdown, plain } from "../markdown.ts";

const WORST_FIRST = ["BLOCK", "REPLAN", "PROMOTE"] as const;

export interface ManagerDecision {
  readonly decision: (typeof WORST_FIRST)[number];
  readonly line: number;
}

/** The worst decision that `manager-decision.md` states. */
export function readDecision(text: string): ManagerDecision | undefined {
  const stated = parseMarkdown(text).prose.map(({ line, text: written }) => ({
    line,
    decision: /^[#>\-\s]*decision\s*:\s*(promote|replan|block)\b/i.exec(plain(written))?.[1]?.toUpperCase(),
  }));
  return WORST_FIRST.flatMap((decision) =>
    stated.filter((statement) => statement.decision === decision).map(({ line }) => ({ decision, line })),
  )[0];
}
