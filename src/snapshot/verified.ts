import { pathIn } from "../runs/agent-pipeline/run.ts";
import { readChangedFiles } from "./read.ts";
import { createReader } from "./reader.ts";
import type { Snapshot } from "./snapshot.ts";
import type { ChangedFile, Source } from "./source.ts";

/** For each run, the change as it stood at the commit that last changed its verifier report. */
export async function readVerified(
  source: Source,
  target: string,
  snapshot: Snapshot,
): Promise<Map<string, readonly ChangedFile[]>> {
  const { head, change, runs } = snapshot;
  const verified = new Map<string, readonly ChangedFile[]>();
  await Promise.all(
    runs.map(async (run) => {
      const commit = await source.lastChange(head, pathIn(run, "verifier-report.md"));
      if (commit === head) verified.set(run.id, change.files);
      else if (commit && change.commits.some(({ sha }) => sha === commit)) {
        verified.set(
          run.id,
          await readChangedFiles(createReader(source), await source.compare(target, commit), commit),
        );
      }
    }),
  );
  return verified;
}
