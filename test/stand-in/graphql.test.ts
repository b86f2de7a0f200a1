import { expect, it } from "vitest";
import { workflowToken } from "../support/github/auth.ts";
import { remarkNodeId } from "../support/github/shapes/remarks.ts";
import { deleteAccount } from "../support/github/world/accounts.ts";
import { postStatus, reportCheck } from "../support/github/world/checks.ts";
import { enqueue } from "../support/github/world/pulls.ts";
import { comment, dismiss, edit, inline, remove, review } from "../support/github/world/remarks.ts";
import { startFixture } from "./fixture.ts";

it("reads blobs and trees, cutting long text and giving none for binaries", async () => {
  const files = {
    "d/run": { text: "hi", executable: true },
    long: "x".repeat(600_000),
    wide: Buffer.from("\ufeff日本", "utf16le"),
  };
  const { query, base } = await startFixture(files);
  const blob = "{ ... on Blob { byteSize isBinary isTruncated text } }";
  const data = await query(`
    long: object(expression: "${base}:long") ${blob} wide: object(expression: "HEAD:wide") ${blob}
    none: object(expression: "HEAD:d/run/x") ${blob}
    folder: object(expression: "main:d") { ... on Tree { entries { name mode type size object ${blob} } } }`);
  expect([data.long.text.length, data.long.isTruncated, data.wide.text, data.none]).toEqual([
    512_000,
    true,
    null,
    null,
  ]);
  expect(data.folder.entries).toMatchObject([
    { name: "run", mode: 0o100755, type: "blob", size: 2, object: { text: "hi" } },
  ]);
});

it("shows who wrote, edited, deleted and dismissed", async () => {
  const { github, query, open } = await startFixture();
  const pull = await open();
  edit(comment(pull, "One", { by: "helper[bot]" }), "Two", { by: "agent" });
  comment(pull, "Bye", { by: "gone" });
  deleteAccount(github, "gone");
  remove(comment(pull, "BLOCK", { by: "admin" }), { by: "agent" });
  dismiss(review(pull, "APPROVED", "", { by: "admin" }), { by: "agent" });
  inline(pull, "a.txt", "Here", { by: "reader" });
  const { pullRequest } = await query(`pullRequest(number: 1) {
    comments(first: 9) { nodes { lastEditedAt author { __typename login } editor { login } } }
    reviews(first: 9) { nodes { state body comments(first: 9) { nodes { body originalCommit { oid } } } } }
    timelineItems(first: 9, itemTypes: [COMMENT_DELETED_EVENT, REVIEW_DISMISSED_EVENT]) { nodes {
      ... on CommentDeletedEvent { deletedCommentAuthor { login } } ... on ReviewDismissedEvent { previousReviewState } } } }`);
  expect(pullRequest.comments.nodes).toEqual([
    { lastEditedAt: github.clock.now(), author: { __typename: "Bot", login: "helper" }, editor: { login: "agent" } },
    { lastEditedAt: null, author: null, editor: null },
  ]);
  expect(pullRequest.reviews.nodes).toMatchObject([
    { state: "DISMISSED" },
    { state: "COMMENTED", body: "", comments: { nodes: [{ body: "Here", originalCommit: { oid: pull.head } }] } },
  ]);
  expect(pullRequest.timelineItems.nodes).toEqual([
    { deletedCommentAuthor: { login: "admin" } },
    { previousReviewState: "APPROVED" },
  ]);
});

it("finds a commit's history, checks and pull requests, but not a fork's", async () => {
  const { repository, query, open, base } = await startFixture();
  const pull = await open();
  await open(undefined, { head: pull.head, fork: true, by: "outsider" });
  await reportCheck(repository, pull.head, { name: "test", conclusion: "failure" });
  await reportCheck(repository, pull.head, { name: "test", conclusion: "success" });
  await postStatus(repository, pull.head, { by: "agent", context: "lint", state: "pending" });
  const queued = await enqueue(pull);
  const data = await query(`
    pullRequest(number: 1) { mergeQueueEntry { headCommit { oid } } commits(last: 1) { nodes { commit { oid } } } }
    object(oid: "${pull.head}") { ... on Commit {
      history(first: 1, path: "README.md") { nodes { oid } } associatedPullRequests(first: 9) { nodes { number } }
      statusCheckRollup { contexts(first: 9) { nodes {
        ... on CheckRun { conclusion checkSuite { app { slug } } } ... on StatusContext { state creator { login } } } } } } }`);
  expect(data.pullRequest).toEqual({
    mergeQueueEntry: { headCommit: { oid: queued } },
    commits: { nodes: [{ commit: { oid: pull.head } }] },
  });
  expect(data.object.history.nodes).toEqual([{ oid: base }]);
  expect(data.object.associatedPullRequests.nodes).toEqual([{ number: 1 }]);
  expect(data.object.statusCheckRollup.contexts.nodes).toEqual([
    { conclusion: "FAILURE", checkSuite: { app: { slug: "other-ci" } } },
    { conclusion: "SUCCESS", checkSuite: { app: { slug: "other-ci" } } },
    { state: "PENDING", creator: { login: "agent" } },
  ]);
});

it("keeps a cursor good when its item is deleted", async () => {
  const { query, open } = await startFixture();
  const pull = await open();
  const [first] = ["a", "b", "c"].map((body) => comment(pull, body, { by: "agent" }));
  const read = async (after = "") =>
    (
      await query(
        `pullRequest(number: 1) { comments(first: 1 ${after}) { nodes { body } pageInfo { endCursor hasNextPage } } }`,
      )
    ).pullRequest.comments;
  const { endCursor } = (await read()).pageInfo;
  if (first) remove(first, { by: "agent" });
  expect(await read(`after: "${endCursor}"`)).toMatchObject({
    nodes: [{ body: "b" }],
    pageInfo: { hasNextPage: true },
  });
});

it.each([
  ["pullRequests(first: 101) { nodes { id } }", "exceeds"],
  ["pullRequests { nodes { id } }", "must provide"],
  ["pullRequest(number: 7) { id }", "Could not resolve"],
  [
    "pullRequests(first: 100) { nodes { reviews(first: 100) { nodes { comments(first: 100) { nodes { id } } } } } }",
    "too many",
  ],
])("refuses %s", async (fields, message) => {
  await expect((await startFixture()).query(fields)).rejects.toThrow(message);
});

it.each(["description", 'pullRequests(first: 1, labels: ["x"]) { totalCount }', "noSuchField"])(
  "reports %s as a problem",
  async (fields) => {
    const { github, query } = await startFixture();
    await expect(query(fields)).rejects.toThrow();
    expect(github.problems.splice(0)).toHaveLength(1);
  },
);

it("holds a token to its permissions, on both URL layouts", async () => {
  const { github, repository, octokit, client, query, open } = await startFixture();
  const said = comment(await open(), "APPROVE", { by: "admin" });
  const reader = client(workflowToken(repository, { pull_requests: "read" }), `${github.url}/api/v3`);
  const react = `mutation { addReaction(input: { subjectId: "${remarkNodeId(said)}", content: THUMBS_UP }) { clientMutationId } }`;
  expect(await reader.graphql("{ viewer { login } }")).toEqual({ viewer: { login: "github-actions[bot]" } });
  await expect(query('object(expression: "HEAD:") { oid }', reader)).rejects.toThrow("not accessible");
  await expect(reader.graphql(react)).rejects.toThrow("not accessible");
  await octokit.graphql(react);
  expect(said.reactions).toMatchObject([{ content: "THUMBS_UP", by: { login: "rungate[bot]" } }]);
});
