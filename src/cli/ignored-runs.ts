import { RUNS_FOLDER } from "../runs/agent-pipeline/folder.ts";
import { ignoringRule } from "./checkout.ts";

/** The kinds of file that checks read. Un-ignoring no others leaves a rule such as `.env` or `*.pem` in force. */
export const ARTIFACT_ENDINGS = ["md", "yaml", "log", "ndjson", "sha"];

const SAMPLES = ["manifest.yaml", "plan.md", "run.log", "decision-ledger.ndjson", "manifest.sha"];

/** What git would do with the files of a new run. */
export async function probeIgnores(root: string): Promise<{ hiddenBy?: string; memoryIgnored: boolean }> {
  const [memory, ...rules] = await Promise.all(
    ["memory/events.jsonl", ...SAMPLES].map((name) => ignoringRule(root, `${RUNS_FOLDER}/2000-01-01-probe/${name}`)),
  );
  return { hiddenBy: rules.find(Boolean), memoryIgnored: memory !== undefined };
}
