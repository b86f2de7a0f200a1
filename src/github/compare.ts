import pLimit from "p-limit";
import { Failure, pastLimit } from "../snapshot/failure.ts";
import { limits } from "../snapshot/limits.ts";
import type { ChangedFile, Comparison } from "../snapshot/source.ts";
import { type Api, getJson, statusOf } from "./api.ts";

/** Compare lists this many files at most, and does not say when there are more. */
const FILE_CAP = 300;
const PER_PAGE = 100;

interface ComparedFile {
  readonly filename: string;
  readonly status: string;
  readonly changes: number;
  readonly previous_filename?: string;
  readonly patch?: string;
}

interface Compared {
  readonly merge_base_commit: { readonly sha: string };
  readonly total_commits: number;
  readonly commits: readonly { readonly sha: string; readonly commit: { readonly message: string } }[];
  readonly files?: readonly ComparedFile[];
}

/** Compares two commits by id. Past the cap on files, `diffTrees` lists them instead. */
export async function compareCommits(
  api: Api,
  base: string,
  head: string,
  diffTrees: (mergeBase: string) => Promise<ChangedFile[]>,
): Promise<Comparison> {
  const get = (paging?: { page: number; per_page: number }): Promise<Compared> =>
    getJson(api, "compare/{base}...{head}", { base, head, ...paging });

  const first = await get().catch((error: Error) => {
    if (statusOf(error) !== 404 || !/no common ancestor/i.test(error.message)) throw error;
    throw new Failure("The head shares no history with the base.", "Rebase the branch onto its base.");
  });
  const { total_commits: total, files: listed } = first;
  if (total > limits.commits) throw pastLimit("commits", limits.commits);
  if (!listed) throw new Error("GitHub compared the commits without their files.");

  const mergeBase = first.merge_base_commit.sha;
  const pages = Array.from({ length: Math.ceil(total / PER_PAGE) }, (_, index) => ({
    page: index + 1,
    per_page: PER_PAGE,
  }));
  const commitsOf = (page: Compared) =>
    page.commits.map(({ sha, commit }) => ({ sha, subject: commit.message.split(/\r?\n/, 1)[0] ?? "" }));
  const [paged, files] = await Promise.all([
    first.commits.length < total
      ? pLimit(10).map(pages, async (page) => commitsOf(await get(page)))
      : [commitsOf(first)],
    listed.length >= FILE_CAP ? diffTrees(mergeBase) : undefined,
  ]);
  const commits = paged.flat();
  if (commits.length !== total || (total > 0 && !commits.some(({ sha }) => sha === head))) {
    throw new Error("GitHub listed only some of the commits.");
  }

  const named = listed.flatMap(({ filename, status, previous_filename: was }) =>
    status === "renamed" && was ? [was, filename] : [filename],
  );
  const paths = files?.map(({ path }) => path) ?? [...new Set(named)];
  const once = (path: string): boolean => named.indexOf(path) === named.lastIndexOf(path);
  const changedLines = new Map(listed.filter(({ filename }) => once(filename)).flatMap(changedLinesOf));
  return { mergeBase, commits, paths, files, changedLines };
}

/** A missing or short patch says nothing, and a renamed or copied file's is against another path. */
function changedLinesOf({ filename, status, changes, patch }: ComparedFile): [string, string][] {
  if (patch === undefined || !["added", "removed", "modified"].includes(status)) return [];
  const lines = patch.split("\n").filter((line) => line[0] === "+" || line[0] === "-");
  return lines.length === changes ? [[filename, lines.map((line) => line.slice(1)).join("\n")]] : [];
}
