import type { Octokit } from "@octokit/rest";

/** One repository, through whichever client the App, the Action or the command has. */
export interface Api {
  readonly octokit: Pick<Octokit, "request" | "graphql">;
  readonly owner: string;
  readonly repo: string;
}

export interface Page<T> {
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
  readonly nodes: readonly T[];
}

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** Reads fields of the repository. Octokit throws if the answer has errors, so partial data never gets through. */
export async function queryRepository<T>(api: Api, fields: string, { beside = "", fragments = "" } = {}) {
  const { repository, ...rest } = await api.octokit.graphql<{ repository: T | null; viewer?: { login: string } }>(
    `query($owner: String!, $repo: String!) { ${beside} repository(owner: $owner, name: $repo) { ${fields} } } ${fragments}`,
    { owner: api.owner, repo: api.repo },
  );
  if (!repository) throw new Error("GitHub answered without the repository.");
  return { ...rest, repository };
}

/** A GraphQL string. */
export function literal(text: string): string {
  return JSON.stringify(text);
}

/** Every node of a connection whose first page is in hand. `next` is given the `after` argument. */
export async function allNodes<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>): Promise<T[]> {
  const nodes = [...first.nodes];
  for (let { pageInfo } = first; pageInfo.hasNextPage; ) {
    const page = await next(`, after: ${literal(pageInfo.endCursor ?? "")}`);
    nodes.push(...page.nodes);
    pageInfo = page.pageInfo;
  }
  return nodes;
}

export function statusOf(error: unknown): number | undefined {
  return (error as { status?: number } | undefined)?.status;
}

/** The token lacks the permission. A rate limit is a 403 too, but says so. */
export function isDenied(error: unknown): boolean {
  return statusOf(error) === 403 && /not accessible/i.test((error as Error).message);
}

/** Undefined if the token cannot see the thing. */
export async function ifVisible<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statusOf(error) === 404 || isDenied(error)) return undefined;
    throw error;
  }
}
