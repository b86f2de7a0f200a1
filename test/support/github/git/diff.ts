import type { Git } from "./objects.ts";

export interface ChangedFile {
  status: "added" | "removed" | "modified" | "renamed" | "changed";
  path: string;
  previousPath?: string;
  before: string;
  after: string;
  additions: number;
  deletions: number;
}

const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" } as const;
const DIFF = ["diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv"];

export function changedFiles(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  return git.remember(`files ${from} ${to}`, async () => {
    const fields = (await git.run(...DIFF, "-z", "--raw", "--numstat", from, to)).split("\0");
    const files: ChangedFile[] = [];
    let at = 0;
    const next = () => fields[at++] ?? "";
    while (fields[at]?.startsWith(":")) {
      const [, , before = "", after = "", letters = ""] = next().split(" ");
      const status = STATUSES[letters[0] as keyof typeof STATUSES];
      const previousPath = status === "renamed" ? next() : undefined;
      files.push({ status, previousPath, path: next(), before, after, additions: 0, deletions: 0 });
    }
    for (const file of files) {
      const [additions, deletions] = next().split("\t");
      file.additions = Number(additions) || 0;
      file.deletions = Number(deletions) || 0;
      if (file.status === "renamed") at += 2;
    }
    return files;
  });
}

export function unifiedDiff(git: Git, from: string, to: string): Promise<string> {
  return git.remember(`diff ${from} ${to}`, () => git.run(...DIFF, "-p", from, to));
}

/** Each changed file's hunks, in the order of `changedFiles`. Binaries, empty files and pure renames have none. */
export function patches(git: Git, from: string, to: string): Promise<(string | undefined)[]> {
  return git.remember(`patches ${from} ${to}`, async () => {
    const [files, diff] = await Promise.all([changedFiles(git, from, to), unifiedDiff(git, from, to)]);
    const sections = `\n${diff}`.replace(/\n$/, "").split("\ndiff --git ");
    let at = 0;
    return files.map((file) => {
      // Git prints a change of type as a removal followed by an addition.
      at += file.status === "changed" ? 2 : 1;
      const section = sections[at] ?? "";
      const start = section.indexOf("\n@@ ");
      return start < 0 ? undefined : section.slice(start + 1);
    });
  });
}
