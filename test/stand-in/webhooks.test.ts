import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { postStatus, reportCheck, rerequestCheckRun, rerequestCheckSuite } from "../support/github/world/checks.ts";
import {
  close,
  enqueue,
  push,
  pushBranch,
  reopen,
  retarget,
  retitle,
  setDraft,
} from "../support/github/world/pulls.ts";
import { comment, commentOnIssue, dismiss, edit, inline, remove, review } from "../support/github/world/remarks.ts";
import { finishWorkflow } from "../support/github/world/workflow-runs.ts";
import { startFixture } from "./fixture.ts";

it("sends every event in the shape of GitHub's description", async () => {
  const { repository, events, open, git, base } = await startFixture();
  const by = { by: "maintainer" };
  const pull = await open();
  await open(undefined, { fork: true, by: "dependabot[bot]" });
  await push(pull, git.commit({ b: "b" }, { parent: pull.head }));
  await pushBranch(repository, "next", base);
  await retarget(pull, "next");
  await retitle(pull, "Other");
  await setDraft(pull, true);
  await setDraft(pull, false);
  await enqueue(pull);
  await close(pull);
  await reopen(pull);
  for (const remark of [
    comment(pull, "a", { by: "rungate[bot]" }),
    inline(pull, "b", "a", by),
    review(pull, "APPROVED", "", by),
  ]) {
    edit(remark, "b", by);
    (remark.kind === "PullRequestReview" ? dismiss : remove)(remark, by);
  }
  commentOnIssue(repository, "APPROVE", by);
  rerequestCheckRun(await reportCheck(repository, pull.head, { name: "test", conclusion: "success", app: "rungate" }));
  await rerequestCheckSuite(repository, pull.head);
  await postStatus(repository, pull.head, { ...by, state: "success" });
  await finishWorkflow(pull, "CI", { test: "success" });

  const actions = (name: string) =>
    [...new Set(events.filter((event) => event.name === name).map(({ payload }) => payload.action))].sort().join(" ");
  expect(Object.fromEntries(events.map(({ name }) => [name, actions(name)]))).toEqual({
    check_run: "completed created rerequested",
    check_suite: "completed requested rerequested",
    issue_comment: "created deleted edited",
    merge_group: "checks_requested destroyed",
    pull_request: "closed converted_to_draft edited opened ready_for_review reopened synchronize",
    pull_request_review: "dismissed edited submitted",
    pull_request_review_comment: "created deleted edited",
    push: "",
    status: "",
    workflow_run: "completed",
  });
});

it("signs the events that the App subscribes to, and does not repeat one that failed", async () => {
  const { github, open } = await startFixture();
  const { deliveries } = github;
  const received: string[] = [];
  const server = createServer(async (request, response) => {
    const signature = createHmac("sha256", deliveries.secret)
      .update(await text(request))
      .digest("hex");
    if (request.headers["x-hub-signature-256"] === `sha256=${signature}`)
      received.push(String(request.headers["x-github-event"]));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  deliveries.ports.push((server.address() as AddressInfo).port);
  deliveries.fails = ({ name }) => name === "check_run";

  const pull = await open(undefined, { silent: true });
  await finishWorkflow(pull, "CI", { test: "success" });
  await deliveries.settled();
  expect(received).toEqual(["check_suite"]);
  expect(deliveries.log.filter(({ ok }) => !ok)).toHaveLength(2);
});
