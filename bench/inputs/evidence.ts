import { createHash, createHmac } from "node:crypto";
import type { Files } from "../../test/support/repository.ts";
import { type Random, times } from "./random.ts";
import { section } from "./source-files.ts";

export type EvidenceFormat = keyof typeof EVIDENCE;

export const INTEGRITY_KEYS = { PIPELINE_INTEGRITY_HMAC_KEY: "a key for the benchmark" };

const DAY = "2027-02-01";
const [START, END] = [`${DAY}T09:00:00Z`, `${DAY}T10:00:00Z`];

/** Passing evidence of each other workflow: what the base needs, and what a change adds once its code is committed. */
export const EVIDENCE = {
  "pipeline-orchestrator": { base: {}, files: orchestrator },
  "dev-rigor": { base: {}, files: devRigor },
  "agentic-codex": {
    base: { "docs/FORGE.md": "# Forge\n\n- **Temp folder**: `.tmp/`\n", "library/_meta/librarian.md": "# Librarian\n" },
    files: agenticCodex,
  },
};

function bullets(fields: Record<string, unknown>): string {
  return Object.entries(fields)
    .map(([name, value]) => `- ${name}: ${value}\n`)
    .join("");
}

function orchestrator(random: Random, records: number): Files {
  const required = ["CAPABILITY", "INTAKE", "SCOPE", "EVIDENCE", "FINAL_VERDICT"];
  const gates = [
    ...times(records, () => [random.pick(["TDD_APPROVAL", "CHECKPOINT_FAIL"]), "HARD"]),
    ["ADVERSARIAL_GATE", "SOFT"],
    ...required.map((name) => [`${name}_GATE`, "MANDATORY"]),
  ];
  const lines = gates.map(([gate, hardness]) => {
    // In alphabetical order, which is the form that is signed.
    const decided = { confidence_impact: 0, decided_by: "controller", decision: "pass", detail: random.sentence() };
    const entry = { ...decided, gate, hardness, phase: "phase-2", timestamp: START };
    const hmac = createHmac("sha256", INTEGRITY_KEYS.PIPELINE_INTEGRITY_HMAC_KEY).update(JSON.stringify(entry));
    const _integrity = { algorithm: "hmac-sha256", scope: "pipeline-ledger-entry", signature: hmac.digest("hex") };
    return `${JSON.stringify({ ...entry, _integrity })}\n`;
  });
  const span = { started_at: START, ended_at: END };
  const phase = (index: number) =>
    `### Phase: batch-${index}\n\n${bullets({
      ...span,
      agents: "[executor]",
      gate_before: "TDD_APPROVAL → PASS",
      artifacts_produced: "[]",
      status: "SUCCESS",
      dispatch_mode: "serial",
      dispatch_decision_reason: random.sentence(),
      emergent_invocations: "[]",
    })}`;
  const trace = [
    "# Pipeline Run: reminders\n",
    bullets({ trace_schema_version: 1, timestamp_utc: END, ...span, duration_seconds: 3600, plugin_version: "0.5.0" }) +
      bullets({ user_identity: "agent", branch: "work", repo: "(local)", task: random.sentence() }),
    `## Classification\n\n${bullets({ type: "Feature", complexity: "COMPLEXA", justification: random.sentence() })}`,
    `## Pipeline Definition (snapshot)\n\n${random.paragraph()}\n`,
    "## Execution Log\n",
    ...times(records, phase),
    `## Final Verdict\n\n${bullets({ status: "SUCCESS", artifacts: "[]", open_issues: "[]", recommended_next: "Merge" })}`,
  ];
  return { ".codex/pipeline/TRACE.md": trace.join("\n"), ".codex/pipeline/gate-decisions.jsonl": lines.join("") };
}

