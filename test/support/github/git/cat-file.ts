import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

export interface RawObject {
  oid: string;
  type: string;
  size: number;
  content: Buffer;
}

/** One long-lived `git cat-file`, started on first use, which answers in the order asked. */
export function startCatFile(mode: "--batch" | "--batch-check", cwd: string, env: NodeJS.ProcessEnv) {
  const waiting = new Map<number, (object: RawObject | undefined) => void>();
  let asked = 0;
  let answered = 0;
  let child: ChildProcessWithoutNullStreams | undefined;
  let chunks: Buffer[] = [];
  let buffered = 0;
  let needed = 0;

  function answer(object: RawObject | undefined) {
    waiting.get(answered)?.(object);
    waiting.delete(answered++);
  }

  function receive(chunk: Buffer) {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < needed) return;
    let rest = Buffer.concat(chunks);
    needed = 0;
    for (let end = rest.indexOf(10); end >= 0; end = rest.indexOf(10)) {
      const [oid = "", type = "", size] = rest.toString("latin1", 0, end).split(" ");
      const length = end + 1 + (size !== undefined && mode === "--batch" ? Number(size) + 1 : 0);
      if (rest.length < length) {
        needed = length;
        break;
      }
      answer(
        size === undefined ? undefined : { oid, type, size: Number(size), content: rest.subarray(end + 1, length - 1) },
      );
      rest = rest.subarray(length);
    }
    chunks = [rest];
    buffered = rest.length;
  }

  function start() {
    const started = spawn("git", ["cat-file", mode], { cwd, env });
    started.stdout.on("data", receive);
    started.stdin.on("error", () => {});
    started.on("error", () => {});
    started.on("close", () => {
      while (answered < asked) answer(undefined);
    });
    return started;
  }

  return {
    read(oid: string): Promise<RawObject | undefined> {
      child ??= start();
      if (!child.stdin.writable) return Promise.resolve(undefined);
      child.stdin.write(`${oid}\n`);
      return new Promise((resolve) => waiting.set(asked++, resolve));
    },
    close: () => void child?.stdin.end(),
  };
}
