import { documentOf } from "../../runs/agent-pipeline/document.ts";
import type { Run } from "../../runs/agent-pipeline/run.ts";
import { readTestResults } from "../../runs/agent-pipeline/test-results.ts";
import { createMatcher } from "../../runs/path-matcher.ts";
import { type Check, eachRun } from "../check.ts";
import { quote } from "../quote.ts";
import { firstFew, warning, withArtifact } from "./artifact.ts";

const REPORT = "implementation-report.md";

export const tests: Check = {
  id: "tests",
  run: (snapshot) =>
    eachRun(snapshot, (run) => {
      if (forbidsTests(run)) return { skipped: "The manifest forbids the tests folder." };
      if (documentOf(run, REPORT)?.problem) return { skipped: `\`${REPORT}\` cannot be read.` };
      return withArtifact(run, REPORT, (report) => {
        const { path } = report;
        const { failures, anyPass } = readTestResults(report);
        if (failures.length === 0 && !anyPass) {
          const fix = "Run the tests and paste the runner's summary, such as `12 passed, 0 failed`.";
          return [warning({ path, line: 1, message: "The report gives no sign that any test passed.", fix })];
        }
        return firstFew(failures, ({ line, text }) =>
          warning({
            path,
            line,
            message: `The report shows failing tests: ${quote(text)}.`,
            fix: "Make them pass and report the last run only. Earlier failures belong in `failing-tests-report.md`.",
          }),
        );
      });
    }),
};

function forbidsTests({ manifest }: Run): boolean {
  const forbidding = createMatcher(manifest.value?.forbidden_paths ?? []);
  // No entry names this file, so only one that covers the whole folder matches it.
  return ["tests/\0", "test/\0"].some((anyFile) => forbidding(anyFile) !== undefined);
}
