import { ApiError, notFound } from "../api-error.ts";
import { canSee, demand } from "../auth.ts";
import type { Repository } from "../model.ts";
import { appRoutes } from "./app.ts";
import { branchRoutes } from "./branches.ts";
import { checkRoutes } from "./checks.ts";
import { commentRoutes } from "./comments.ts";
import { contentRoutes } from "./contents.ts";
import { gitRoutes } from "./git.ts";
import { peopleRoutes } from "./people.ts";
import { pullRoutes } from "./pulls.ts";
import type { Call, Route, Routes } from "./route.ts";

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Buffer;
}

export const routes: Routes = {
  ...appRoutes,
  ...peopleRoutes,
  ...commentRoutes,
  ...pullRoutes,
  ...checkRoutes,
  ...branchRoutes,
  ...gitRoutes,
  ...contentRoutes,
};

const MAY_HOLD_SLASHES = ["path", "basehead", "branch", "ref", "tree_sha"];

const matchers = Object.entries(routes).map(([name, route]) => {
  const source = name.replace(
    /\{(\w+)\}/g,
    (_, key) => `(?<${key}>${MAY_HOLD_SLASHES.includes(key) ? ".*" : "[^/]+"})`,
  );
  return { name, route, pattern: new RegExp(`^${source}$`) };
});

export function matchRoute(method: string, path: string) {
  for (const { name, route, pattern } of matchers) {
    const match = pattern.exec(`${method} ${path}`);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([key, value]) => [key, decodeURIComponent(value)]);
    return { name, route, params: Object.fromEntries(params) as Record<string, string> };
  }
  return undefined;
}

export function jsonReply(status: number, value: unknown, headers: Record<string, string> = {}): Reply {
  return {
    status,
    headers: { "content-type": "application/json; charset=utf-8", ...headers },
    body: JSON.stringify(value),
  };
}

export async function answerRest(route: Route, request: Omit<Call, "repository" | "headers">): Promise<Reply> {
  const { world, caller, params } = request;
  if ((route.needs === "app") !== (caller.kind === "app")) {
    throw new ApiError(401, route.needs === "app" ? "A JSON web token could not be decoded" : "Bad credentials");
  }
  const repository = world.repositories.get(`${params.owner}/${params.repo}`.toLowerCase()) as Repository;
  if (params.repo && !(repository && canSee(caller, repository))) notFound();
  if (route.needs !== "app" && route.needs !== "token") demand(caller, route.needs, repository);

  const call: Call = { ...request, repository, headers: {} };
  const answer = async () => toReply(route.status ?? 200, await route.handle(call), call.headers);
  if (!route.isPinned?.(call)) return answer();
  return repository.git.remember(`${call.url.href} ${JSON.stringify(world.limits)}`, answer);
}

function toReply(status: number, value: unknown, headers: Record<string, string>): Reply {
  if (status === 204) return { status, headers, body: "" };
  if (Buffer.isBuffer(value)) {
    return {
      status,
      headers: { "content-type": "application/vnd.github.raw; charset=utf-8", ...headers },
      body: value,
    };
  }
  if (![value].flat().some((item) => typeof (item as { id?: unknown })?.id === "bigint"))
    return jsonReply(status, value, headers);
  // JSON.stringify cannot write a 64-bit id.
  const text = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? `bigint:${item}` : item));
  return { ...jsonReply(status, null, headers), body: text.replace(/"id":"bigint:(\d+)"/g, '"id":$1') };
}
