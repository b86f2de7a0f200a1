import recommendedText from "../../../pipelines/workflows/rungate-direct.yml?raw";
import { asList, isMapping, parseYaml } from "../../runs/yaml.ts";
import type { Survey } from "../survey.ts";
import { actionOf, follows, type Job, mappingOf, PLACEHOLDER_ACTION, toWorkflow, type Workflow } from "../workflows.ts";
import { type Diagnosis, orOk, problem, warning } from "./diagnosis.ts";

const DEFAULT_PULL_REQUEST_TYPES = ["opened", "synchronize", "reopened"];
const LEVELS = ["none", "read", "write"];

/** Holds a repository's workflows to the triggers and permissions of the recommended one. */
export function examineWorkflow(found: Survey): Diagnosis[] {
  const { gate, workflows, reader, configText } = found;
  const broken = found.workflowProblems.map(({ path, line, message, fix }) =>
    (/rungate/i.test(path) ? problem : warning)(`${path}:${line}: ${message}`, fix),
  );
  if (!gate && reader === "App") return orOk(broken, "No workflow is needed, as this repository uses the App.");
  if (!gate) {
    const mayUseApp = configText !== undefined && reader === undefined;
    const fix = "Run `rungate init`, or if the App gates this repository, `rungate init --app`.";
    return [...broken, (mayUseApp ? warning : problem)("No workflow runs Rungate.", fix)];
  }

  const recommended = toWorkflow("", parseYaml(recommendedText, "").value?.data);
  const relays = workflows.filter((other) => other !== gate && follows(gate, other));
  const faults = [
    ...broken,
    actionOf(gate) === PLACEHOLDER_ACTION &&
      warning(
        `${gate.path} uses \`${PLACEHOLDER_ACTION}\`, a placeholder: Rungate is not published there.`,
        "Push a copy of Rungate to GitHub, then run `rungate init --action OWNER/REPO@REF`.",
      ),
    ...Object.entries(recommended.on).map(([event, filters]) =>
      examineTrigger(event, asList(filters?.types), gate, relays),
    ),
    relays.length > 0 &&
      !hasType(gate, "workflow_run", "completed") &&
      problem(`${gate.path} does not run when other workflows complete.`, "Add `completed` to `workflow_run.types`."),
    ...gate.jobs.flatMap((job) => examineJob(job, gate, recommended)),
    ...workflows
      .filter((other) => other !== gate && actionOf(other))
      .map(({ path }) => warning(`${path} runs Rungate too, so the two may race.`, "Keep one of them.")),
  ];
  return orOk(faults, `${gate.path} has the triggers and permissions that Rungate needs.`);
}

function examineTrigger(event: string, types: string[], gate: Workflow, relays: Workflow[]): Diagnosis | undefined {
  const relayed = event.startsWith("pull_request");
  const events = event === "pull_request" ? [event, "pull_request_target"] : [event];
  const listeners = [gate, ...(relayed ? relays : [])].flatMap((workflow) =>
    events.filter((name) => workflow.on[name]).map((name) => ({ workflow, name })),
  );
  if (listeners.length === 0) {
    if (event === "merge_group") {
      return warning("Rungate does not run on `merge_group`, so a merge queue would stall.", `Add it to ${gate.path}.`);
    }
    const fix = relayed
      ? `Add it to the relay workflow (\`rungate init\` writes one), and name the relay under \`workflow_run\` in ${gate.path}.`
      : `Add it to \`on\` in ${gate.path}.`;
    return problem(`Rungate does not run on \`${event}\`.`, fix);
  }

  const filterOf = ({ workflow, name }: (typeof listeners)[number]) =>
    ["paths", "paths-ignore"].find((key) => workflow.on[name]?.[key]);
  const unfiltered = listeners.filter((listener) => !filterOf(listener));
  const likeliest = listeners.find(({ workflow }) => /rungate/i.test(workflow.path)) ?? listeners[0];
  const path = likeliest?.workflow.path;
  if (likeliest && unfiltered.length === 0) {
    return problem(
      `${path} skips some pull requests, which then get no verdict.`,
      `Remove \`${filterOf(likeliest)}\`.`,
    );
  }
  const missing = types.filter((type) => !unfiltered.some(({ workflow, name }) => hasType(workflow, name, type)));
  if (missing.length === 0) return undefined;
  // Only these two cannot leave a stale pass or a missing verdict.
  const harmless = missing.every((type) => ["closed", "converted_to_draft"].includes(type));
  return (harmless ? warning : problem)(
    `Rungate misses these \`${event}\` events: ${missing.join(", ")}.`,
    `Set \`types: [${types.join(", ")}]\` in ${path}.`,
  );
}

function hasType({ on }: Workflow, event: string, type: string): boolean {
  const written = asList(on[event]?.types);
  if (written.length > 0) return written.includes(type);
  return !["pull_request", "pull_request_target"].includes(event) || DEFAULT_PULL_REQUEST_TYPES.includes(type);
}

function examineJob(job: Job, { path }: Workflow, recommended: Workflow): (Diagnosis | false)[] {
  if (!job.rungate) return [];
  const model = recommended.jobs.find(({ rungate }) => rungate?.mode === job.rungate?.mode);
  const lacking = Object.entries(mappingOf(model?.permissions))
    .filter(([scope, level]) => LEVELS.indexOf(granted(job.permissions, scope)) < LEVELS.indexOf(String(level)))
    .map(([scope, level]) => `\`${scope}: ${level}\``);
  const place = `The job \`${job.id}\` in ${path}`;
  const races = !job.concurrency || mappingOf(job.concurrency)["cancel-in-progress"] === true;
  return [
    lacking.length > 0 && problem(`${place} lacks ${lacking.join(", ")}.`, "Add that to its `permissions`."),
    job.rungate.mode === "gate" &&
      races &&
      warning(
        `${place} can run twice at once, or be cancelled half way.`,
        "Give it a `concurrency` group for each pull request, without `cancel-in-progress`.",
      ),
  ];
}

function granted(permissions: unknown, scope: string): string {
  return isMapping(permissions) ? String(permissions[scope]) : String(permissions).replace(/-all$/, "");
}
