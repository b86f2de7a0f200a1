import { changedFiles, patches } from "../git/diff.ts";
import type { Json, Repository } from "../model.ts";
import { LONG_AGO, links, nodeId, userShape, WEB_URL } from "./accounts.ts";

const LINKS =
  "archive assignees blobs branches collaborators comments commits compare contents contributors deployments downloads " +
  "events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges " +
  "milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees";
const COUNTS = "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count";
const FLAGS = "archived disabled has_discussions has_downloads has_issues has_pages has_projects has_wiki is_template";

export function apiUrl(repository: Repository): string {
  return `${repository.world.url}/repos/${repository.fullName}`;
}

export function webUrl(repository: Repository): string {
  return `${WEB_URL}/${repository.fullName}`;
}

export function repositoryShape(repository: Repository) {
  return {
    id: repository.id,
    node_id: nodeId("R", repository.id),
    name: repository.name,
    full_name: repository.fullName,
    owner: userShape(repository.world, repository.owner),
    private: repository.private,
    visibility: repository.private ? "private" : "public",
    fork: repository.parent !== undefined,
    default_branch: repository.defaultBranch,
    url: apiUrl(repository),
    html_url: webUrl(repository),
    ...links(apiUrl(repository), LINKS),
    ...links(webUrl(repository), "clone git ssh svn"),
    ...Object.fromEntries(COUNTS.split(" ").map((name) => [name, 0])),
    ...Object.fromEntries(FLAGS.split(" ").map((name) => [name, false])),
    description: null,
    homepage: null,
    language: null,
    license: null,
    mirror_url: null,
    topics: [],
    created_at: LONG_AGO,
    updated_at: LONG_AGO,
    pushed_at: repository.activity.at(-1)?.at ?? LONG_AGO,
  };
}

export async function commitShape(repository: Repository, sha: string) {
  const { author, committer, message, tree, parents } = await repository.git.commit(sha);
  const api = apiUrl(repository);
  const place = (oid: string) => ({
    sha: oid,
    url: `${api}/commits/${oid}`,
    html_url: `${webUrl(repository)}/commit/${oid}`,
  });
  return {
    ...place(sha),
    node_id: nodeId("C", sha),
    comments_url: `${api}/commits/${sha}/comments`,
    commit: {
      author,
      committer,
      message,
      tree: { sha: tree, url: `${api}/git/trees/${tree}` },
      url: `${api}/git/commits/${sha}`,
      comment_count: 0,
      verification: { verified: false, reason: "unsigned", signature: null, payload: null, verified_at: null },
    },
    author: null,
    committer: null,
    parents: parents.map(place),
  };
}

export async function pushedCommitShape(repository: Repository, sha: string) {
  const { author, committer, message, tree } = await repository.git.commit(sha);
  return {
    id: sha,
    tree_id: tree,
    distinct: true,
    message,
    timestamp: committer.date,
    url: `${webUrl(repository)}/commit/${sha}`,
    author: { name: author.name, email: author.email },
    committer: { name: committer.name, email: committer.email },
  };
}

/** The changed files from `start` to `end`. An oversized diff loses its patch and its counts, and no reason is given. */
export async function diffEntryShapes(
  repository: Repository,
  [from, to]: [string, string],
  start: number,
  end: number,
) {
  const { git, world } = repository;
  const [files, hunks] = await Promise.all([changedFiles(git, from, to), patches(git, from, to)]);
  let room = world.limits.patchBytesInResponse;
  return files.slice(start, end).map((file, index): Json => {
    const patch = hunks[start + index];
    const bytes = Buffer.byteLength(patch ?? "");
    const fits =
      bytes <= Math.min(room, world.limits.patchBytes) && file.additions + file.deletions <= world.limits.patchLines;
    const [additions, deletions] = fits ? [file.additions, file.deletions] : [0, 0];
    const path = encodeURIComponent(file.path);
    if (fits) room -= bytes;
    return {
      sha: file.status === "removed" ? file.before : file.after,
      filename: file.path,
      previous_filename: file.previousPath,
      status: file.status,
      additions,
      deletions,
      changes: additions + deletions,
      blob_url: `${webUrl(repository)}/blob/${to}/${path}`,
      raw_url: `${webUrl(repository)}/raw/${to}/${path}`,
      contents_url: `${apiUrl(repository)}/contents/${path}?ref=${to}`,
      patch: fits ? patch : undefined,
    };
  });
}
