import type { Briefing, ChangeSinceApproval, RunBriefing } from "./briefing.ts";
import { clip, code, encodePath, fenced, prose } from "./escape.ts";
import { firstOf } from "./fit.ts";
import { bullets, folded, linkToPath, type View } from "./layout.ts";
import type { Report, ReportGate } from "./report.ts";
import { counted, gateState, person } from "./wording.ts";

const ICONS = { pending: "⚪", open: "🟡", approved: "✅", "auto-approved": "✅", replan: "🔁" } as const;

export function gatesSection({ gates }: Report, { changes }: Briefing, view: View): string[] {
  const changeAt = new Map(changes.map((change) => [change.gate, change]));
  const items = firstOf(gates, Math.max(view.items, 6), (gate) => gateItem(gate, changeAt.get(gate.id), view));
  return gates.length > 0 ? ["**Gates**", bullets(items)] : [];
}

/** Standing blocks and waivers, each with its reason. */
export function decisionsSection({ blocks, waivers }: Report, view: View): string[] {
  const said = (what: string, by: string, reason: string): string =>
    `${what} by ${prose(person(by))}${reason.trim() ? `: ${prose(reason, view.length)}` : "."}`;
  return [
    ...firstOf(blocks, view.items, ({ by, reason }) => said("⛔ **Blocked**", by, reason), " blocks"),
    ...firstOf(
      waivers,
      view.items,
      ({ check, by, reason }) => said(`☑️ ${code(check)} **waived**`, by, reason),
      " waivers",
    ),
  ];
}

/** What is being approved. It is folded while an approval is not the next step. */
export function briefingSection(report: Report, { runs, changedFiles }: Briefing, view: View): string[] {
  if (report.gates.length === 0) return [];
  const files = counted(changedFiles, "changed file");
  const due = report.verdict === "WAITING" && report.gates.some(({ state }) => state === "open");
  const others = report.runs.filter(({ format }) => format !== "agent-pipeline");
  const blocks = [
    ...firstOf(runs, view.items, (run) => runBlock(run, view), " runs"),
    ...firstOf(others, view.items, ({ id, format }) => `Run ${code(id, view.length)} (${code(format)})`, " runs"),
  ];
  if (blocks.length === 0) return due ? [`There is no run, so the review covers the whole change: ${files}.`] : [];
  return due ? [`**What is being approved** (${files})`, ...blocks] : [folded(`Goal and scope (${files})`, blocks)];
}

function gateItem(gate: ReportGate, change: ChangeSinceApproval | undefined, view: View): string {
  const digest = gate.code ? ` · code ${code(gate.code)}` : "";
  return [
    `${ICONS[gate.state]} **${code(gate.id, 80)}** ${prose(gateState(gate))}${digest}`,
    gate.reason?.trim() && `**Reason:** ${prose(gate.reason, view.length)}`,
    gate.note && prose(gate.note, view.length),
    change && changeLine(change, view),
  ]
    .filter(Boolean)
    .join("\\\n");
}

function changeLine({ by, head, changed, gone }: ChangeSinceApproval, view: View): string {
  const parts = changed
    ? firstOf(changed, Math.min(view.items, 20), (what) => code(what, view.length))
    : ["too much to list"];
  if (gone > 0) parts.push(`${gone} removed`);
  // Two dots: three would also show the whole pull request again after a rebase.
  const url = `${view.repositoryUrl}/compare/${encodePath(head)}..${encodePath(view.head)}`;
  const compare = view.repositoryUrl && head && head !== view.head ? ` ([compare](${url}))` : "";
  if (parts.length === 0) return `Approved earlier by ${prose(person(by))}${compare}.`;
  return `**Changed since ${prose(person(by))} approved**${compare}: ${parts.join(", ")}`;
}

function runBlock(run: RunBriefing, view: View): string {
  const field = (name: string, value: string): string => value && `**${name}:** ${value}`;
  const rest = `, in the manifest${view.keywords ? " (`VIEW manifest` shows it)" : ""}`;
  const paths = (entries: readonly string[]): string =>
    firstOf(entries, view.items * 2, (entry) => code(entry, view.length), rest).join(", ") || "none";
  const risk = prose(run.risk, 60);
  const name = linkToPath(code(run.id, view.length), run.folder, view);
  const fields = [
    field("Goal", prose(run.goal, view.length)),
    field("Allowed", paths(run.allowed)),
    field("Forbidden", paths(run.forbidden)),
    field("Risk", /^high$/i.test(risk) ? `⚠️ ${risk}` : risk),
    field("Rung", prose(run.rung, view.length)),
    field("Run", run.type ? `${name} (${prose(run.type, 60)})` : name),
  ];
  const decisions = run.decisions.trim() && fenced(clip(run.decisions, view.length * 4));
  return [bullets(fields.filter(Boolean)), folded("The director's decisions", [decisions])]
    .filter(Boolean)
    .join("\n\n");
}
