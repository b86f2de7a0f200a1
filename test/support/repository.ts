import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gitEnvironment } from "./github/git/objects.ts";

/** `null` deletes a file or a folder. */
export type FileContent =
  | string
  | Uint8Array
  | null
  | { text: string | Uint8Array; executable?: boolean }
  | { symlink: string }
  | { submodule: string };
export type Files = Record<string, FileContent>;

export interface CommitOptions {
  subject?: string;
  /** An ISO date, which the pusher is free to forge. */
  date?: string;
  author?: string;
}
export type CommitSpec = CommitOptions & { files: Files };

export interface GitRepository {
  path: string;
  /** Commits `files` on top of `parent`, or as a root commit, and returns the SHA. */
  commit(files: Files, options?: CommitOptions & { parent?: string }): string;
  /** Makes a chain of commits with one process, and returns their SHAs, oldest first. */
  commits(specs: CommitSpec[], parent?: string): string[];
  merge(head: string, other: string): string;
  rebase(head: string, onto: string): string;
  git(...args: string[]): string;
  remove(): void;
}

const FIRST_COMMIT_TIME = Date.parse("2026-01-01T00:00:00Z") / 1000;

/** Creates a repository in a temporary folder. Nothing is checked out and no branch is made unless you ask git. */
export function createGitRepository(): GitRepository {
  const path = mkdtempSync(join(tmpdir(), "rungate-repository-"));
  const run = (args: string[], input?: Buffer) =>
    execFileSync("git", args, { cwd: path, env: gitEnvironment, input, stdio: "pipe", maxBuffer: 1 << 30 })
      .toString()
      .trim();
  const git = (...args: string[]) => run(args);
  let count = 0;
  git("init", "-q", "--template=", "-b", "main");

  function commits(specs: CommitSpec[], parent?: string): string[] {
    const ref = `refs/keep/${count}`;
    const stream = specs.flatMap(({ files, subject = "Change files", date, author = "agent" }, index) => [
      `commit ${ref}\nmark :${index + 1}\n`,
      `committer ${author} <agent@example.com> ${timeOf(date, count++)} +0000\n`,
      ...data(`${subject}\n`),
      index === 0 && parent ? `from ${parent}\n` : "",
      ...Object.entries(files).flatMap(([name, content]) => fileCommand(name, content)),
      `\nget-mark :${index + 1}\n`,
    ]);
    return run(["fast-import", "--quiet"], Buffer.concat(stream.map((part) => Buffer.from(part)))).split("\n");
  }

  function inWorktree(head: string, ...command: string[]): string {
    git("checkout", "-qf", "--detach", head);
    git("-c", "user.name=agent", "-c", "user.email=agent@example.com", ...command);
    git("update-ref", `refs/keep/${count++}`, "HEAD");
    return git("rev-parse", "HEAD");
  }

  return {
    path,
    git,
    commits,
    commit: (files, { parent, ...options } = {}) => commits([{ files, ...options }], parent)[0] as string,
    merge: (head, other) => inWorktree(head, "merge", "-q", "--no-ff", "-m", "Merge the base", other),
    rebase: (head, onto) => inWorktree(head, "rebase", "-q", onto),
    remove: () => rmSync(path, { recursive: true, force: true }),
  };
}

function timeOf(date: string | undefined, count: number): number {
  return date ? Math.floor(Date.parse(date) / 1000) : FIRST_COMMIT_TIME + count;
}

function data(content: string | Uint8Array): (string | Uint8Array)[] {
  return [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
}

function fileCommand(name: string, content: FileContent): (string | Uint8Array)[] {
  const path = `"${name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  if (content === null) return [`D ${path}\n`];
  if (typeof content === "string" || content instanceof Uint8Array)
    return [`M 100644 inline ${path}\n`, ...data(content)];
  if ("symlink" in content) return [`M 120000 inline ${path}\n`, ...data(content.symlink)];
  if ("submodule" in content) return [`M 160000 ${content.submodule} ${path}\n`];
  return [`M ${content.executable ? "100755" : "100644"} inline ${path}\n`, ...data(content.text)];
}
