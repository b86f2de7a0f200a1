import { CONFIG_PATH } from "../config/parse.ts";
import { keywordOf } from "../gates/fresh.ts";
import type { Branch } from "./look-up.ts";

/** What an event calls for. An evaluation rebuilds from GitHub's present state, so this says only where to look. */
export type Route =
  | {
      readonly kind: "pull";
      readonly number: number;
      readonly head?: string;
      readonly force?: boolean;
      readonly queueHead?: string;
    }
  /** With `ci`, it matters only if `auto_promote.ci` names that check. */
  | {
      readonly kind: "commit";
      readonly sha: string;
      readonly branch?: Branch;
      readonly force?: boolean;
      readonly ci?: string;
    }
  /** The default branch's configuration may have changed. */
  | { readonly kind: "config" };

interface User {
  readonly login: string;
  readonly type: string;
}

interface Written {
  readonly body: string | null;
  readonly user: User | null;
  readonly state?: string;
}

/** The fields in use, of all the events together. */
interface Payload {
  readonly action?: string;
  readonly sender?: User;
  readonly repository?: { readonly default_branch: string };
  readonly changes?: { readonly body?: { readonly from: string }; readonly title?: object; readonly base?: object };
  readonly issue?: { readonly number: number; readonly pull_request?: object };
  readonly pull_request?: { readonly number: number; readonly head: { readonly sha: string } };
  readonly comment?: Written;
  readonly review?: Written;
  readonly check_run?: { readonly name: string; readonly head_sha: string; readonly external_id: string | null };
  readonly check_suite?: { readonly head_sha: string };
  readonly merge_group?: { readonly head_sha: string; readonly head_ref: string };
  readonly workflow_run?: {
    readonly event: string;
    readonly conclusion: string | null;
    readonly head_sha: string;
    readonly head_branch: string | null;
    readonly head_repository: { readonly full_name: string } | null;
  };
  readonly sha?: string;
  readonly context?: string;
  readonly ref?: string;
  readonly forced?: boolean;
  readonly commits?: readonly Partial<Record<"added" | "modified" | "removed", readonly string[]>>[];
}

const PULL_ACTIONS = ["opened", "synchronize", "reopened", "ready_for_review", "converted_to_draft", "closed"];
const OWN_CHECK = /^rungate( report)?( \(.*\))?$/;

/** Undefined for an event that cannot change a verdict: prose, Rungate's own writes and the like. */
export function routeEvent(name: string, payload: unknown): Route | undefined {
  const event = payload as Payload;
  const { action = "", changes, pull_request: pull, check_run: run } = event;
  switch (name) {
    case "pull_request": {
      const matters = PULL_ACTIONS.includes(action) || (action === "edited" && (changes?.title ?? changes?.base));
      return pull && matters ? { kind: "pull", number: pull.number, head: pull.head.sha } : undefined;
    }
    case "issue_comment":
    case "pull_request_review":
    case "pull_request_review_comment": {
      const number = pull?.number ?? (event.issue?.pull_request && event.issue.number);
      return number && mayHoldDecision(event) ? { kind: "pull", number } : undefined;
    }
    case "check_run":
      if (run && action === "rerequested") {
        const number = Number.parseInt(run.external_id ?? "", 10);
        return number > 0 && OWN_CHECK.test(run.name)
          ? { kind: "pull", number, force: true }
          : { kind: "commit", sha: run.head_sha, force: true };
      }
      return run && action === "completed" ? ciEnded(run.name, run.head_sha) : undefined;
    case "check_suite":
      return event.check_suite && action === "rerequested"
        ? { kind: "commit", sha: event.check_suite.head_sha, force: true }
        : undefined;
    case "status":
      return ciEnded(event.context ?? "", event.sha ?? "");
    case "merge_group":
      return action === "checks_requested" ? routeMergeGroup(event) : undefined;
    case "workflow_run":
      return routeWorkflowRun(event);
    case "push":
      return mayChangeConfig(event) ? { kind: "config" } : undefined;
    default:
      return undefined;
  }
}

function mayHoldDecision({ action, sender, changes, comment, review }: Payload): boolean {
  const { user, body, state } = comment ?? review ?? {};
  // A bot's remark holds no keyword. But the status comment is one, and anyone else's hand on it loses the record.
  if (user?.type === "Bot") {
    const touched = action === "deleted" || (action === "edited" && sender?.login !== user.login);
    return touched && [body, changes?.body?.from].some((text) => text?.includes("rungate:status"));
  }
  const texts = [body ?? "", changes?.body?.from ?? ""];
  return action === "dismissed" || texts.some((text) => keywordOf({ body: text, state: state?.toUpperCase() }));
}

function ciEnded(name: string, sha: string): Route | undefined {
  return OWN_CHECK.test(name) ? undefined : { kind: "commit", sha, ci: name };
}

/** The payload has no number. The ref is `gh-readonly-queue/<base>/pr-<number>-<sha>`, where a base may hold slashes. */
function routeMergeGroup({ merge_group: group }: Payload): Route | undefined {
  const number = Number(/\/pr-(\d+)(?:-[^/]*)?$/.exec(group?.head_ref ?? "")?.[1]);
  return number > 0 ? { kind: "pull", number, queueHead: group?.head_sha } : undefined;
}

/** The relay skips its job for a remark that cannot hold a keyword. */
function routeWorkflowRun({ action, workflow_run: run }: Payload): Route | undefined {
  if (!run || action !== "completed" || (run.conclusion === "skipped" && run.event.startsWith("pull_request_review")))
    return undefined;
  const branch =
    run.head_branch && run.head_repository
      ? { name: run.head_branch, repository: run.head_repository.full_name }
      : undefined;
  return { kind: "commit", sha: run.head_sha, branch };
}

/** A payload lists only so many commits, and says nothing of those that a forced push takes away. */
function mayChangeConfig({ ref, repository, forced, commits = [] }: Payload): boolean {
  if (ref !== `refs/heads/${repository?.default_branch}`) return false;
  const touches = commits.some(({ added = [], modified = [], removed = [] }) =>
    [added, modified, removed].flat().includes(CONFIG_PATH),
  );
  return touches || forced === true || commits.length === 0 || commits.length >= 20;
}
