import type { Assessment } from "../evaluate.ts";
import type { Briefing } from "../report/briefing.ts";
import { compareVerdicts } from "../report/verdict.ts";
import { Failure } from "../snapshot/failure.ts";
import type { Api } from "./api.ts";
import { type CommitCheck, readCommitChecks } from "./commit-checks.ts";
import { assessUnread, type Inspection, inspect, type Settings } from "./inspect.ts";
import { publishComment } from "./publish-comment.ts";
import { publishVerdict, type Surface, settleAll } from "./publish-verdict.ts";
import { type Pull, readPull } from "./pull.ts";

export interface Request extends Settings {
  readonly number: number;
  readonly surface: Surface;
  /** The head that the event named, for ERROR if GitHub cannot say. */
  readonly head?: string;
  /** Publish even what GitHub already shows, as Re-run needs. */
  readonly force?: boolean;
  /** The merge-queue commit that the event named. */
  readonly queueHead?: string;
}

/** There is no report for a pull request that is closed, or about which the App is silent. */
export interface Result extends Partial<Assessment> {
  readonly head?: string;
  /** The checks that `auto_promote.ci` names. */
  readonly ci?: string[];
  /** The exception that left the verdict at ERROR or unpublished. Trying again may clear it. */
  readonly fault?: unknown;
}

/** Reads, decides and publishes. The caller runs one of these at a time for each pull request. Never throws. */
export async function gatePullRequest(api: Api, request: Request): Promise<Result> {
  const faults: unknown[] = [];
  const attempt = <T>(step: Promise<T>): Promise<T | undefined> => step.catch((error) => void faults.push(error));
  let pull: Pull | undefined;
  let own: Inspection;
  try {
    pull = await readPull(api, request.number);
    if (!pull.open) {
      for (const { number } of (await pull.readRest()).siblings) await attempt(republish(api, { ...request, number }));
      return { head: pull.head, fault: faults[0] };
    }
    own = await inspect(api, pull, request);
  } catch (error) {
    return publishUnread(api, request, pull, error);
  }

  const known = { head: pull.head, ci: pull.config.value?.auto_promote.ci ?? [] };
  if (isSilent(own, request)) return { ...known, fault: own.fault };

  // The comment is written even if the verdict was not, so that no decision is lost.
  const shared = await attempt(publishShared(api, own, request));
  await attempt(publishComment(api, own, shared?.heldBy));
  if (shared?.wrote && own.rest.siblings.length > 0) await attempt(republish(api, { ...request, force: false }));

  const others = [
    ...own.leftBehind,
    ...own.rest.siblings.filter(({ sameName }) => !sameName).map(({ number }) => number),
  ];
  for (const number of others) await attempt(republish(api, { ...request, number, force: false }));
  const { report, briefing } = shared?.worst ?? own;
  return { ...known, report, briefing, fault: own.fault ?? shared?.fault ?? faults[0] };
}

function isSilent({ uninvited }: Inspection, { surface }: Request): boolean {
  return uninvited && surface === "app";
}

/** A check belongs to a commit, so open pull requests that share a head and a name share the worst verdict. */
async function publishShared(api: Api, own: Inspection, request: Request) {
  const { pull, rest } = own;
  const siblings = await Promise.all(
    rest.siblings
      .filter(({ sameName }) => sameName)
      .map(async ({ number }): Promise<(Assessment & { fault?: unknown })[]> => {
        try {
          const other = await inspect(api, await readPull(api, number), request);
          return other.pull.open && other.pull.head === pull.head && !isSilent(other, request) ? [other] : [];
        } catch (error) {
          return [
            {
              ...assessUnread(error, { head: pull.head, number }),
              fault: error instanceof Failure ? undefined : error,
            },
          ];
        }
      }),
  );
  const [worst = own] = [own, ...siblings.flat()].sort(
    ({ report: a }, { report: b }) =>
      compareVerdicts(a.verdict, b.verdict) || (a.pull_request ?? 0) - (b.pull_request ?? 0),
  );

  async function publishOn(
    sha: string,
    assessment: Assessment,
    checks: Promise<readonly CommitCheck[]> | readonly CommitCheck[],
  ) {
    const shown = request.force ? [] : (await checks).filter(({ by }) => by === pull.self);
    return publishVerdict(api, assessment, {
      surface: request.surface,
      sha,
      suffix: pull.suffix,
      repositoryUrl: pull.repositoryUrl,
      shown,
    });
  }
  const queued = new Set([pull.queued?.oid, request.queueHead].filter((sha) => sha !== undefined));
  const [wrote] = await settleAll([
    publishOn(pull.head, worst, rest.checks),
    ...[...queued].map((sha) =>
      publishOn(
        sha,
        worst,
        readCommitChecks(api, sha, pull.queued).catch(() => []),
      ),
    ),
  ]);
  const { verdict, pull_request: number = 0 } = worst.report;
  const heldBy: Briefing["heldBy"] = verdict === own.report.verdict ? undefined : { number, verdict };
  return { wrote, worst, heldBy, fault: worst.fault };
}

/**
 * Brings a head's check up to date and leaves the records alone, so it needs no turn in the pull request's queue. An
 * evaluation that overlaps may write in between, so this looks again until the check already says what it finds.
 */
async function republish(api: Api, request: Request): Promise<void> {
  for (let round = 0; round < 3; round += 1) {
    const pull = await readPull(api, request.number);
    const inspection = pull.open ? await inspect(api, pull, request) : undefined;
    if (!inspection || isSilent(inspection, request)) return;
    const { wrote, fault } = await publishShared(api, inspection, {
      ...request,
      queueHead: undefined,
      force: request.force && round === 0,
    });
    if (fault) throw fault;
    if (!wrote) return;
  }
  throw new Error("The verdicts of pull requests that share a head kept changing.");
}

/** The conversation may hold a BLOCK, so a pass that is showing must not stay. The record is not touched. */
async function publishUnread(api: Api, request: Request, pull: Pull | undefined, error: unknown): Promise<Result> {
  const { octokit, owner, repo } = api;
  const { number, surface } = request;
  const fault = error instanceof Failure ? undefined : error;
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  const rest = pull
    ? undefined
    : await octokit.request(route, { owner, repo, pull_number: number }).catch(() => undefined);
  if (pull?.open === false || rest?.data.state === "closed") return { fault };

  const head = pull?.head ?? rest?.data.head.sha ?? request.head;
  const assessment = assessUnread(error, { head: head ?? "", number });
  const repositoryUrl = pull?.repositoryUrl ?? rest?.data.base.repo.html_url ?? `https://github.com/${owner}/${repo}`;
  const commits = new Set([head, pull?.queued?.oid, request.queueHead].filter((sha) => sha !== undefined));
  const writes = [...commits].map((sha) =>
    publishVerdict(api, assessment, { surface, sha, suffix: pull?.suffix ?? "", repositoryUrl, shown: [] }),
  );
  const unwritten = await settleAll(writes).then(
    () => undefined,
    (cause: unknown) => cause,
  );
  return { ...assessment, head, fault: fault ?? unwritten };
}
