import { posix } from "node:path";
import { ApiError, notFound } from "../api-error.ts";
import type { TreeEntry } from "../git/objects.ts";
import { resolveCommit } from "../lookup.ts";
import type { Repository } from "../model.ts";
import { apiUrl, webUrl } from "../shapes/repository.ts";
import { wantsRaw, wrappedBase64 } from "./git.ts";
import type { Call, Routes } from "./route.ts";

const SYMLINK = "120000";
const DIRECTORY_ENTRIES = 1000;

export const contentRoutes: Routes = {
  "GET /repos/{owner}/{repo}/contents/{path}": { needs: "contents:read", handle: getContent },
};

async function getContent(call: Call) {
  const { repository, params, query, world } = call;
  const { git } = repository;
  const sha =
    (await resolveCommit(repository, query.ref || "HEAD")) ?? notFound(`No commit found for the ref ${query.ref}`);
  const { tree } = await git.commit(sha);
  let entry = (await git.entryAt(tree, params.path)) ?? notFound();

  if (entry.type === "tree") {
    const children = [...(await git.tree(entry.oid)).values()].slice(0, DIRECTORY_ENTRIES);
    return Promise.all(children.map((child) => entryShape(repository, posix.join(params.path, child.name), child)));
  }
  if (entry.type === "commit") {
    return {
      ...(await entryShape(repository, params.path, entry)),
      type: "submodule",
      submodule_git_url: webUrl(repository),
    };
  }
  if (entry.mode === SYMLINK) {
    const target = (await git.blob(entry.oid)).toString();
    const linked = await git.entryAt(tree, posix.join(posix.dirname(params.path), target));
    if (linked?.type !== "blob" || linked.mode === SYMLINK)
      return { ...(await entryShape(repository, params.path, entry)), target };
    entry = linked;
  }

  const shape = await entryShape(repository, params.path, entry);
  if (shape.size > world.limits.blobBytes)
    throw new ApiError(403, "The requested blob is too large to fetch via the API.");
  const content = await git.blob(entry.oid);
  if (wantsRaw(call)) return content;
  if (shape.size > world.limits.contentsBytes) return { ...shape, content: "", encoding: "none" };
  return { ...shape, content: wrappedBase64(content), encoding: "base64" };
}

async function entryShape(repository: Repository, path: string, { oid, type, mode }: TreeEntry) {
  const url = `${apiUrl(repository)}/contents/${encodeURIComponent(path)}`;
  return {
    type: type === "tree" ? "dir" : mode === SYMLINK ? "symlink" : "file",
    name: posix.basename(path),
    path,
    sha: oid,
    size: type === "blob" ? ((await repository.git.describe(oid))?.size ?? 0) : 0,
    url,
    git_url: null,
    html_url: null,
    download_url: null,
    _links: { self: url, git: null, html: null },
  };
}
