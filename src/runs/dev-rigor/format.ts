import * as z from "zod/mini";
import { flag } from "../../config/schema.ts";
import { type Format, isSample } from "../format.ts";

/** Worst first. */
export const SEVERITIES = ["blocker", "critical", "major", "minor", "nit"] as const;

const NAMES = {
  bundle: /(^|\/)(gate-result|run-manifest|claims|findings|coverage-ledger|handoff)\.json$/,
  report: /(^|\/)(\d\d-)?gate-report\.md$/i,
  goals: /(^|\/)\.rigor\/(goals\.json|ledger\.jsonl)$/,
  proof: /(^|\/)evidence-v4-[0-9a-f]{16}\.json$/,
};
const KINDS = ["bundle", "report", "goals", "proof"] as const;

export function kindOf(path: string): (typeof KINDS)[number] | undefined {
  return KINDS.find((kind) => NAMES[kind].test(path) && !isSample(path));
}

export const gateSpec = {
  id: "rigor-gate",
  options: z.strictObject({
    required: flag("Makes a run without gate-result.json or a gate report an error."),
    threshold: z
      ._default(z.enum(SEVERITIES), "critical")
      .check(z.describe("The mildest severity that blocks, whatever the run itself says.")),
    strict_zero: flag("Makes every finding block, like `threshold: nit`."),
  }),
};

export type GateOptions = z.output<typeof gateSpec.options>;

export const commitSpec = {
  id: "rigor-commit",
  options: z.strictObject({ required: flag("Makes evidence that names no commit an error.") }),
};

export const devRigor: Format = {
  id: "dev-rigor",
  checks: [gateSpec, commitSpec],
  mayBeIn: (paths) => paths.some((path) => kindOf(path) !== undefined),
  load: () => import("../../checks/dev-rigor/index.ts"),
};
