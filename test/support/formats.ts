import { createHash, createHmac } from "node:crypto";
import { checked } from "./memory.ts";
import { CONFIG } from "./runs.ts";

/** Clean evidence of the three other workflows, for tests to vary. */

export const sha256 = (text) => createHash("sha256").update(text).digest("hex");
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const configured = (id, options) => ({ [CONFIG]: JSON.stringify({ checks: { [id]: options } }) });

/** A check's findings as `severity: message`, one a line; or its status if it has none. */
export async function outcome(id, files, setting?) {
  const result = await checked(id, files, setting);
  return result?.findings.map(({ severity, message }) => `${severity}: ${message}`).join("\n") || result?.status;
}

export const WORK = "src/calendar/week.ts";
export const work = { [WORK]: "export const days = 7;\n" };

export const TRACE = ".pipeline-orchestrator/runs/20270201-090000-abc123-week/TRACE.md";
export const CLAUDE = ".pipeline/docs/Pre-Simples-action/2027-02-01-week";
export const CODEX = ".codex/pipeline";
export const KEY = "a-key-for-tests";

export const trace = `# Pipeline Run: week

- trace_schema_version: 1
- timestamp_utc: 2027-02-01T09:10:00Z
- started_at: 2027-02-01T09:00:00Z
- ended_at: 2027-02-01T09:10:00Z
- duration_seconds: 600
- plugin_version: 8.0.0
- user_identity: private-person@example.com
- branch: work
- repo: (local)
- task: Count the days of a week

## Classification

- type: Feature
- complexity: SIMPLES
- justification: >
    One constant.

## Pipeline Definition (snapshot)

\`\`\`markdown
## Final Verdict
- status: BLOCKED
\`\`\`

## Execution Log

### Phase: build

- gate_before: TDD_APPROVAL → PASS; ADVERSARIAL_GATE → PASSED
- status: SUCCESS
- dispatch_mode: serial

## Final Verdict

- status: SUCCESS
- artifacts:
  - ${WORK} (NEW)
- open_issues: []
`;
export const traceEnding = (status) => trace.replace("SUCCESS\n- artifacts", `${status}\n- artifacts`);

export const gate = (name, hardness, decision, more = {}) => ({
  confidence_impact: 0,
  decided_by: "user",
  decision,
  detail: "",
  gate: name,
  hardness,
  phase: "phase-2",
  timestamp: "2027-02-01T09:05:00Z",
  ...more,
});
export const codexGates = [
  ...["CAPABILITY", "INTAKE", "SCOPE", "EVIDENCE", "FINAL_VERDICT"].map((name) =>
    gate(`${name}_GATE`, "MANDATORY", "pass"),
  ),
  gate("ADVERSARIAL_GATE", "SOFT", "pass"),
];

/** For a flat line whose keys are in order, as `gate` makes them. */
export function signed(line, key = KEY) {
  const signature = createHmac("sha256", key).update(JSON.stringify(line)).digest("hex");
  return { ...line, _integrity: { algorithm: "hmac-sha256", scope: "pipeline-ledger-entry", signature } };
}

export const BUNDLE = "evidence/week";
export const counts = (more = {}) => ({ Blocker: 0, Critical: 0, Major: 0, Minor: 0, Nit: 0, ...more });
export const gateResult = (more = {}, folder = BUNDLE) => ({
  [`${folder}/gate-result.json`]: json({
    stage: "merge",
    verdict: "PASS",
    strict_zero: false,
    severity: counts(),
    coverage_valid: true,
    run_ids: ["week-1"],
    blocking_findings: [],
    evidence: [],
    ...more,
  }),
});
export const runManifest = (more = {}) => ({
  [`${BUNDLE}/run-manifest.json`]: json({
    schema_version: "1.1",
    run_id: "week-1",
    stage: "merge",
    mode: "scoped",
    commit: null,
    started_at: "2027-02-01T09:00:00Z",
    worktree_state: "clean",
    dirty_diff_sha256: null,
    dirty_diff_evidence: null,
    lockfiles: [],
    seeds: [],
    ...more,
  }),
});
export const REPORT = "gate-calendar-2027-02-01/GATE-REPORT.md";
export const gateReport = `# GauntletGate: calendar

**Date:** 2027-02-01 · **Build/commit:** working copy · **Run by:** agent
**Lanes run:** all · **Lanes NOT run:** none

## Verdict

> ✅ **CLEAR TO ADVANCE**

- **Severity roll-up:** Blocker 0 · Critical 0 · Major 0 · Minor 2 · Nit 1
`;

export const markers = {
  "docs/FORGE.md": "- **Temp folder**: `.scratch/`\n",
  "library/_meta/librarian.md": "# Rules\n",
};
export const SPEC = "docs/specs/week.md";
export const specText = `# Count the days

Complexity: **2/10**. One constant.

## Tasks

| Task | Complexity | Rationale |
| --- | --- | --- |
| T1: Add it | 2 | Small |

## Acceptance and verification

1. A week has seven days, as a unit test shows.
`;
export const specNote = (text = specText) => ({
  "docs/specs/week-evidence.md": `# Evidence\n\nSpec SHA-256: \`${sha256(text)}\`\n\nCandidate digest: ${sha256("other")}\n`,
});

export const LEDGER = "docs/ledgers/week-1.md";
export const passingRows = [
  "Spec readiness | spec r1 | /root/spec_audit | Read | Pass",
  "Acceptance | candidate 1a2b3c4 | /root/week_qa | Ran | Pass; no findings",
];
export const ledger = ({
  rows = passingRows,
  attempts = "- Aggregate failed attempts / limit: 0 / 3",
  spec = "none",
} = {}) => ({
  [LEDGER]: `# Ledger: count the days

## Identity and authority

- Ownership: closed
- Owner/task handle: /root/lead
- Spec: ${spec}
- Workspace: /Users/private-person/calendar

## Subagents

### The coder

- Returned agent ID: unavailable
- Canonical task name / coordination handle: \`/root/week_coder\`
- Configured role: ca77y_engineering_coder

## Gates and evidence

| Gate | Identity | Validator | Observation | Result |
| --- | --- | --- | --- | --- |
${rows.map((row) => `| ${row} |`).join("\n")}

## Attempts and reservations

- Problem identity: T1
${attempts}
`,
});

export function page(type, body, more = "") {
  const own = type === "raw" ? "source: https://example.com/a\naccessed: 2027-02-01" : "confidence: high";
  const common = 'tags: [time]\ncreated: 2027-02-01\nupdated: 2027-02-01\nup: "[[index]]"\nrelated: []';
  return `---\ntitle: A title\ntype: ${type}\n${common}\n${own}\n${more || "aliases: []"}\n---\n\n${body}\n`;
}
export const NOTE = "library/raw/almanac.md";
export const shelf = {
  ...markers,
  "library/_meta/index.md": "# Index\n\n- [[almanac]]\n- [Weeks](../wiki/weeks.md)\n",
  "library/_meta/taxonomy.md": "# Tags\n\n- `time`\n",
  "library/_meta/log.md": "# Log\n",
  [NOTE]: page("raw", "## Days\n\nA week has seven days. ^seven", "aliases: [The Almanac]"),
  "library/wiki/weeks.md": page("wiki", "Seven, says [[The Almanac#^seven|the almanac]]."),
};
export const shelved = (text) => ({
  "library/wiki/months.md": text,
  "library/_meta/index.md": `${shelf["library/_meta/index.md"]}- [[months]]\n`,
  "library/_meta/log.md": "# Log\n\n- Added months.\n",
});
