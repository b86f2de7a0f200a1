import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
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

/** A way to Redis that a test can cut and mend. */
export async function startLink(onEnd) {
  const target = new URL(redisUrl);
  const sockets = new Set();
  const proxy = createServer((near) => {
    const far = connect(Number(target.port || 6379), target.hostname);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { port } = proxy.address();
  function cut() {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  }
  onEnd(cut);
  return {
    url: Object.assign(new URL(redisUrl), { host: `127.0.0.1:${port}` }).href,
    cut,
    mend: () => proxy.listen(port, "127.0.0.1"),
  };
}
