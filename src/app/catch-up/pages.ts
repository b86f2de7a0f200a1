import type { Octokit } from "../clients.ts";

/** Octokit's own paging would not go through the job's client. */
export async function* pagesOf<Page>(octokit: Octokit, path: string, query: object = {}): AsyncGenerator<Page> {
  let position: object | undefined = {};
  while (position) {
    const { data, headers } = await octokit.request(`GET ${path}`, { per_page: 100, ...query, ...position });
    yield data;
    const next: string | undefined = /<([^<>]+)>;\s*rel="next"/.exec(headers.link ?? "")?.[1];
    position = next === undefined ? undefined : Object.fromEntries(new URL(next).searchParams);
  }
}
