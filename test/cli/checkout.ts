import { execFile, execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { onTestFinished } from "vitest";
import { runCommand } from "../../src/cli/run-command.ts";
import { buildDirectory } from "../support/project.ts";

Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", XDG_CONFIG_HOME: devNull });

export const builtCommand = () => join(buildDirectory(), "dist", "rungate.cjs");

interface Call {
  env?: Record<string, string>;
  stdin?: string;
  terminal?: boolean;
  /** From the checkout's root. */
  cwd?: string;
}

export function scratchFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "rungate-cli-")));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** A working tree. With files, they are its first commit, on `main`. */
export function checkout(files?: object, root = scratchFolder()) {
  const identity = ["-c", "user.name=agent", "-c", "user.email=agent@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: root, stdio: "pipe" })
      .toString()
      .trim();

  function write(more: object) {
    for (const [name, content] of Object.entries(more)) {
      const path = join(root, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path, { recursive: true, force: true });
      else if (content.symlink) symlinkSync(content.symlink, path);
      else writeFileSync(path, content);
    }
  }

  function commit(more: object = {}) {
    write(more);
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", "Change files");
    return git("rev-parse", "HEAD");
  }

  /** Runs the command in this process, with no environment but the one given. */
  async function rungate(args: string[], { env = {}, stdin = "", terminal = false, cwd = "." }: Call = {}) {
    const output = { stdout: "", stderr: "" };
    const stream = (name) => {
      const sink = new Writable({
        write(chunk, _, done) {
          output[name] += chunk;
          done();
        },
      });
      return Object.assign(sink, { isTTY: terminal });
    };
    const code = await runCommand(args, {
      cwd: () => join(root, cwd),
      env,
      stdin: Object.assign(Readable.from([Buffer.from(stdin)], { objectMode: false }), { isTTY: terminal }),
      stdout: stream("stdout"),
      stderr: stream("stderr"),
    });
    return { code, ...output };
  }

  /** Runs the built command. */
  function built(args: string[], { env = {}, stdin = "" }: Call = {}) {
    const options = {
      cwd: root,
      maxBuffer: 1 << 28,
      env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, ...env },
    };
    return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(process.execPath, [builtCommand(), ...args], options, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
      child.stdin?.on("error", () => {}).end(stdin);
    });
  }

  if (!existsSync(join(root, ".git"))) git("init", "-q", "-b", "main");
  if (files) commit(files);
  return {
    root,
    git,
    write,
    commit,
    rungate,
    built,
    read: (name: string) => readFileSync(join(root, name), "utf8"),
    has: (name: string) => existsSync(join(root, name)),
    /** Paths that `git add -A` would stage. */
    changes: () =>
      git("status", "--porcelain", "-uall")
        .split("\n")
        .filter(Boolean)
        .map((line) => line.replace(/^\s*\S+\s+/, "")),
    report: async (...args: string[]) => JSON.parse((await rungate(["check", "--format", "json", ...args])).stdout),
  };
}

export const CI = `name: CI
on: [pull_request]
jobs:
  lint:
    runs-on: ubuntu-latest
    steps: [{ run: npm run lint }]
  test:
    strategy: { matrix: { node: [20, 24] } }
    runs-on: ubuntu-latest
    steps: [{ run: npm test }]
`;

export const ONE_LINE = /^rungate: [^\n]+\n$/;
