import configTemplate from "../../../pipelines/templates/rungate.yml?raw";
import mainWorkflow from "../../../pipelines/workflows/rungate.yml?raw";
import directWorkflow from "../../../pipelines/workflows/rungate-direct.yml?raw";
import relayWorkflow from "../../../pipelines/workflows/rungate-relay.yml?raw";
import { CONFIG_PATH } from "../../config/path.ts";
import { workingText } from "../checkout.ts";
import { checksNamed, exactNames } from "../ci-checks.ts";
import type { Survey } from "../survey.ts";
import { fill, yamlList, yamlText } from "../template.ts";
import { asPattern, PLACEHOLDER_ACTION, RELAY_NAME, WORKFLOWS_FOLDER } from "../workflows.ts";
import { type Answers, presentAnswers } from "./answers.ts";
import { type Step, writeStep } from "./step.ts";

const MOST_LISTED = 20;

/** A file is rewritten only while it is exactly what the present answers would give, so no edit is ever lost. */
export function githubSteps(answers: Answers, found: Survey): Step[] {
  const present = presentAnswers(found);
  const config = configStep(answers, present, found);
  if (answers.via === "app") return [config];

  const path = found.gate?.path ?? `${WORKFLOWS_FOLDER}/rungate.yml`;
  const text = workingText(found.root, path);
  const [wanted, implied] = [renderWorkflow(answers, found), renderWorkflow(present, found)];
  const isOurs = text === implied || text === renderWorkflow({ ...present, ci: [] }, found);
  const advice = [
    !found.gate && "It does not run Rungate. Rename it, then run `rungate init` again.",
    found.gate && answers.action !== present.action && `Change \`${present.action}\` to \`${answers.action}\` in it.`,
    found.gate && "It has your edits; `rungate doctor` checks them.",
  ];
  const gate = writeStep(path, wanted, text, isOurs, advice.find(Boolean) || undefined);
  const waitsForRelay = gate.action === "keep" ? text?.includes(RELAY_NAME) : answers.via === "relay";
  if (!waitsForRelay) return [config, gate];

  const relay =
    found.workflows.find(({ name }) => name === RELAY_NAME)?.path ?? `${WORKFLOWS_FOLDER}/rungate-relay.yml`;
  return [config, gate, writeStep(relay, relayWorkflow, workingText(found.root, relay), false)];
}

function configStep(answers: Answers, present: Answers, found: Survey): Step {
  const { configText, configProblem } = found;
  const differences = [
    answers.solo !== present.solo && `\`allow_author: ${answers.solo}\``,
    answers.releasePlan !== present.releasePlan && `\`release_plan: ${answers.releasePlan}\``,
    String(answers.ci) !== String(present.ci) && `\`auto_promote: { ci: ${JSON.stringify(answers.ci)} }\``,
  ].filter(Boolean);
  const advice = configProblem
    ? `Line ${configProblem.line} is broken: ${configProblem.message}`
    : differences.length > 0
      ? `Set ${differences.join(" and ")} in it yourself.`
      : undefined;
  const withoutList = (text = ""): string => text.replace(/^# Found here: .*\n/m, "");
  const asWritten = renderConfig({ ...present, via: found.reader === "App" ? "app" : "relay" }, found);
  const isOurs = withoutList(configText) === withoutList(asWritten);
  return writeStep(CONFIG_PATH, renderConfig(answers, found), configText, isOurs, advice);
}

function renderConfig({ via, solo, releasePlan, ci }: Answers, { ciChecks }: Survey): string {
  const names = exactNames(ciChecks).slice(0, MOST_LISTED);
  return fill(configTemplate, {
    reader: via === "app" ? "App" : "Action",
    allow_author: String(solo),
    release_plan: yamlText(releasePlan),
    found: names.map(yamlText).join(", ") || "none",
    ci: yamlList(ci, 4),
  });
}

function renderWorkflow({ via, action, ci }: Answers, { ciChecks }: Survey): string {
  const holders = ci.map((name) => checksNamed(ciChecks, name));
  const names = [...new Set(holders.flat().map(({ workflow }) => yamlText(asPattern(workflow.name))))];
  const triggers = [
    names.length > 0 ? `  workflow_run:\n    workflows: [${names.join(", ")}]\n    types: [completed]\n` : "",
    holders.some((checks) => checks.length === 0) ? "  check_run:\n    types: [completed]\n  status:\n" : "",
  ];
  const text =
    via === "direct"
      ? directWorkflow.replace(/^(?= {2}merge_group:)/m, () => triggers.join(""))
      : mainWorkflow.replace(/(?<=^ +workflows: \[.*)\]/m, () => `${["", ...names].join(", ")}]`);
  return text.replaceAll(PLACEHOLDER_ACTION, action);
}
