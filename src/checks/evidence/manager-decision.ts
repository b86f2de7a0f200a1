import { readDecision } from "../../runs/agent-pipeline/decision.ts";
import { type Document, documentOf, linesOf, proseOf } from "../../runs/agent-pipeline/document.ts";
import { readIds } from "../../runs/agent-pipeline/listed.ts";
import type { Run } from "../../runs/agent-pipeline/run.ts";
import type { Check, Fault } from "../check.ts";
import { eachArtifact, firstFew, warning } from "./artifact.ts";

const REPORTS = { C: "critic-report.md", D: "drift-report.md" };

export const managerDecision: Check = {
  id: "manager-decision",
  run: (snapshot) =>
    eachArtifact(snapshot, "manager-decision.md", (document, run) => [
      ...decisionFaults(document),
      ...unanswered(document, run),
    ]),
};

function decisionFaults(document: Document): Fault[] {
  const { decision, line = 1 } = readDecision(document) ?? {};
  const place = { path: document.path, line };
  switch (decision) {
    case "PROMOTE":
      return [];
    case "BLOCK": {
      const fix = "Resolve what it names, then run the manager again.";
      return [{ ...place, message: "The run's own manager decided BLOCK.", fix }];
    }
    case "REPLAN": {
      const fix = "Revise the manifest or the plan as it asks, then run the later stages again.";
      return [warning({ ...place, message: "The run's own manager decided REPLAN.", fix, replan: true })];
    }
    default: {
      const fix = "Add a line such as `**Decision: PROMOTE**`, with one of PROMOTE, BLOCK and REPLAN.";
      return [warning({ ...place, message: "This file states no decision.", fix })];
    }
  }
}

function unanswered(decision: Document, run: Run): Fault[] {
  return Object.entries(REPORTS).flatMap(([prefix, name]) => {
    const report = documentOf(run, name)?.value;
    const mentioned = readIds(linesOf(decision), prefix);
    const ignored = [...readIds(report ? proseOf(report) : [], prefix).keys()].filter((id) => !mentioned.has(id));
    return firstFew(ignored, (id) =>
      warning({
        path: decision.path,
        line: 1,
        message: `The decision never mentions \`${id}\` of \`${name}\`.`,
        fix: "Say, by its id, whether it was resolved, accepted or deferred.",
      }),
    );
  });
}
