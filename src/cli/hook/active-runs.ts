import { join } from "node:path";
import { git } from "../../git/git.ts";
import { namesIn, statOf, workingText } from "../checkout.ts";

const DAY = 24 * 60 * 60 * 1000;
const DECISION = "manager-decision.md";

/** A working tree, and where it stands against the default branch. Without one, there is no `base`. */
export interface Branch {
  readonly root: string;
  readonly base?: string;
}

/** The folders of the runs that are being worked on: those that the pull request would carry if git ignored none. */
export async function activeRuns(branch: Branch, runs: string): Promise<string[]> {
  const { root, base } = branch;
  const folders = async (args: string[]): Promise<Set<string>> => {
    const paths = (await git([...args, "-z", "--", runs], { cwd: root })).split("\0");
    return new Set(paths.map((path) => path.split("/", 2).join("/")));
  };
  const since = (commit: string): string[] => ["diff", "--name-only", "--no-renames", "--diff-filter=d", commit];
  const [tracked, untracked, changed] = await Promise.all([
    folders(["ls-files"]),
    folders(["ls-files", "--others", "--exclude-standard"]),
    base ? folders([...since(base), "--merge-base"]).catch(() => folders(since("HEAD"))) : folders(["ls-files"]),
  ]);

  const all = namesIn(root, runs)
    .map((id) => `${runs}/${id}`)
    .filter((folder) => statOf(join(root, folder, "manifest.yaml")));
  const touched = all.filter((folder) => changed.has(folder) || untracked.has(folder));
  // Plugins keep every run that they ever made in an ignored folder, and work on one at a time.
  const [newestIgnored] = all
    .filter((folder) => !tracked.has(folder) && !untracked.has(folder))
    .map((folder) => ({ folder, written: lastWritten(root, folder) }))
    .sort((a, b) => b.written - a.written || (a.folder < b.folder ? 1 : -1));
  const isFinished = newestIgnored && (await promotes(workingText(root, `${newestIgnored.folder}/${DECISION}`)));

  const candidates = newestIgnored && !isFinished ? [...touched, newestIgnored.folder] : touched;
  const inactive = await Promise.all(
    candidates.map(
      async (folder) =>
        (await isClosed(branch, folder)) || (!tracked.has(folder) && (await isLeftOver(branch, folder))),
    ),
  );
  return candidates.filter((_, index) => !inactive[index]);
}

export async function isClosed({ root, base }: Branch, folder: string): Promise<boolean> {
  return promotes(base && (await textAt(root, base, `${folder}/${DECISION}`)));
}

export function textAt(root: string, commit: string, path: string): Promise<string | undefined> {
  return git(["cat-file", "blob", `${commit}:${path}`], { cwd: root }).catch(() => undefined);
}

async function promotes(decision: string | undefined): Promise<boolean> {
  if (!decision) return false;
  const { readDecision } = await import("../../runs/agent-pipeline/decision.ts");
  return readDecision({ path: DECISION, text: decision })?.decision === "PROMOTE";
}

/** Never committed, and not written to for a day nor since this branch left the default one. */
async function isLeftOver({ root, base }: Branch, folder: string): Promise<boolean> {
  const written = lastWritten(root, folder);
  if (!base || Date.now() - written < DAY) return false;
  const fork = (await git(["merge-base", base, "HEAD"], { cwd: root }).catch(() => base)).trim();
  return written < 1000 * Number(await git(["log", "-1", "--no-show-signature", "--format=%ct", fork], { cwd: root }));
}

function lastWritten(root: string, folder: string): number {
  const times = namesIn(root, folder).map((name) => Number(statOf(join(root, folder, name))?.mtimeMs ?? 0));
  return times.reduce((latest, time) => Math.max(latest, time), 0);
}
