import { readFileSync } from "node:fs";
import { dirname, join, resolve, win32 } from "node:path";
import { pathFrom, realPath, statOf } from "../checkout.ts";

export interface EditedFile {
  readonly root: string;
  /** As a pull request would show it. */
  readonly path: string;
}

/**
 * The file that an edit would really change, in the repository whose runs govern it. The file decides which
 * repository that is, since an agent may work in several worktrees from one session.
 */
export function locate(
  written: string,
  session: string | undefined,
  cwd: string,
  runs: string,
): EditedFile | undefined {
  const absolute = toAbsolute(written, session ?? cwd, cwd);
  if (!absolute) return undefined;
  const real = realPath(absolute);
  for (let root = dirname(real); ; root = dirname(root)) {
    const marker = statOf(join(root, ".git"));
    if (marker && statOf(join(root, runs))?.isDirectory()) {
      const path = pathFrom(root, real);
      return path && !path.startsWith(".git/") ? { root, path } : undefined;
    }
    // To the repository around it, an edit in a submodule is a change; one in a worktree or another clone is not.
    const inSubmodule =
      marker?.isFile() && !/[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(join(root, ".git"), "utf8"));
    if ((marker && !inSubmodule) || dirname(root) === root) return undefined;
  }
}

function toAbsolute(written: string, session: string, cwd: string): string | undefined {
  if (process.platform === "win32") {
    // Git Bash writes C:\src as /c/src.
    const native = (path: string): string => path.replace(/^\/([a-z])(\/|$)/i, "$1:/");
    return resolve(cwd, native(session), native(written));
  }
  const isWindows = (path: string): boolean => /^([a-z]:[\\/]|\\\\)/i.test(path);
  if (!isWindows(session)) return isWindows(written) ? undefined : resolve(cwd, session, written.replaceAll("\\", "/"));
  // A session on Windows that runs its hooks in WSL has another name for the same working folder.
  const inner = win32.relative(session, win32.resolve(session, written));
  return win32.isAbsolute(inner) ? undefined : resolve(cwd, inner.replaceAll("\\", "/"));
}
