import type { ReportGate } from "../report/report.ts";
import type { Approval, Block, Decision, Replan, ShownGate } from "./record.ts";

type Content = Pick<ShownGate, "id" | "digest" | "auto">;

export function latestDecision({ id, digest }: Content, decisions: readonly Decision[]): Approval | Replan | undefined {
  return decisions.findLast(
    (made): made is Approval | Replan => "gate" in made && made.gate === id && made.digest === digest,
  );
}

/** A gate's state is the latest decision on its content. */
export function stateOf(gate: Content, decisions: readonly Decision[]): ReportGate["state"] {
  if (!gate.digest) return "pending";
  const decision = latestDecision(gate, decisions);
  if (decision) return decision.kind === "approve" ? "approved" : "replan";
  return gate.auto ? "auto-approved" : "open";
}

export function standingBlocks(decisions: readonly Decision[]): Block[] {
  return decisions.filter((made): made is Block => made.kind === "block" && made.liftedBy.length === 0);
}

/** `manager` also names a last gate that is called something else. */
export function gateNamed<T extends { readonly id: string }>(gates: readonly T[], name: string): T | undefined {
  return gates.find(({ id }) => id === name) ?? (name === "manager" ? gates.at(-1) : undefined);
}
