import { linesOf } from "../../runs/agent-pipeline/document.ts";
import { tidy } from "../../runs/markdown.ts";
import type { Check } from "../check.ts";
import { eachArtifact, firstFew, warning } from "./artifact.ts";

export const policyReport: Check = {
  id: "policy-report",
  run: (snapshot) =>
    eachArtifact(snapshot, "policy-report.md", (report) => {
      // The report is a script's output, which agents often paste inside a code fence.
      const failures = linesOf(report).flatMap(({ line, text }) => {
        const count = Number(/\bPOLICY ?: ?(\d+) ?CHECK(?:S| ?\(S\))? ?FAILED/i.exec(tidy(text))?.[1]);
        return count > 0 ? [{ line, count }] : [];
      });
      return firstFew(failures, ({ line, count }) =>
        warning({
          path: report.path,
          line,
          message: `${count} of the project's own policy checks failed.`,
          fix: "Resolve what this report names, run the policy scripts again and commit their new report.",
        }),
      );
    }),
};
