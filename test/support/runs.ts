import { stringify } from "yaml";

/** A small repository and a clean, finished run, for tests to vary. Null deletes a file. */
export type Files = Record<
  string,
  string | Buffer | { symlink: string } | { text: string; executable: boolean } | null
>;

export const RUN_ID = "2027-02-01-reminders";
export const RUN = `.agent-runs/${RUN_ID}`;
export const CONFIG = ".github/rungate.yml";
export const PLAN = "docs/spec/release-plan.md";
export const ADR = "docs/adr/0001-keep-money-in-cents.md";

export const baseFiles: Files = {
  [CONFIG]: "",
  "README.md": "# Ledger\n\nInvoices for small firms.\n",
  "src/invoices/total.ts": "export const total = (lines) => lines.reduce((sum, line) => sum + line.cents, 0);\n",
  "src/invoices/tax/rates.ts": "export const standard = 20;\n",
  "src/accounts/login.ts": "export const attempts = 3;\n",
  "tests/invoices/total.test.ts": 'it("adds lines", () => expect(total([])).toBe(0));\n',
  [ADR]:
    "# 1. Keep money in cents\n\nDate: 2026-06-01\n\n## Status\n\nAccepted\n\n## Decision\n\nAmounts are integers.\n",
  [PLAN]: `# Releases

## 1.2 - Invoice reminders

Proves: an overdue invoice sends its own reminder

- reminder-queue runs once a day.
- No customer is reminded twice in a week.

## 1.3 - Card payments

Proves: a customer pays from the reminder

- card checkout
- SMS receipts
`,
};

export const manifestFields = {
  type: "feature",
  goal: "Send a reminder when an invoice is a week overdue.",
  allowed_paths: ["src/invoices/", "tests/invoices/", "docs/adr/", "README.md"],
  forbidden_paths: ["src/invoices/tax/"],
  non_goals: ["Taking payments."],
  expected_outputs: ["src/invoices/remind.ts"],
  risk: "low",
  rollback_plan: "Revert the pull request.",
  definition_of_done: "An invoice that is seven days overdue sends one reminder, and the invoice tests pass in CI.",
};

export const lockFields = {
  current_rung: "1.2",
  canonical_source: PLAN,
  rung_title: "Invoice reminders",
  proves: "an overdue invoice sends its own reminder",
  required_modules: ["reminder-queue"],
  forbidden_feature_terms_without_replan: ["card checkout", "SMS"],
  exit_criteria: ["No customer is reminded twice in a week."],
};

export const inRun = (files: Files, run = RUN): Files =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${run}/${name}`, content]));
export const manifest = (fields = {}, run = RUN) =>
  inRun({ "manifest.yaml": stringify({ pipeline_run: { ...manifestFields, ...fields } }) }, run);
export const lock = (fields = {}, run = RUN) =>
  inRun({ "scope-lock.yaml": stringify({ ...lockFields, ...fields }) }, run);

export const contract = { ...manifest(), ...lock() };
export const planned = inRun({
  "research.md": "# Research\n\nInvoices already have a due date.\n",
  "plan.md": "# Plan\n\n## Steps\n\nAdd a failing test, then src/invoices/remind.ts.\n",
});
export const code: Files = { "src/invoices/remind.ts": "export const isDue = (days) => days >= 7;\n" };
export const reports = inRun({
  "failing-tests-report.md": "One new test fails because nothing sends a reminder.\n",
  "implementation-report.md":
    "**DoD readiness: READY**\n**DoD checklist: 1 total, 1 ready, 0 blocked, 0 deferred**\n\n- [x] Reminders\n\n9 passed, 0 failed\n",
  "verifier-report.md":
    "**Criteria: 1 total, 1 MET, 0 PARTIAL, 0 NOT MET, 0 NOT APPLICABLE**\n\n- **MET**: src/invoices/remind.ts sends it.\n",
  "drift-report.md": "**Drift: 0 total, 0 blocker**\n",
  "critic-report.md": `**Findings: 0 total, 0 blocker, 0 critical, 0 major, 0 minor**\n${[
    "Engineering",
    "UX",
    "Tests",
    "Docs",
    "QA",
    "Scope",
  ]
    .map((lens) => `\n## ${lens}\n\nRead src/invoices/remind.ts and found nothing.\n`)
    .join("")}`,
});
export const finished = { ...contract, ...planned, ...code, ...reports };
