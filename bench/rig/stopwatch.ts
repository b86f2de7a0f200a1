import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export type Environment = Record<string, string | undefined>;

export interface Ended {
  start: number;
  ms: number;
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Milliseconds on a clock that every process shares. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Times whole Node processes, one at a time. Each gets the environment given and nothing else. */
export function startStopwatch() {
  const launcher = fork(join(import.meta.dirname, "launcher.cjs"), { execArgv: [], env: {} });
  return {
    async time(args: string[], options: { cwd: string; env: Environment; input?: string }): Promise<Ended> {
      launcher.send({ args, ...options });
      return (await once(launcher, "message"))[0];
    },
    stop: () => launcher.disconnect(),
  };
}

/** The variables that make a process record its peak memory, and the means to read it once the process has ended. */
export function createGauge(folder: string) {
  const file = join(folder, `peak-${randomUUID()}`);
  const preload = JSON.stringify(join(import.meta.dirname, "peak.cjs"));
  return {
    env: { NODE_OPTIONS: `--require ${preload}`, BENCH_PEAK_FILE: file },
    megabytes: () => Number(readFileSync(file, "utf8")) / 1024,
  };
}