function devRigor(random: Random, records: number, commit: string): Files {
  const [run_id, evidence] = ["reminders-1", ["output.txt"]];
  const counts = (tested: number) => ({ inventoried: tested, tested, failed: 0, blocked: 0, excluded: 0 });
  const unused = ["controls", "paths", "visual_states", "public_surfaces", "links"].map((name) => [name, counts(0)]);
  const list = (prefix: string, fields: () => object) =>
    times(records, (index) => ({ id: `${prefix}-${index + 1}`, ...fields(), evidence }));
  const identity = { run_id, commit, artifact_ids: [] };
  const documents = {
    "run-manifest": {
      ...identity,
      schema_version: "1.0",
      project: "ledger",
      stage: "review",
      mode: "scoped",
      platform_scope: ["linux/x64/6"],
      environment_artifacts: [],
      started_at: START,
    },
    claims: { claims: list("CLAIM", () => ({ source: "README.md", claim: random.sentence(), status: "survived" })) },
    findings: {
      findings: list("FINDING", () => ({
        stage: "review",
        location: "README.md",
        severity: "Nit",
        confirmed: false,
        expected: random.sentence(),
        actual: random.sentence(),
        reproduction: [random.sentence()],
        suggested_fix: random.sentence(),
        suggested_test: random.sentence(),
      })),
    },
    "coverage-ledger": {
      coverage_valid: true,
      invalid_reasons: [],
      dimensions: { screens: counts(records), ...Object.fromEntries(unused) },
      items: list("SCREEN", () => ({ result: "passed", reason: random.sentence() })),
    },
    handoff: {
      ...identity,
      from_stage: "review",
      to_stage: "merge",
      inputs: {},
      open_findings: [],
      unproven: [],
      evidence,
    },
    "gate-result": {
      stage: "review",
      verdict: "PASS",
      strict_zero: false,
      severity: { Blocker: 0, Critical: 0, Major: 0, Minor: 0, Nit: 0 },
      coverage_valid: true,
      run_ids: [run_id],
      blocking_findings: [],
      evidence,
    },
  };
  const files = Object.entries(documents).map(([name, value]) => [
    `rigor/${name}.json`,
    JSON.stringify(value, null, 2),
  ]);
  return { ...Object.fromEntries(files), "rigor/output.txt": random.paragraph() };
}

function agenticCodex(random: Random, records: number): Files {
  const spec = [
    `# Reminders\n\nComplexity: **4/10**. ${random.sentence()}\n`,
    ...["Problem", "Scope and exclusions", "Approach", "Constraints"].map(
      (name) => `## ${name}\n\n${random.paragraph()}\n`,
    ),
    "## Tasks\n\n| Task | Complexity | Rationale |\n| --- | --- | --- |",
    ...times(records, (index) => `| T${index + 1}: ${random.noun()} | 3 | ${random.sentence()} |`),
    "\n## Acceptance and verification\n",
    ...times(records, (index) => `${index + 1}. ${random.sentence()} Verified by its test.`),
  ].join("\n");
  const digest = createHash("sha256").update(spec).digest("hex");
  const ledger = [
    "# Ledger: reminders\n\n## Identity and authority\n",
    bullets({
      "Run ID": "reminders",
      Ownership: "closed",
      Owner: "/main",
      Spec: `docs/specs/reminders.md, SHA-256 ${digest}`,
    }),
    "## Gates and evidence\n\n| Gate | Spec and candidate | Validator | Observation | Result |\n| --- | --- | --- | --- | --- |",
    `| Spec validation | ${digest} | /main/spec_audit | ${random.sentence()} | pass |`,
    ...times(
      records,
      (index) => `| Criterion ${index + 1} | ${digest} | /main/final_qa | ${random.sentence()} | pass |`,
    ),
    `\n## Attempts and reservations\n\n${bullets({ "Problem identity": "reminders", "Aggregate failed attempts / limit": "0 / 3" })}`,
  ].join("\n");
  const page = (index: number) => [
    `library/wiki/page-${index}.md`,
    `---\ntitle: Page ${index}\ntype: wiki\ntags: [ledger]\naliases: []\ncreated: ${DAY}\nupdated: ${DAY}\nup: "[[index]]"\n` +
      `related: ["[[page-${(index + 1) % records}]]"]\nconfidence: high\n---\n\n` +
      times(6, () => `${section(random)}\nSee [[page-${random.between(0, records - 1)}]].\n`).join("\n"),
  ];
  return {
    "docs/specs/reminders.md": spec,
    "docs/ledgers/reminders.md": ledger,
    "library/_meta/index.md": `# Index\n\n${times(records, (index) => `- [[page-${index}]]\n`).join("")}`,
    "library/_meta/taxonomy.md": "# Tags\n\n- `ledger`: about the ledger\n",
    "library/_meta/log.md": `# Log\n\n- ${DAY}: added the pages.\n`,
    ...Object.fromEntries(times(records, page)),
  };
}
