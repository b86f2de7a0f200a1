import { readText } from "../../runs/text.ts";
import { fileAt } from "../../snapshot/snapshot.ts";
import type { Check } from "../check.ts";

export const actionsBudget: Check = {
  id: "actions-budget",
  reads: ({ paths }) => paths.filter(isWorkflow).map((path) => ({ side: "head", path })),
  async run(snapshot) {
    const files = snapshot.change.files.flatMap(
      ({ path }) => (isWorkflow(path) && fileAt(snapshot, "head", path)) || [],
    );
    if (files.length === 0) return { skipped: "No workflow is added or changed." };
    const { costsOf } = await import("./workflow-costs.ts");
    return files.flatMap((file) => {
      const { value: text, problem } = readText(file);
      const faults = problem ? [problem] : costsOf(text, file.path);
      return faults.map((fault) => ({ ...fault, severity: "warning", path: file.path }));
    });
  },
};

function isWorkflow(path: string): boolean {
  return /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path);
}
