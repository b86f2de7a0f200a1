import { type Document, documentOf } from "../../runs/agent-pipeline/document.ts";
import type { Run } from "../../runs/agent-pipeline/run.ts";
import type { Snapshot } from "../../snapshot/snapshot.ts";
import { eachRun, type Fault, type Outcome } from "../check.ts";

export const MOST_LISTED = 20;

/** Applies a rule to one artifact of a run. The check is pending or skipped without it, and fails if it is unreadable. */
export function withArtifact(run: Run, name: string, rule: (document: Document) => Outcome): Outcome {
  const document = documentOf(run, name);
  if (document) return document.problem ? [document.problem] : rule(document.value);
  if (run.pipeline.required.includes(name)) return { pending: `Waiting for \`${name}\`.` };
  return { skipped: `There is no \`${name}\`, and the pipeline needs none.` };
}

export function eachArtifact(
  snapshot: Snapshot,
  name: string,
  rule: (document: Document, run: Run) => Outcome,
): Outcome {
  return eachRun(snapshot, (run) => withArtifact(run, name, (document) => rule(document, run)));
}

export function warning(fault: Fault): Fault {
  return { ...fault, severity: "warning" };
}

/** Findings for the first few of one file's entries. The last says that there are more. */
export function firstFew<T>(entries: readonly T[], toFault: (entry: T) => Fault): Fault[] {
  return entries.slice(0, MOST_LISTED).map((entry, index) => {
    const fault = toFault(entry);
    const isCut = index === MOST_LISTED - 1 && entries.length > MOST_LISTED;
    return isCut ? { ...fault, message: `${fault.message} More like it follow.` } : fault;
  });
}
