import { createHash } from "node:crypto";
import { branchAt, combinedState, latestCheckRuns, pullsAtHead } from "../lookup.ts";
import type { App, CheckRun, Repository, Status } from "../model.ts";
import { appShape, LONG_AGO, nodeId, nullableUserShape } from "./accounts.ts";
import { minimalPullShape } from "./pulls.ts";
import { apiUrl, webUrl } from "./repository.ts";

/** An app has one suite on a commit. */
export function suiteIdOf(repository: Repository, app: App, sha: string): number {
  return createHash("sha1").update(`${repository.id} ${app.id} ${sha}`).digest().readUInt32BE() >>> 1;
}

export function checkSuiteShape(repository: Repository, app: App, sha: string) {
  const id = suiteIdOf(repository, app, sha);
  const url = `${apiUrl(repository)}/check-suites/${id}`;
  const runs = latestCheckRuns(repository, sha).filter((run) => run.app === app);
  const isCompleted = runs.length > 0 && runs.every((run) => run.conclusion);
  return {
    id,
    node_id: nodeId("CS", id),
    url,
    head_sha: sha,
    head_branch: branchAt(repository, sha),
    status: isCompleted ? "completed" : "queued",
    conclusion: isCompleted ? combinedState(runs.map((run) => run.conclusion ?? "")) : null,
    before: null,
    after: sha,
    pull_requests: pullsAtHead(repository, sha).map(minimalPullShape),
    // The webhook schemas list an app's events by an enumeration that lags behind GitHub.
    app: { ...appShape(repository.world, app), events: [] },
    created_at: LONG_AGO,
    updated_at: repository.world.clock.now(),
    latest_check_runs_count: runs.length,
    check_runs_url: `${url}/check-runs`,
  };
}

export function checkRunShape(run: CheckRun) {
  const { repository, id } = run;
  const url = `${apiUrl(repository)}/check-runs/${id}`;
  const html_url = `${webUrl(repository)}/runs/${id}`;
  const check_suite = checkSuiteShape(repository, run.app, run.head);
  return {
    id,
    node_id: nodeId("CR", id),
    name: run.name,
    head_sha: run.head,
    external_id: run.externalId,
    url,
    html_url,
    details_url: run.detailsUrl ?? html_url,
    status: run.status,
    conclusion: run.conclusion,
    started_at: run.startedAt,
    completed_at: run.completedAt,
    output: { ...run.output, annotations_count: run.annotations.length, annotations_url: `${url}/annotations` },
    check_suite,
    app: appShape(repository.world, run.app),
    pull_requests: check_suite.pull_requests,
  };
}

export function statusShape(repository: Repository, status: Status) {
  return {
    id: status.id,
    node_id: nodeId("SC", status.id),
    url: `${apiUrl(repository)}/statuses/${status.sha}`,
    context: status.context,
    state: status.state,
    description: status.description,
    target_url: status.targetUrl,
    avatar_url: null,
    created_at: status.at,
    updated_at: status.at,
    creator: nullableUserShape(repository.world, status.creator),
  };
}
