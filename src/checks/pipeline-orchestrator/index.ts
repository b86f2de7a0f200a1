import { orchestratorGates } from "./orchestrator-gates.ts";
import { orchestratorIntegrity } from "./orchestrator-integrity.ts";
import { orchestratorTrace } from "./orchestrator-trace.ts";

export { read } from "../../runs/pipeline-orchestrator/read.ts";

export const checks = [orchestratorTrace, orchestratorGates, orchestratorIntegrity];
