import { parse } from "yaml";
import { defaultTip } from "../../github/lookup.ts";
import type { Json, Repository, WebhookEvent } from "../../github/model.ts";
import { readProjectYaml } from "../../project.ts";

export interface Workflow {
  name: string;
  path: string;
  on: string | string[] | Json;
  env?: Json;
  permissions?: Json | string;
  concurrency?: Json | string;
  jobs: Record<string, Json>;
}

/** Paths from the project's root, or the `.github/workflows` of the repository's default branch. */
export type WorkflowSource = string[] | "repository";

export const RECOMMENDED_WORKFLOWS = ["pipelines/workflows/rungate.yml", "pipelines/workflows/rungate-relay.yml"];
export const DIRECT_WORKFLOW = ["pipelines/workflows/rungate-direct.yml"];

const FOLDER = ".github/workflows";
const PULL_REQUEST_TYPES = ["opened", "synchronize", "reopened"];
const DEFAULT_TYPES: Json = { pull_request: PULL_REQUEST_TYPES, merge_group: ["checks_requested"] };

export function workflowLoader(source: WorkflowSource): (repository: Repository) => Promise<Workflow[]> {
  if (source === "repository") return readFromRepository;
  const workflows = source.map((path) => named(readProjectYaml(path), path.split("/").at(-1) ?? path));
  return async () => workflows;
}

async function readFromRepository(repository: Repository): Promise<Workflow[]> {
  const { git } = repository;
  const folder = await git.entryAt((await git.commit(defaultTip(repository))).tree, FOLDER);
  const files = folder ? [...(await git.tree(folder.oid)).values()].filter(({ name }) => /\.ya?ml$/.test(name)) : [];
  return Promise.all(files.map(async ({ name, oid }) => named(parse((await git.blob(oid)).toString()), name)));
}

function named(workflow: Workflow, file: string): Workflow {
  const path = `${FOLDER}/${file}`;
  return { ...workflow, path, name: workflow.name ?? path };
}

export function isTriggered({ on, path }: Workflow, { name, payload }: WebhookEvent): boolean {
  const triggers =
    typeof on === "string" || Array.isArray(on) ? Object.fromEntries([on].flat().map((one) => [one, null])) : on;
  if (!(name in triggers)) return false;
  const { types = DEFAULT_TYPES[name], workflows, ...filters } = triggers[name] ?? {};
  const [unknown] = Object.keys(filters);
  if (unknown) throw new Error(`The runner does not implement the \`${unknown}\` filter in ${path}`);
  if (types && ![types].flat().includes(payload.action)) return false;
  return name !== "workflow_run" || [workflows].flat().includes(payload.workflow_run.name);
}

/** These run on the PR's merge commit, with a read-only token for forks and Dependabot. */
export function isDirectEvent({ name }: WebhookEvent): boolean {
  return ["pull_request", "pull_request_review", "pull_request_review_comment"].includes(name);
}
