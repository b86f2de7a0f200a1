import type { Snapshot } from "../snapshot/snapshot.ts";

/** Tells the work from what is written about it: evidence of any format, and the notes of an agent-pipeline run. */
export function isWorkIn({ evidence, runs }: Pick<Snapshot, "evidence" | "runs">): (path: string) => boolean {
  const carried = new Set(evidence.flatMap(({ paths }) => paths));
  const isRunNote = (path: string): boolean =>
    /\.(md|ya?ml|(nd)?json|jsonl|log|sha|txt)$/.test(path) && runs.some(({ folder }) => path.startsWith(`${folder}/`));
  return (path) => !carried.has(path) && !isRunNote(path);
}
