import type { Need } from "../auth.ts";
import type { Deliveries } from "../deliveries.ts";
import type { Caller, Json, Repository, World } from "../model.ts";

export interface Call {
  world: World;
  deliveries: Deliveries;
  caller: Caller;
  /** Set on routes under /repos. */
  repository: Repository;
  params: Json;
  url: URL;
  query: Record<string, string | undefined>;
  body: Json;
  accept: string;
  /** Headers for the reply. */
  headers: Record<string, string>;
}

export interface Route {
  /** `app` is the App's JWT; `token` is any token, with the rest left to the handler. */
  needs: Need | "app" | "token";
  status?: number;
  /** Whether the reply depends on nothing but the URL, and can be remembered. */
  isPinned?(call: Call): boolean;
  /** Returns JSON, or a Buffer for a raw media type. */
  handle(call: Call): unknown;
}

/** Keyed by method and path, as GitHub's OpenAPI description spells them. */
export type Routes = Record<string, Route>;

function pageSize({ query }: Call): number {
  return Math.min(Math.max(Number(query.per_page) || 30, 1), 100);
}

function link({ url }: Call, name: string, value: string | number, rel: string): string {
  const target = new URL(url);
  target.searchParams.set(name, String(value));
  return `<${target}>; rel="${rel}"`;
}

/** Sets the Link header and returns the bounds of the page that was asked for. */
export function pageBounds(call: Call, total: number): [start: number, end: number] {
  const size = pageSize(call);
  const page = Math.max(Number(call.query.page) || 1, 1);
  const last = Math.ceil(total / size);
  const links = [
    ...(page < last ? [link(call, "page", page + 1, "next"), link(call, "page", last, "last")] : []),
    ...(page > 1 ? [link(call, "page", page - 1, "prev"), link(call, "page", 1, "first")] : []),
  ];
  if (links.length > 0) call.headers.link = links.join(", ");
  return [(page - 1) * size, Math.min(page * size, total)];
}

export function page<T>(call: Call, items: T[]): T[] {
  return items.slice(...pageBounds(call, items.length));
}

export function cursorPage<T extends { id: number | bigint }>(call: Call, items: T[], parameter: string): T[] {
  const start = items.findIndex(({ id }) => `v1_${id}` === call.query[parameter]) + 1;
  const shown = items.slice(start, start + pageSize(call));
  if (start + shown.length < items.length) call.headers.link = link(call, parameter, `v1_${shown.at(-1)?.id}`, "next");
  return shown;
}
