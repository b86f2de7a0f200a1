import * as core from "@actions/core";
import { context, getOctokit } from "@actions/github";
import type { Api } from "../src/github/api.ts";
import { routeEvent } from "../src/github/events.ts";
import type { Request, Result } from "../src/github/gate.ts";
import { forTerminal } from "../src/report/escape.ts";
import { readInputs } from "./inputs.ts";
import { untilClear } from "./retry.ts";
import { findPullRequests } from "./route.ts";

const REQUEST_SECONDS = 60;
const CACHE_BYTES = 16 * 1024 * 1024;

export async function run(): Promise<void> {
  try {
    const { token, mode, number, keys } = readInputs();
    const octokit = getOctokit(token);
    octokit.hook.before("request", (options) => {
      options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) };
    });
    const api: Api = { octokit, ...context.repo };
    const route = routeEvent(context.eventName, context.payload);

    const found = number ? { numbers: [number] } : await untilClear(() => findPullRequests(api, route));
    if (!found.numbers) throw found.fault;
    core.setOutput("pull-requests", found.numbers);
    if (found.numbers.length === 0) core.info("This event calls for no evaluation.");
    if (mode === "route" || found.numbers.length === 0) return;

    // The engine loads only now, since most events never need it.
    const { gatePullRequest, createCache, announce } = await import("./engine.ts");
    const cache = createCache(CACHE_BYTES);
    const force = Number(process.env.GITHUB_RUN_ATTEMPT) > 1;
    const results: Result[] = [];
    for (const each of found.numbers) {
      const hints = route?.kind === "pull" && route.number === each ? route : {};
      const request: Request = { ...hints, number: each, surface: "action", keys, cache, force };
      results.push(await untilClear(() => gatePullRequest(api, request)));
    }
    await announce(results);
  } catch (error) {
    core.setFailed(forTerminal((error as Error).message));
  }
}
