import { createHash, type KeyObject } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, notFound } from "./api-error.ts";
import { authenticate } from "./auth.ts";
import type { Deliveries } from "./deliveries.ts";
import { answerGraphql } from "./graphql/execute.ts";
import type { Caller, Json, World } from "./model.ts";
import { requestFaults, responseFaults } from "./openapi.ts";
import { type createRateLimits, primaryLimitReply, secondaryLimitReply } from "./rate-limits.ts";
import { MINT_ROUTE } from "./rest/app.ts";
import { answerRest, jsonReply, matchRoute, type Reply } from "./rest/router.ts";
import type { Fault, LoggedRequest, Traffic } from "./traffic.ts";

const GRAPHQL_ROUTE = "POST /graphql";

export interface Settings {
  /** Checks traffic against GitHub's OpenAPI descriptions: all of it, or only what clients send. */
  validate: boolean | "requests";
  /** No answer leaves sooner than this after its request came. */
  latencyMs: number;
}

interface Service {
  world: World;
  settings: Settings;
  traffic: Traffic;
  deliveries: Deliveries;
  publicKey(): KeyObject;
  meter: ReturnType<typeof createRateLimits>;
}

export async function serve(service: Service, incoming: IncomingMessage, outgoing: ServerResponse) {
  const { world, settings, traffic } = service;
  const start = performance.now();
  const method = incoming.method ?? "GET";
  const url = new URL(`${world.url}${incoming.url}`);
  const path = url.pathname.replace(/^\/api\/v3(?=\/)/, "");
  const isGraphql = method === "POST" && /^(\/api)?\/graphql$/.test(url.pathname);
  const match = isGraphql ? undefined : matchRoute(method, path);
  const body = parseBody(await text(incoming).catch(() => ""));
  const caller = identify(service, incoming.headers.authorization);
  const request: LoggedRequest = {
    method,
    route: isGraphql ? GRAPHQL_ROUTE : (match?.name ?? `${method} ${path}`),
    url: incoming.url ?? "",
    body: body ?? {},
    caller: caller instanceof ApiError ? undefined : caller,
    isWrite: isGraphql ? /^\s*mutation\b/.test(body?.query) : method !== "GET",
    mintsToken: match?.name === MINT_ROUTE,
    status: 0,
    start,
    workMs: 0,
    overrunMs: 0,
  };
  outgoing.on("close", () => {
    request.end ??= performance.now();
  });

  const fault = await traffic.admit(request);
  request.fault = fault?.kind;
  if (fault?.kind === "hang") return;
  if (fault?.kind === "reset") return void incoming.socket.resetAndDestroy();

  async function answer(): Promise<Reply> {
    if (caller instanceof ApiError) throw caller;
    if (!body) throw new ApiError(400, "Problems parsing JSON");
    if (isGraphql) {
      if (caller.kind === "app") throw new ApiError(401, "Bad credentials");
      return jsonReply(200, await answerGraphql(world, caller, body, fault?.kind === "partial" ? fault : undefined));
    }
    if (!match) {
      world.problems.push(`The stand-in does not implement ${request.route}`);
      notFound();
    }
    const query = Object.fromEntries(url.searchParams);
    const faults = settings.validate ? requestFaults(match.name, query, body) : [];
    world.problems.push(...faults.map((one) => `Invalid request to ${match.name}: ${one}`));
    if (faults.length > 0) throw new ApiError(422, `Invalid request.\n\n${faults.join("\n")}`);
    const { deliveries } = service;
    const accept = incoming.headers.accept ?? "";
    const reply = await answerRest(match.route, {
      world,
      deliveries,
      caller,
      params: match.params,
      url,
      query,
      body,
      accept,
    });
    if (settings.validate === true && typeof reply.body === "string") {
      const wrong = responseFaults(match.name, reply.status, JSON.parse(reply.body || "null"));
      world.problems.push(...wrong.map((one) => `Invalid response from ${match.name}: ${one}`));
    }
    const isChangeable = method === "GET" && !match.route.isPinned;
    return isChangeable ? withEtag(reply, incoming.headers["if-none-match"]) : reply;
  }

  const { headers, refusal } = service.meter(request);
  let reply =
    refusal ?? (fault && faultReply(fault, isGraphql)) ?? (await answer().catch((error) => errorReply(world, error)));
  if (fault?.kind === "502-after-write") reply = jsonReply(502, { message: "Server Error" });

  request.workMs = performance.now() - start;
  request.overrunMs = Math.max(request.workMs - settings.latencyMs, 0);
  if (request.workMs < settings.latencyMs) await sleep(settings.latencyMs - request.workMs);
  request.status = reply.status;
  request.end = performance.now();
  outgoing.writeHead(reply.status, { date: new Date(world.clock.now()).toUTCString(), ...headers, ...reply.headers });
  outgoing.end(reply.body);
}

function withEtag(reply: Reply, known: string | undefined): Reply {
  const etag = `W/"${createHash("sha1").update(reply.body).digest("hex")}"`;
  return etag === known
    ? { status: 304, headers: { etag }, body: "" }
    : { ...reply, headers: { ...reply.headers, etag } };
}

function parseBody(raw: string): Json | undefined {
  try {
    return JSON.parse(raw || "{}") ?? {};
  } catch {
    return undefined;
  }
}

function identify({ world, publicKey }: Service, header: string | undefined): Caller | ApiError {
  try {
    return authenticate(world, publicKey, header);
  } catch (error) {
    return error instanceof ApiError ? error : new ApiError(401, "Bad credentials");
  }
}

/** The reply that takes the place of handling the request, for the faults that have one. */
function faultReply({ kind, seconds = 1, status = 403 }: Fault, isGraphql: boolean): Reply | undefined {
  if (kind === "500" || (kind === "partial" && !isGraphql)) return jsonReply(500, { message: "Server Error" });
  if (kind === "403") return jsonReply(403, { message: "Resource not accessible by integration" });
  if (kind === "secondary-rate-limit") return secondaryLimitReply(seconds, status);
  if (kind === "graphql-rate-limit" && isGraphql) return primaryLimitReply(seconds, "graphql");
  return kind === "rate-limit" || kind === "graphql-rate-limit" ? primaryLimitReply(seconds, status) : undefined;
}

function errorReply(world: World, error: Error): Reply {
  if (error instanceof ApiError) {
    return jsonReply(
      error.status,
      { message: error.message, ...error.details, status: String(error.status) },
      error.headers,
    );
  }
  world.problems.push(`The stand-in failed: ${error.stack}`);
  return jsonReply(500, { message: error.message });
}
