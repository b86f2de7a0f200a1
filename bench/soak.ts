// 200 pull requests, 5,000 events and a SIGKILL: on one server, or on two replicas if REDIS_URL is set.
import { randomUUID } from "node:crypto";
import { deleteKeys, redisUrl } from "../test/app/redis.ts";
import { soak } from "../test/app/soak.ts";

const redis = redisUrl ? { url: redisUrl, prefix: `soak-${randomUUID()}` } : undefined;
const result = await soak({ pulls: 200, events: 5000, redis }).finally(() => redis && deleteKeys(redis.prefix));
console.log({ queue: redis ? "redis" : "in-process", ...result });
process.exitCode = result.wrong.length > 0 ? 1 : 0;
