import { describe, expect, it, onTestFinished } from "vitest";
import { privatePrefix, redisUrl } from "./redis.ts";
import { soak } from "./soak.ts";

const small = { pulls: 21, events: 400, env: { RUNGATE_RETRY_SECONDS: "0.05", RUNGATE_LEASE_SECONDS: "3" } };

describe("after shuffled, repeated events and a SIGKILL, every pull request ends at the right verdict", () => {
  it("on one server that is started again", async () => {
    expect((await soak(small)).wrong).toEqual([]);
  });

  it.skipIf(!redisUrl)("on two replicas of which one survives", async () => {
    expect((await soak({ ...small, redis: { url: redisUrl, prefix: privatePrefix(onTestFinished) } })).wrong).toEqual(
      [],
    );
  });
});
