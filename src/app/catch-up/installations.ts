import type { Octokit } from "../clients.ts";
import type { CatchUpJob } from "../job.ts";
import type { Retry } from "../queue/queue.ts";
import type { Service } from "../service.ts";
import type { Wanted } from "./open-pulls.ts";
import { pagesOf } from "./pages.ts";
import { sweep } from "./sweep.ts";

interface Installation {
  id: number;
  suspended_at: string | null;
}

interface Repositories {
  repositories: {
    id: number;
    name: string;
    owner: { login: string };
    archived: boolean;
    disabled: boolean;
    /** Counts pull requests too. */
    open_issues_count: number;
  }[];
}

export async function queueSweeps({ queue }: Service, app: Octokit): Promise<void> {
  for await (const page of pagesOf<Installation[]>(app, "/app/installations")) {
    for (const { id, suspended_at } of page) {
      if (!suspended_at) await queue.add({ kind: "sweep", installation: id, since: Date.now() });
    }
  }
}

export async function sweepInstallation(
  service: Service,
  job: CatchUpJob,
  octokit: Octokit,
): Promise<Retry | undefined> {
  const { installation } = job;
  const wanted: Wanted[] = [];
  for await (const { repositories } of pagesOf<Repositories>(octokit, "/installation/repositories")) {
    for (const { id, name, owner, archived, disabled, open_issues_count: atMost } of repositories) {
      if (archived || disabled || atMost === 0) continue;
      wanted.push({ repository: { installation, repositoryId: id, owner: owner.login, repo: name }, atMost });
    }
  }
  const wait = service.clientOf(installation).limits.lowUntil() - Date.now();
  return wait > 0 ? { job, delay: wait } : sweep(service, job, octokit, wanted);
}
