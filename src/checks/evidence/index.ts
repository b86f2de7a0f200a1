import type { Check } from "../check.ts";
import { caveats } from "./caveats.ts";
import { controlState } from "./control-state.ts";
import { critic } from "./critic.ts";
import { directive } from "./directive.ts";
import { drift } from "./drift.ts";
import { executeReadiness } from "./execute-readiness.ts";
import { judge } from "./judge.ts";
import { managerDecision } from "./manager-decision.ts";
import { policyReport } from "./policy-report.ts";
import { secrets } from "./secrets.ts";
import { stages } from "./stages.ts";
import { tests } from "./tests.ts";
import { verifier } from "./verifier.ts";

export const evidenceChecks: readonly Check[] = [
  stages,
  executeReadiness,
  tests,
  verifier,
  critic,
  drift,
  judge,
  managerDecision,
  caveats,
  controlState,
  directive,
  policyReport,
  secrets,
];
