import { ApiError, notFound } from "../api-error.ts";
import { combinedState, latestCheckRuns, latestStatuses, resolveCommit } from "../lookup.ts";
import type { App, CheckRun } from "../model.ts";
import { checkRunShape, statusShape } from "../shapes/checks.ts";
import { apiUrl, repositoryShape, webUrl } from "../shapes/repository.ts";
import { createCheckRun, postStatus, updateCheckRun } from "../world/checks.ts";
import { saidBy } from "./comments.ts";
import { type Call, page, type Routes } from "./route.ts";

const RUN = "/repos/{owner}/{repo}/check-runs/{check_run_id}";
const COMMIT = "/repos/{owner}/{repo}/commits/{ref}";

export const checkRoutes: Routes = {
  "POST /repos/{owner}/{repo}/check-runs": {
    needs: "checks:write",
    status: 201,
    handle: async (call) =>
      checkRunShape(await createCheckRun(call.repository, call.caller.app as App, call.body, saidBy(call))),
  },

  [`GET ${RUN}`]: { needs: "checks:read", handle: (call) => checkRunShape(findRun(call)) },

  [`PATCH ${RUN}`]: {
    needs: "checks:write",
    async handle(call) {
      const run = findRun(call);
      if (run.app !== call.caller.app) throw new ApiError(403, "Invalid app_id: the check run belongs to another app");
      if (call.caller.kind === "workflow" && (call.body.status || call.body.conclusion)) {
        throw new ApiError(403, "Check run status and conclusions can only be updated internally by GitHub Actions.");
      }
      await updateCheckRun(run, call.body, saidBy(call));
      return checkRunShape(run);
    },
  },

  [`GET ${RUN}/annotations`]: {
    needs: "checks:read",
    handle(call) {
      const { annotations, head } = findRun(call);
      const blanks = { start_column: null, end_column: null, title: null, raw_details: null };
      const blob_href = `${webUrl(call.repository)}/blob/${head}`;
      return page(call, annotations).map((note) => ({ ...blanks, ...note, blob_href }));
    },
  },

  [`GET ${COMMIT}/check-runs`]: {
    needs: "checks:read",
    async handle(call) {
      const sha = await findCommit(call);
      const { filter, check_name, app_id, status } = call.query;
      const runs = (
        filter === "all" ? (call.repository.checkRuns.get(sha) ?? []) : latestCheckRuns(call.repository, sha)
      )
        .filter((run) => (!check_name || run.name === check_name) && (!status || run.status === status))
        .filter((run) => !app_id || run.app.id === Number(app_id))
        .sort((a, b) => b.id - a.id);
      return { total_count: runs.length, check_runs: page(call, runs).map(checkRunShape) };
    },
  },

  "POST /repos/{owner}/{repo}/statuses/{sha}": {
    needs: "statuses:write",
    status: 201,
    async handle(call) {
      const { state, context, description, target_url: targetUrl } = call.body;
      const options = { ...saidBy(call), state, context, description, targetUrl };
      return statusShape(call.repository, await postStatus(call.repository, call.params.sha, options));
    },
  },

  [`GET ${COMMIT}/statuses`]: {
    needs: "statuses:read",
    async handle(call) {
      const statuses = call.repository.statuses.get(await findCommit(call)) ?? [];
      return page(call, statuses.toReversed()).map((status) => statusShape(call.repository, status));
    },
  },

  [`GET ${COMMIT}/status`]: {
    needs: "statuses:read",
    async handle(call) {
      const { repository } = call;
      const sha = await findCommit(call);
      const statuses = latestStatuses(repository, sha);
      return {
        sha,
        state: combinedState(statuses.map(({ state }) => state)),
        total_count: statuses.length,
        statuses: page(call, statuses).map((status) => ({ ...statusShape(repository, status), creator: undefined })),
        repository: repositoryShape(repository),
        commit_url: `${apiUrl(repository)}/commits/${sha}`,
        url: `${apiUrl(repository)}/commits/${sha}/status`,
      };
    },
  },
};

function findRun({ repository, params }: Call): CheckRun {
  return [...repository.checkRuns.values()].flat().find(({ id }) => id === Number(params.check_run_id)) ?? notFound();
}

async function findCommit({ repository, params }: Call): Promise<string> {
  return (await resolveCommit(repository, params.ref)) ?? notFound(`No commit found for SHA: ${params.ref}`);
}
