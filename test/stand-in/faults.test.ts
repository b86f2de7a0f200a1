import { expect, it } from "vitest";
import { push } from "../support/github/world/pulls.ts";
import { startFixture } from "./fixture.ts";

it.each([
  ["500", { status: 500 }],
  ["403", { status: 403 }],
  ["reset", { status: 500 }],
  ["hang", { message: expect.stringContaining("timeout") }],
  ["rate-limit", { status: 403, response: { headers: { "x-ratelimit-remaining": "0" } } }],
  ["secondary-rate-limit", { status: 403, response: { headers: { "retry-after": "1" } } }],
] as const)("answers only the chosen request with %s", async (kind, error) => {
  const { github, octokit, at } = await startFixture(undefined, { validate: false });
  const trap = github.fail({ kind, nth: 2 });
  await octokit.repos.get(at);
  const request = kind === "hang" ? { signal: AbortSignal.timeout(1000) } : {};
  await expect(octokit.repos.get({ ...at, request })).rejects.toMatchObject(error);
  await octokit.repos.get(at);
  expect(trap.hits).toBe(1);
});

it("fails GraphQL with status 200", async () => {
  const { github, query } = await startFixture();
  const fields = "name defaultBranchRef { name }";
  const partial = { data: { repository: { name: "widgets", defaultBranchRef: null } } };
  github.fail({ kind: "graphql-rate-limit" });
  await expect(query(fields)).rejects.toMatchObject({ errors: [{ type: "RATE_LIMITED" }] });
  github.fail({ kind: "partial" });
  await expect(query(fields)).rejects.toMatchObject(partial);
  github.fail({ kind: "partial", field: "defaultBranchRef" });
  await expect(query(fields)).rejects.toMatchObject(partial);
});

it("can apply a write and still answer 502", async () => {
  const { github, octokit, at, open } = await startFixture();
  const pull = await open();
  github.fail({ kind: "502-after-write", match: "/comments" });
  await expect(octokit.issues.createComment({ ...at, issue_number: 1, body: "Hi" })).rejects.toMatchObject({
    status: 502,
  });
  expect(pull.comments).toHaveLength(1);
});

it("lets a test push between two requests", async () => {
  const { github, octokit, at, open, git } = await startFixture();
  const pull = await open();
  const heads = [pull.head, git.commit({ b: "b" }, { parent: pull.head })];
  github.before({ nth: 2 }, () => push(pull, heads[1] as string));
  for (const sha of heads) expect((await octokit.pulls.get({ ...at, pull_number: 1 })).data.head.sha).toBe(sha);
});

it("holds an answer back for the added latency", async () => {
  const { github, octokit, at } = await startFixture(undefined, { latencyMs: 200 });
  await octokit.repos.get(at);
  expect(github.requests.map(({ start, end = 0 }) => end - start > 190)).toEqual([true]);
});

it("enforces the secondary limits when asked", async () => {
  const { octokit, at, open } = await startFixture(undefined, { secondaryLimits: { creationsAMinute: 1 } });
  await open();
  const say = () => octokit.issues.createComment({ ...at, issue_number: 1, body: "Hi" });
  await say();
  await expect(say()).rejects.toThrow("secondary rate limit");
  await octokit.repos.get(at);
});
