import { jsonReply, type Reply } from "./rest/router.ts";
import type { LoggedRequest } from "./traffic.ts";

/** GitHub's secondary limits. They run on the machine's clock, because clients wait them out in real time. */
export const defaultSecondaryLimits = {
  minuteMs: 60_000,
  concurrent: 100,
  restPointsAMinute: 900,
  graphqlPointsAMinute: 2000,
  creationsAMinute: 80,
  creationsAnHour: 500,
};
export type SecondaryLimits = typeof defaultSecondaryLimits;

const HOUR_MS = 3600_000;

function quotaHeaders(limit: number, used: number, resetMs: number, isGraphql: boolean) {
  return {
    "x-ratelimit-limit": String(limit),
    "x-ratelimit-used": String(used),
    "x-ratelimit-remaining": String(Math.max(limit - used, 0)),
    "x-ratelimit-reset": String(Math.ceil(resetMs / 1000)),
    "x-ratelimit-resource": isGraphql ? "graphql" : "core",
  };
}

export function primaryLimitReply(seconds: number, as: "graphql" | 403 | 429): Reply {
  const message = "API rate limit exceeded for installation.";
  const headers = {
    ...quotaHeaders(5000, 5000, Date.now() + seconds * 1000, as === "graphql"),
    date: new Date().toUTCString(),
  };
  return as === "graphql"
    ? jsonReply(200, { errors: [{ type: "RATE_LIMITED", message }] }, headers)
    : jsonReply(as, { message }, headers);
}

export function secondaryLimitReply(seconds: number, status = 403): Reply {
  const message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";
  return jsonReply(status, { message }, { "retry-after": String(Math.ceil(seconds)) });
}

/** Counts each installation's requests, and refuses them where a limit is switched on. */
export function createRateLimits(enforced: { primary?: boolean; secondary?: SecondaryLimits }) {
  const quotas = new Map<string, { used: number; resetMs: number }>();
  const recent = new Map<string, LoggedRequest[]>();

  function secondaryWait(holder: string, request: LoggedRequest, limits: SecondaryLimits): number | undefined {
    const hour = (recent.get(holder) ?? []).filter(({ start }) => request.start - start < limits.minuteMs * 60);
    const all = [...hour, request];
    const minute = all.filter(({ start }) => request.start - start < limits.minuteMs);
    const points = minute
      .filter(({ route }) => route === request.route)
      .reduce((sum, one) => sum + (one.isWrite ? 5 : 1), 0);
    const creates = (one: LoggedRequest) => one.isWrite && !one.mintsToken;
    const isOver =
      all.filter(({ end }) => end === undefined).length > limits.concurrent ||
      points > (request.route === "POST /graphql" ? limits.graphqlPointsAMinute : limits.restPointsAMinute) ||
      (creates(request) && minute.filter(creates).length > limits.creationsAMinute) ||
      (creates(request) && all.filter(creates).length > limits.creationsAnHour);
    recent.set(holder, isOver ? hour : all);
    return isOver ? limits.minuteMs / 1000 : undefined;
  }

  return function meter(request: LoggedRequest): { headers: Record<string, string>; refusal?: Reply } {
    const { kind, organization, repositories, actor } = request.caller ?? {};
    const holder = `${kind} ${kind === "workflow" ? repositories?.[0]?.id : (organization?.installationId ?? actor?.id)}`;
    const isGraphql = request.route === "POST /graphql";
    const known = quotas.get(`${holder} ${isGraphql}`);
    const quota = known && known.resetMs > Date.now() ? known : { used: 0, resetMs: Date.now() + HOUR_MS };
    quotas.set(`${holder} ${isGraphql}`, quota);
    quota.used += 1;
    const limit = kind === "workflow" ? 1000 : 5000;
    const headers = quotaHeaders(
      limit,
      enforced.primary ? quota.used : Math.min(quota.used, limit / 2),
      quota.resetMs,
      isGraphql,
    );
    if (enforced.primary && quota.used > limit) {
      return { headers, refusal: primaryLimitReply((quota.resetMs - Date.now()) / 1000, isGraphql ? "graphql" : 403) };
    }
    const wait = enforced.secondary && secondaryWait(holder, request, enforced.secondary);
    return { headers, refusal: wait ? secondaryLimitReply(wait) : undefined };
  };
}
