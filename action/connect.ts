import http from "node:http";
import { Octokit } from "@octokit/core";
import type { Api } from "../src/github/api.ts";

const REQUEST_SECONDS = 60;

/** The workflow's repository. `@actions/github` would add a second `fetch` to the bundle and to every start. */
export function connect(token: string): Api {
  const [owner, repo] = process.env.GITHUB_REPOSITORY?.split("/") ?? [];
  if (!owner || !repo) throw new Error("GITHUB_REPOSITORY must be set, as it is in a workflow.");
  // Self-hosted runners may be behind a proxy. Before Node 24.14, the step needs NODE_USE_ENV_PROXY=1.
  if (process.env.https_proxy ?? process.env.HTTPS_PROXY) {
    (http as { setGlobalProxyFromEnv?: () => void }).setGlobalProxyFromEnv?.();
  }
  const baseUrl = process.env.GITHUB_API_URL || "https://api.github.com";
  return { octokit: new Octokit({ auth: token, baseUrl, request: { fetch: fetchWhole } }), owner, repo };
}

/** Octokit takes a body that breaks off for an empty one, in which a maintainer would have no permission. */
async function fetchWhole(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) });
  await response.clone().arrayBuffer();
  return response;
}
