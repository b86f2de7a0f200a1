import { cp, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { git } from "./git.ts";

export interface WorkingTree {
  /** A commit of all that `git add --all` would stage. It is HEAD itself if there is nothing uncommitted. */
  readonly commit: string;
  readonly parent: string;
  /** The environment in which git can see that commit. */
  readonly env: NodeJS.ProcessEnv;
  discard(): Promise<void>;
}

/** Commits uncommitted work into a scratch index and object store, so that the repository is left as it was. */
export async function captureWorkingTree(cwd: string): Promise<WorkingTree> {
  const paths = ["--git-path", "index", "--git-path", "objects"];
  const [found, status] = await Promise.all([
    git(["rev-parse", ...paths, "--verify", "--quiet", "HEAD"], { cwd }),
    git(["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"], { cwd }),
  ]);
  const [index = "", objects = "", parent = ""] = found.split("\n");
  if (status === "") return { commit: parent, parent, env: {}, discard: async () => {} };

  const scratch = await mkdtemp(join(tmpdir(), "rungate-"));
  const discard = (): Promise<void> => rm(scratch, { recursive: true, force: true });
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) =>
    ["NAME", "EMAIL"].map((part) => [`GIT_${role}_${part}`, "rungate"]),
  );
  const env = {
    ...Object.fromEntries(identity),
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(resolve(cwd, objects)),
  };
  try {
    // The index's own time tells git which entries may have changed within the same second.
    await Promise.all([
      cp(resolve(cwd, index), env.GIT_INDEX_FILE, { preserveTimestamps: true }),
      mkdir(env.GIT_OBJECT_DIRECTORY),
    ]);
    const [merging] = await Promise.all([
      git(["rev-parse", "--verify", "--quiet", "MERGE_HEAD"], { cwd }).catch(() => ""),
      git(["-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "add", "--all"], { cwd, env }),
    ]);
    const tree = (await git(["write-tree"], { cwd, env })).trim();
    const parents = [parent, merging.trim()].filter(Boolean).flatMap((sha) => ["-p", sha]);
    const commit = await git(["commit-tree", "--no-gpg-sign", ...parents, "-m", "-", tree], { cwd, env });
    return { commit: commit.trim(), parent, env, discard };
  } catch (error) {
    await discard();
    throw error;
  }
}
