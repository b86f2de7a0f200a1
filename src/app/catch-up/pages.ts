import type { Octokit } from "../clients.ts";

interface Answer<Page> {
  data: Page;
  headers: { link?: string };
}

/** Octokit's own paging would not go through the job's client. */
export async function* pagesOf<Page>(octokit: Octokit, path: string, query: object = {}): AsyncGenerator<Page> {
  let position: object | undefined = {};
  while (position) {
    const { data, headers }: Answer<Page> = await octokit.request(`GET ${path}`, {
      per_page: 100,
      ...query,
      ...position,
    });
    yield data;
    const next = /<([^<>]+)>;\s*rel="next"/.exec(headers.link ?? "")?.[1];
    position = next === undefined ? undefined : Object.fromEntries(new URL(next).searchParams);
  }
}
