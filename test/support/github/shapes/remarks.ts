import type { InlineComment, IssueComment, Remark, Review } from "../model.ts";
import { associationOf } from "../world/accounts.ts";
import { appShape, nodeId, nullableUserShape } from "./accounts.ts";
import { pullUrls, reactionsShape } from "./pulls.ts";
import { apiUrl } from "./repository.ts";

const KINDS = {
  IssueComment: { prefix: "IC", anchor: "issuecomment-" },
  PullRequestReview: { prefix: "PRR", anchor: "pullrequestreview-" },
  PullRequestReviewComment: { prefix: "PRRC", anchor: "discussion_r" },
};

export function remarkNodeId({ kind, id }: Remark): string {
  return nodeId(KINDS[kind].prefix, id);
}

export function remarkUrl({ pull, kind, id }: Remark): string {
  return `${pullUrls(pull).web}#${KINDS[kind].anchor}${id}`;
}

function sharedFields(remark: Remark) {
  const { repository } = remark.pull;
  return {
    id: remark.id,
    node_id: remarkNodeId(remark),
    html_url: remarkUrl(remark),
    body: remark.body,
    user: nullableUserShape(repository.world, remark.author),
    author_association: associationOf(repository, remark.author),
  };
}

function commentFields(comment: IssueComment | InlineComment, folder: string) {
  const url = `${apiUrl(comment.pull.repository)}/${folder}/comments/${comment.id}`;
  const updated_at = comment.editedAt ?? comment.createdAt;
  return { ...sharedFields(comment), url, created_at: comment.createdAt, updated_at, reactions: reactionsShape(url) };
}

export function issueCommentShape(comment: IssueComment) {
  return {
    ...commentFields(comment, "issues"),
    issue_url: pullUrls(comment.pull).issue,
    performed_via_github_app: comment.viaApp ? appShape(comment.pull.repository.world, comment.viaApp) : null,
  };
}

/** REST shows no sign that a review was edited. */
export function reviewShape(review: Review) {
  const { api } = pullUrls(review.pull);
  return {
    ...sharedFields(review),
    state: review.state,
    commit_id: review.commit,
    submitted_at: review.state === "PENDING" ? undefined : review.createdAt,
    pull_request_url: api,
    _links: { html: { href: remarkUrl(review) }, pull_request: { href: api } },
  };
}

export function inlineCommentShape(comment: InlineComment) {
  const fields = commentFields(comment, "pulls");
  const { api } = pullUrls(comment.pull);
  return {
    ...fields,
    pull_request_review_id: comment.review.id,
    pull_request_url: api,
    path: comment.path,
    commit_id: comment.pull.head,
    original_commit_id: comment.originalCommit,
    diff_hunk: "@@ -0,0 +1 @@",
    position: 1,
    original_position: 1,
    line: 1,
    original_line: 1,
    side: "RIGHT",
    start_line: null,
    original_start_line: null,
    start_side: null,
    _links: { self: { href: fields.url }, html: { href: fields.html_url }, pull_request: { href: api } },
  };
}
