import { context, getOctokit } from "@actions/github";
import { defaults } from "@actions/github/lib/utils";
import type { Api } from "../src/github/api.ts";

const REQUEST_SECONDS = 60;

/** The workflow's repository. */
export function connect(token: string): Api {
  return { octokit: getOctokit(token, { request: { fetch: fetchWhole } }), ...context.repo };
}

/** Octokit takes a body that breaks off for an empty one, in which a maintainer would have no permission. */
async function fetchWhole(url: string, init: RequestInit): Promise<Response> {
  // The toolkit's own `fetch` goes through the runner's proxy, if it has one.
  const send: typeof fetch = defaults.request?.fetch;
  const response = await send(url, { ...init, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) });
  await response.clone().arrayBuffer();
  return response;
}
