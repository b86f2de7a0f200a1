import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { GitHub } from "../github/stand-in.ts";
import { buildDirectory } from "../project.ts";

export interface AppOptions {
  /** Added to the server's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Node's arguments, in place of those that start the built server. */
  args?: string[];
}
export type AppServer = Awaited<ReturnType<typeof startApp>>;

const POLL_MS = 10;
const START_TIMEOUT_MS = 60_000;
const IDLE_TIMEOUT_MS = 100_000;
const KEPT_LOG_CHARACTERS = 1 << 20;

/** Starts the built server against the stand-in. Each further call adds a replica. */
export async function startApp(github: GitHub, options: AppOptions = {}) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { deliveries } = github;
  // Probot reads `.env` from its working folder, where a developer's real credentials could be.
  const cwd = mkdtempSync(join(tmpdir(), "rungate-app-"));
  const env = {
    APP_ID: String(github.app.id),
    PRIVATE_KEY: github.privateKey(),
    WEBHOOK_SECRET: deliveries.secret,
    HOST: "127.0.0.1",
    PORT: String(port),
    GITHUB_API_URL: github.url,
    LOG_LEVEL: "warn",
    RUNGATE_CATCH_UP_SECONDS: "0",
    ...options.env,
  };
  const child = spawn(process.execPath, options.args ?? [join(buildDirectory(), "dist/rungate.cjs"), "serve"], {
    cwd,
    env,
  });
  let log = "";
  let isRunning = true;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      log = (log + chunk).slice(-KEPT_LOG_CHARACTERS);
    });
  }
  const killOnExit = () => child.kill("SIGKILL");
  process.once("exit", killOnExit);
  const ended = once(child, "close").then(([code]) => {
    isRunning = false;
    process.off("exit", killOnExit);
    deliveries.ports = deliveries.ports.filter((other) => other !== port);
    rmSync(cwd, { recursive: true, force: true });
    return code as number | null;
  });

  async function readiness(): Promise<{ ready: boolean; pending: number; delayed: number } | undefined> {
    try {
      return (await (await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(30_000) })).json()) as never;
    } catch {
      return undefined;
    }
  }

  async function waitUntil(state: string, timeoutMs: number, holds: () => Promise<boolean | undefined>) {
    const deadline = performance.now() + timeoutMs;
    while (!(await holds())) {
      if (!isRunning) throw new Error(`The App ended before it was ${state}:\n${log.slice(-2000)}`);
      if (performance.now() > deadline)
        throw new Error(`The App was not ${state} after ${timeoutMs} ms:\n${log.slice(-2000)}`);
      await sleep(POLL_MS);
    }
  }

  /** Resolves to the exit code. */
  function stop(signal: NodeJS.Signals = "SIGKILL") {
    child.kill(signal);
    return ended;
  }

  // The catch-up at start can ask for redeliveries before the server says that it is ready.
  const opening = waitUntil("ready", START_TIMEOUT_MS, async () => {
    const answer = await readiness();
    if (answer && !deliveries.ports.includes(port)) deliveries.ports.push(port);
    return answer?.ready;
  });
  if (deliveries.ports.length === 0) deliveries.ports.push(port);
  await opening.catch(async (error) => {
    await stop();
    throw error;
  });

  return {
    url,
    port,
    pid: child.pid as number,
    readiness,
    stop,
    log: () => log,
    isRunning: () => isRunning,
    /** Waits until nothing is queued or on its way. With `retries`, also until no retry is scheduled. */
    idle: ({ retries = false, timeoutMs = IDLE_TIMEOUT_MS } = {}) =>
      waitUntil("idle", timeoutMs, async () => {
        await deliveries.settled();
        const started = deliveries.started();
        const answer = await readiness();
        return answer?.pending === 0 && !(retries && answer.delayed > 0) && deliveries.started() === started;
      }),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
