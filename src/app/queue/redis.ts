import { randomUUID } from "node:crypto";
import { type Job as BullJob, Queue as BullQueue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { Failure } from "../../snapshot/failure.ts";
import { collapse, type Job, keyOf } from "../job.ts";
import type { Fault, Log } from "../log.ts";
import type { Backend, Queue, Store, Work } from "./queue.ts";
import { FINISH, INCREMENT, POST, TAKE } from "./redis-scripts.ts";

export interface RedisOptions {
  url: string;
  prefix: string;
  workers: number;
  /** How long a silent replica keeps its jobs. */
  lease: number;
  log: Log;
}

/** A ticket to work on a key, or an alarm that adds a retry when its time comes. */
type Message = { key: string } | { retry: Job };

const NAME = "jobs";
/** Queueing takes three commands at most, and GitHub waits ten seconds for its answer. */
const COMMAND_TIMEOUT = 2500;
/** A job that kills its replica must not go on to kill them all for ever. */
const MAX_TAKEOVERS = 5;

export async function openRedis(options: RedisOptions): Promise<Backend> {
  const redis = await connect(options);
  const { queue, close } = await openQueue(redis, options);
  return {
    queue,
    store: createStore(redis, options.prefix),
    async close() {
      await close();
      redis.disconnect();
    },
  };
}

async function connect({ url, log }: RedisOptions): Promise<Redis> {
  // While Redis is away a command fails at once, so that no webhook is acknowledged without being queued.
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    commandTimeout: COMMAND_TIMEOUT,
    keepAlive: 10_000,
  });
  let reason = "no answer";
  redis.on("error", (error: Fault) => {
    reason = error.code ?? /^[A-Z]+\b/.exec(error.message)?.[0] ?? reason;
  });
  try {
    await redis.connect();
  } catch {
    redis.disconnect();
    throw new Failure(`Redis cannot be reached (${reason}).`, "Start it, correct REDIS_URL, or unset REDIS_URL.");
  }
  redis.on("reconnecting", () => log.warn({ reason }, "Redis is away"));
  return redis;
}

async function openQueue(redis: Redis, options: RedisOptions): Promise<{ queue: Queue; close(): Promise<void> }> {
  const { prefix, workers, lease, log } = options;
  const turns = `${prefix}:turns`;
  const messages = new BullQueue<Message>(NAME, {
    connection: redis,
    prefix,
    streams: { events: { maxLen: 100 } },
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true, attempts: 10, backoff: 1000 },
  });
  const workerRedis = redis.duplicate({
    // BullMQ never tries again if a lazy connection fails the first time.
    lazyConnect: false,
    enableOfflineQueue: true,
    commandTimeout: undefined,
    maxRetriesPerRequest: null,
  });
  let worker: Worker<Message> | undefined;

  function onError(error: Error): void {
    if (redis.status === "ready") log.warn({ err: error }, "The queue met a fault");
  }
  messages.on("error", onError);
  workerRedis.on("error", onError);
  await messages.waitUntilReady();

  function placesOf(key: string): { inbox: string; hand: string; delayed: string } {
    return { inbox: `${prefix}:inbox:${key}`, hand: `${prefix}:hand:${key}`, delayed: `${prefix}:retry:${key}` };
  }

  async function add(job: Job): Promise<void> {
    const key = keyOf(job);
    const [dated, undated] = [JSON.stringify(job), JSON.stringify({ ...job, since: undefined })];
    const turn = await redis.eval(POST, 2, placesOf(key).inbox, turns, dated, undated, job.installation);
    await messages.add(
      "ticket",
      { key },
      { priority: Number(turn), deduplication: { id: key, keepLastIfActive: true } },
    );
  }

  async function redeem(key: string, ticket: BullJob<Message>, token: string, work: Work): Promise<void> {
    const { inbox, hand, delayed } = placesOf(key);
    const taken = await redis.eval(TAKE, 4, inbox, hand, delayed, turns, ticket.priority);
    const [alarm, entries] = taken as [string, string[]];
    const job = entries.reduce<Job | undefined>(
      (older, entry) => collapse(older, { since: Date.now(), ...JSON.parse(entry) }),
      undefined,
    );
    if (!job) return;
    if (alarm) await messages.remove(alarm);

    const stillOurs = async (): Promise<boolean> => (await ticket.extendLock(token, lease)) === 1;
    const retry = await work(job, async () => {
      if (!(await stillOurs())) throw new Error("This job has passed to another worker.");
    });
    // A write that was already on its way may have landed after those of the worker that took over.
    if (!(await stillOurs())) return add(job);
    if (!retry) return void (await redis.eval(FINISH, 2, hand, delayed));
    const jobId = randomUUID();
    await messages.add("alarm", { retry: retry.job }, { jobId, delay: retry.delay });
    await redis.eval(FINISH, 2, hand, delayed, jobId, JSON.stringify(retry.job));
  }

  return {
    queue: {
      add,
      start(work) {
        worker = new Worker<Message>(
          NAME,
          (message, token = "") =>
            "key" in message.data ? redeem(message.data.key, message, token, work) : add(message.data.retry),
          {
            connection: workerRedis,
            prefix,
            concurrency: workers,
            lockDuration: lease,
            lockRenewTime: Math.ceil(lease / 5),
            stalledInterval: Math.ceil(lease / 10),
            maxStalledCount: MAX_TAKEOVERS,
            runRetryDelay: 1000,
          },
        ).on("error", onError);
      },
      async depth() {
        const counts = await messages.getJobCounts("waiting", "prioritized", "active", "delayed");
        const { waiting = 0, prioritized = 0, active = 0, delayed = 0 } = counts;
        return { pending: waiting + prioritized + active, delayed };
      },
      drain: async () => worker?.close(redis.status !== "ready"),
    },
    async close() {
      await worker?.close(true);
      await messages.close();
      workerRedis.disconnect();
    },
  };
}

function createStore(redis: Redis, prefix: string): Store {
  const at = (key: string): string => `${prefix}:store:${key}`;
  return {
    get: async (key) => (await redis.get(at(key))) ?? undefined,
    async set(key, value, lifetime) {
      await redis.set(at(key), value, "PX", Math.ceil(lifetime));
    },
    claim: async (key, value, lifetime) => (await redis.set(at(key), value, "PX", Math.ceil(lifetime), "NX")) === "OK",
    increment: async (key, lifetime) => Number(await redis.eval(INCREMENT, 1, at(key), lifetime)),
  };
}
