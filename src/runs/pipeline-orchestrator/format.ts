import * as z from "zod/mini";
import { flag } from "../../config/schema.ts";
import { type Format, isSample } from "../format.ts";

const FOLDER =
  /(^|\/)(\.pipeline-orchestrator\/runs\/[^/]+|\.codex\/pipeline|\.pipeline\/docs|Pre-[^/]+-action\/\d{4}-\d\d-\d\d[^/]*)\//;
const NAME =
  /\/(TRACE\.md|\d\d[a-z]?-[^/]+\.md|(gate-decisions|(protocol|hook)-events)\.jsonl|confidence-score\.(yaml|json)|(sentinel-state|session|checkpoints\/[^/]+)\.json)$/;

export function isOrchestratorFile(path: string): boolean {
  return FOLDER.test(path) && NAME.test(path) && !isSample(path);
}

function requiring(id: string, what: string) {
  return { id, options: z.strictObject({ required: flag(`Makes a run without ${what} an error.`) }) };
}

export const traceSpec = requiring("orchestrator-trace", "TRACE.md");
export const gatesSpec = requiring("orchestrator-gates", "gate-decisions.jsonl");
export const integritySpec = requiring("orchestrator-integrity", "a signed file, or a key to verify it with,");

export const pipelineOrchestrator: Format = {
  id: "pipeline-orchestrator",
  checks: [traceSpec, gatesSpec, integritySpec],
  mayBeIn: (paths) => paths.some(isOrchestratorFile),
  load: () => import("../../checks/pipeline-orchestrator/index.ts"),
};
