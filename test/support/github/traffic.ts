import type { Caller, Json } from "./model.ts";

export interface LoggedRequest {
  method: string;
  /** Such as `GET /repos/{owner}/{repo}/pulls`, or `POST /graphql`. */
  route: string;
  /** The path and query as sent. */
  url: string;
  body: Json;
  caller?: Caller;
  isWrite: boolean;
  mintsToken: boolean;
  /** 0 until answered, and for a reset or a hang. */
  status: number;
  fault?: FaultKind;
  /** By `performance.now()`. */
  start: number;
  end?: number;
  /** The stand-in's own time on this request, which passes inside the added latency. */
  workMs: number;
  /** The part of that time that the latency could not hide. */
  overrunMs: number;
}

export const FAULT_KINDS = [
  "500",
  "403",
  "rate-limit",
  "secondary-rate-limit",
  "graphql-rate-limit",
  "reset",
  "hang",
  "partial",
  "502-after-write",
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

export interface Selection {
  /** A part of the route, a pattern for the route, or a test. By default, everything but token minting. */
  match?: string | RegExp | ((request: LoggedRequest) => boolean);
  /** Which matching request from now on is the first to be hit, counting from 1. */
  nth?: number;
  /** How many matching requests are hit: 1 unless told, `Infinity` until cleared. */
  times?: number;
}

export interface Fault extends Selection {
  /** On REST, `graphql-rate-limit` acts as `rate-limit` and `partial` as `500`. */
  kind: FaultKind;
  /** How long a rate limit says to wait. */
  seconds?: number;
  /** The status of a rate limit. */
  status?: 403 | 429;
  /** For `partial`: the name or alias of the field that fails. By default, the last object under the root. */
  field?: string;
}

export interface Trap {
  hits: number;
  clear(): void;
}
export type Traffic = ReturnType<typeof createTraffic>;

/** The request log, and the controls that act on requests as they arrive. */
export function createTraffic() {
  const requests: LoggedRequest[] = [];
  const traps = new Set<(request: LoggedRequest) => Promise<Fault | undefined>>();

  function setTrap(selection: Selection, spring: (request: LoggedRequest) => Promise<Fault | undefined>): Trap {
    const { nth = 1, times = 1 } = selection;
    let seen = 0;
    const trap = { hits: 0, clear: () => void traps.delete(inspect) };
    async function inspect(request: LoggedRequest) {
      if (!matches(selection, request) || ++seen < nth || trap.hits >= times) return undefined;
      trap.hits += 1;
      return spring(request);
    }
    traps.add(inspect);
    return trap;
  }

  return {
    requests,
    fail: (fault: Fault) => setTrap(fault, async () => fault),
    /** Runs `act` to its end before the selected request is read, as when someone pushes in mid-read. */
    before: (selection: Selection, act: (request: LoggedRequest) => unknown) =>
      setTrap(selection, async (request) => void (await act(request))),
    async admit(request: LoggedRequest): Promise<Fault | undefined> {
      requests.push(request);
      return (await Promise.all([...traps].map((inspect) => inspect(request)))).find(Boolean);
    },
  };
}

function matches({ match }: Selection, request: LoggedRequest): boolean {
  if (match === undefined) return !request.mintsToken;
  if (typeof match === "function") return match(request);
  return typeof match === "string" ? request.route.includes(match) : match.test(request.route);
}
