import { describe, expect, it, onTestFinished, vi } from "vitest";
import { removeRepository } from "../support/github/world/repositories.ts";
import { shareRungate, startRungate } from "../support/harness.ts";
import { baseFiles, CONFIG, finished } from "../support/runs.ts";
import { privatePrefix, redisUrl } from "./redis.ts";

const naming = (name) => ({ [CONFIG]: `auto_promote: { ci: [${name}] }\n` });
const slowRetries = { env: { RUNGATE_RETRY_SECONDS: "3600", RUNGATE_WORKERS: "1" } };
const quickRetries = { RUNGATE_RETRY_SECONDS: "0.02" };

describe.each([
  { name: "one server", replicas: 1 },
  { name: "two replicas", replicas: 2 },
])("CI results on $name", ({ replicas }) => {
  const test = it.skipIf(replicas > 1 && !redisUrl);

  async function start() {
    const env = replicas > 1 ? { REDIS_URL: redisUrl, RUNGATE_REDIS_PREFIX: privatePrefix(onTestFinished) } : {};
    const rungate = await startRungate({ via: "app", app: { env } });
    if (replicas > 1) await rungate.startServer();
    return rungate;
  }

  test("cost no request unless the configuration names them, and follow its changes", async () => {
    const rungate = await start();
    const repository = rungate.repository({ ...baseFiles, ...naming("unit") });
    const pull = await repository.open(finished);
    await pull.ci("lint", "success");
    expect(pull.requests().length).toBe(0);
    await pull.postStatus("maintainer", "coverage", "success");
    expect(pull.requests().length).toBe(0);
    await pull.ci("unit", "success");
    expect(pull.requests().length).toBeGreaterThan(0);

    const { deliveries } = rungate.github;
    const held = [];
    deliveries.held = held;
    await repository.push(naming("lint"));
    deliveries.held = undefined;
    const push = held.find(({ name }) => name === "push");
    push.payload.commits[0].modified = [CONFIG];
    await deliveries.send(push);
    await rungate.idle();
    await pull.ci("unit", "failure");
    expect(pull.requests().length).toBe(0);
    await pull.ci("lint", "failure");
    expect(pull.requests().length).toBeGreaterThan(0);
  });

  test("cost one request in all for a repository that has not been seen", async () => {
    const rungate = await start();
    const pull = await rungate.repository(baseFiles).open(finished, { silent: true });
    for (const name of ["lint", "unit", "docs"]) await pull.ci(name, "success");
    expect(rungate.requestsSince(0)).toHaveLength(1);
  });

  test("count when they come during the evaluation that first sees their name", async () => {
    const rungate = await start();
    const repository = rungate.repository(baseFiles);
    const pull = await repository.open(finished);
    await repository.push(naming("unit"), { silent: true });
    let afterResult = Infinity;
    rungate.github.before({ match: "POST /repos/{owner}/{repo}/check-runs" }, async () => {
      await pull.ci("unit", "success", { wait: false });
      await rungate.github.deliveries.settled();
      afterResult = rungate.github.requests.length;
    });
    await pull.comment("maintainer", "APPROVE manifest");
    const readsPull = ({ body }) => body.query?.includes("pullRequest(number");
    expect(rungate.requestsSince(afterResult).some(readsPull)).toBe(true);
  });
});

describe("with retries that come quickly", async () => {
  const rungate = await shareRungate({ via: "app", app: { env: quickRetries } });
  const { github } = rungate;

  it("shows ERROR for as long as a fault lasts, then the verdict", async () => {
    const outage = github.fail({ kind: "500", match: "compare", times: Infinity });
    const pull = await rungate.repository(baseFiles).open(finished, { wait: false });
    await vi.waitFor(() => expect(outage.hits).toBeGreaterThan(5), { timeout: 60_000 });
    expect(pull.verdict()).toBe("ERROR");
    outage.clear();
    await rungate.idle({ retries: true });
    expect(pull.verdict()).toBe("WAITING");
  });

  it("gives up on a repository that was deleted", async () => {
    const repository = rungate.repository(baseFiles);
    github.before({}, () => removeRepository(repository.state));
    await repository.open(finished, { wait: false });
    await rungate.idle({ retries: true });
    await vi.waitFor(() => expect(rungate.servers[0].log()).toContain("Job abandoned"), { timeout: 60_000 });
  });

  it("gets a new token when GitHub has revoked the old one", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    // Octokit takes a 401 in a token's first five seconds for a delay in replication, and waits.
    github.tokens.clear();
    await pull.comment("maintainer", "APPROVE all");
    await rungate.idle({ retries: true });
    expect(pull.verdict()).toBe("PROMOTE");
  });

  it("looks again when the API is behind the webhook", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    const old = pull.head();
    github.deliveries.held = [];
    await pull.push({ "src/accounts/login.ts": "// changed\n" });
    const [pushed, events] = [pull.head(), github.deliveries.held];
    github.deliveries.held = undefined;
    pull.state.head = old;
    await github.deliveries.send(events.find(({ name }) => name === "pull_request"));
    await rungate.idle();
    pull.state.head = pushed;
    await rungate.idle({ retries: true });
    expect(pull.verdict()).toBe("BLOCK");
  });

  it("stops looking when the webhook was only late", async () => {
    const pull = await rungate.repository(baseFiles).open(finished);
    const opened = github.deliveries.log.findLast(({ event }) => event.name === "pull_request").event;
    await pull.push({ "src/accounts/login.ts": "// changed\n" });
    await github.deliveries.send(opened);
    await rungate.idle({ retries: true });
    expect(pull.verdict()).toBe("BLOCK");
  });
});

describe("with one worker and retries that wait an hour", async () => {
  const rungate = await shareRungate({ via: "app", app: slowRetries });
  const { github } = rungate;

  it("publishes a BLOCK without waiting for the back-off", async () => {
    github.fail({ kind: "500", match: "compare" });
    const pull = await rungate.repository(baseFiles).open(finished);
    expect(await rungate.servers[0].readiness()).toEqual({ ready: true, pending: 0, delayed: 1 });
    await pull.comment("maintainer", "BLOCK");
    expect(pull.verdict()).toBe("BLOCK");
    expect(await rungate.servers[0].readiness()).toEqual({ ready: true, pending: 0, delayed: 0 });
  });

  it("sends nothing for an installation that is limited, and serves the others", async () => {
    const limited = await rungate.repository(baseFiles).open(finished);
    github.fail({ kind: "secondary-rate-limit", seconds: 3600 });
    await limited.comment("maintainer", "APPROVE all");
    await limited.comment("maintainer", "BLOCK");
    expect(limited.requests()).toEqual([]);
    expect((await rungate.repository(baseFiles).open(finished)).verdict()).toBe("WAITING");
  });
});
