import * as core from "@actions/core";
import { isDenied } from "../src/github/api.ts";
import type { Result } from "../src/github/gate.ts";
import { forTerminal } from "../src/report/escape.ts";
import { renderJson } from "../src/report/json.ts";
import { renderMarkdown } from "../src/report/markdown.ts";
import { renderText } from "../src/report/text.ts";
import { compareVerdicts } from "../src/report/verdict.ts";

/** A step's summary is dropped whole past 1 MiB, and a job's outputs have 1 MB between them. */
const SUMMARY_BYTES = 900_000;
const MOST_FINDINGS = 500;

/** Reports in the log, the job summary, the outputs and the exit code. */
export async function announce(results: readonly Result[]): Promise<void> {
  const assessed = results.flatMap(({ report, briefing }) => (report && briefing ? [{ report, briefing }] : []));
  for (const { report, briefing } of assessed) {
    core.info(renderText(report, { colour: false }));
    core.summary.addRaw(renderMarkdown(report, briefing, { room: SUMMARY_BYTES / assessed.length }), true);
  }
  const [worst] = assessed.map(({ report }) => report).sort((a, b) => compareVerdicts(a.verdict, b.verdict));
  if (worst) {
    const findings = worst.findings.slice(0, MOST_FINDINGS);
    core.setOutput("verdict", worst.verdict);
    core.setOutput("report", renderJson({ ...worst, findings, omitted: worst.findings.length - findings.length }));
    await core.summary.write();
  }

  // Once the status is out, it is the gate. A job that failed with it would stay red after the next verdict.
  const faults = results.flatMap(({ fault }) => (fault ? [fault as Error] : []));
  const other = faults.find((fault) => !isDenied(fault));
  if (other) core.setFailed(`A request to GitHub kept failing: ${forTerminal(other.message)}`);
  else if (worst?.verdict === "ERROR") core.setFailed("The verdict is ERROR.");
  else if (faults.length > 0) {
    core.warning(
      "The token is read-only, so the verdict is only in this job. For forks and Dependabot, use the relay.",
    );
    if (worst?.verdict !== "PROMOTE") core.setFailed(`The verdict is ${worst?.verdict ?? "unknown"}.`);
  }
}
