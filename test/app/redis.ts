import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";

export const redisUrl = process.env.REDIS_URL;

/** A key prefix of the caller's own. `onEnd` is given the function that deletes its keys. */
export function privatePrefix(onEnd) {
  const prefix = `test-${randomUUID()}`;
  onEnd(() => deleteKeys(prefix));
  return prefix;
}

export async function keysUnder(prefix) {
  const redis = new Redis(redisUrl);
  const keys = await redis.keys(`${prefix}:*`);
  redis.disconnect();
  return keys;
}

export async function deleteKeys(prefix, keys) {
  const doomed = keys ?? (await keysUnder(prefix));
  if (doomed.length === 0) return;
  const redis = new Redis(redisUrl);
  await redis.del(doomed);
  redis.disconnect();
}
