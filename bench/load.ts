// 500 webhooks a second for 30 seconds, over 200 pull requests. Uses Redis if REDIS_URL is set.
import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { deleteKeys, redisUrl } from "../test/app/redis.ts";
import { WEBHOOK_PATH } from "../test/support/github/deliveries.ts";
import { hostRepository } from "../test/support/hosted-repository.ts";
import { baseFiles, finished } from "../test/support/runs.ts";
import { startStage } from "../test/support/stage.ts";

const [RATE, SECONDS, PULLS] = [500, 30, 200];
const GITHUB_TIMEOUT_MS = 10_000;

if (process.argv[2] === "send") {
  process.send("ready");
  const [{ port, webhooks }] = await once(process, "message");
  process.send(await sendAll(port, webhooks), () => process.exit());
} else {
  await measure();
}

async function measure() {
  const prefix = `load-${randomUUID()}`;
  const env = { REDIS_URL: redisUrl, RUNGATE_REDIS_PREFIX: prefix, LOG_LEVEL: "info" };
  const stage = await startStage({ via: "app", github: { latencyMs: 50 }, app: { env } });
  const repositories = Array.from({ length: 4 }, () => hostRepository(stage, baseFiles));
  try {
    const pulls = [];
    for (let index = 0; index < PULLS; index++) {
      const change = { ...finished, "README.md": `# Ledger ${index}\n` };
      pulls.push(await repositories[index % repositories.length].open(change, { wait: false }));
    }
    await stage.idle({ retries: true });
    const [server] = stage.servers;
    // Every one of these asks for an evaluation, which is the worst case.
    const webhooks = stage.github.deliveries.log
      .filter(({ event }) => event.name === "pull_request")
      .map(({ headers, body }) => ({ headers, body }));

    // The sender has its own process, so that the stand-in's work does not count as the server's.
    const sender = fork(import.meta.filename, ["send"]);
    await once(sender, "message");
    const before = await usageOf(server);
    sender.send({ port: server.port, webhooks });
    let [peakMegabytes, peakPending] = [0, 0];
    const sampler = setInterval(async () => {
      peakMegabytes = Math.max(peakMegabytes, (await usageOf(server)).megabytes);
      peakPending = Math.max(peakPending, (await server.readiness())?.pending ?? 0);
    }, 500);
    const [sent] = await once(sender, "message");
    const ended = performance.now();
    clearInterval(sampler);
    await stage.idle({ retries: true });
    const after = await usageOf(server);

    const wrong = pulls.filter((pull) => pull.verdict() !== "WAITING").length;
    console.log({
      queue: redisUrl ? "redis" : "in-process",
      payloadBytes: webhooks[0].body.length,
      ...sent,
      megabytes: { before: before.megabytes, peak: peakMegabytes },
      peakPending,
      evaluations: after.evaluations - before.evaluations,
      cpuSeconds: Math.round(after.cpu - before.cpu),
      secondsToIdle: Math.round((performance.now() - ended) / 100) / 10,
      wrong,
    });
    process.exitCode = sent.refused + wrong > 0 ? 1 : 0;
  } finally {
    await stage.stop();
    for (const { git } of repositories) git.remove();
    if (redisUrl) await deleteKeys(prefix);
  }
}

async function usageOf({ url }) {
  const text = await (await fetch(`${url}/metrics`)).text();
  const read = (name) => Number(new RegExp(`^${name} (.+)$`, "m").exec(text)?.[1]);
  return {
    megabytes: Math.round(read("process_resident_memory_bytes") / 2 ** 20),
    cpu: read("process_cpu_seconds_total"),
    evaluations: read("rungate_time_to_verdict_seconds_count"),
  };
}

/** Sends on schedule whatever the server does, and times each webhook from when it was due. */
async function sendAll(port, webhooks) {
  const agent = new Agent({ keepAlive: true });
  const start = performance.now();
  const answers = [];
  for (let index = 0; index < RATE * SECONDS; index++) {
    const due = start + (index * 1000) / RATE;
    while (due > performance.now()) await sleep(due - performance.now());
    const { headers, body } = webhooks[index % webhooks.length];
    const options = { host: "127.0.0.1", port, path: WEBHOOK_PATH, method: "POST", headers, agent };
    answers.push(
      new Promise((resolve) => {
        const answer = (status) => resolve({ status, ms: performance.now() - due });
        request({ ...options, signal: AbortSignal.timeout(GITHUB_TIMEOUT_MS) }, (reply) =>
          answer(reply.resume().statusCode),
        )
          .on("error", () => answer(0))
          .end(body);
      }),
    );
  }
  const results = await Promise.all(answers);
  const times = results.map(({ ms }) => ms).sort((a, b) => a - b);
  const at = (share) => Math.round(times[Math.ceil(times.length * share) - 1] * 10) / 10;
  return {
    sent: results.length,
    refused: results.filter(({ status }) => status !== 200).length,
    acknowledgementMs: { median: at(0.5), p99: at(0.99), max: at(1) },
  };
}
