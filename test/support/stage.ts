import { type Runner, type RunnerOptions, startRunner } from "./drivers/actions/runner.ts";
import { type AppOptions, type AppServer, startApp } from "./drivers/app.ts";
import { latestCheckRuns, latestStatuses } from "./github/lookup.ts";
import type { CheckRun, IssueComment, Pull, Repository, Status } from "./github/model.ts";
import { type GitHubOptions, startGitHub } from "./github/stand-in.ts";
import type { LoggedRequest } from "./github/traffic.ts";
import { rerequestCheckRun, rerequestCheckSuite } from "./github/world/checks.ts";

export type Via = "app" | "action";

export interface StageOptions {
  via: Via;
  github?: GitHubOptions;
  app?: AppOptions;
  runner?: RunnerOptions;
}
export type Stage = Awaited<ReturnType<typeof startStage>>;

/** A stand-in with the built product attached to it, as the App or as the Action. */
export async function startStage(options: StageOptions) {
  const { via } = options;
  const github = await startGitHub(options.github);
  const product = via === "app" ? github.app : github.actionsApp;
  const servers: AppServer[] = [];
  const runner: Runner | undefined = via === "action" ? startRunner(github, options.runner) : undefined;

  /** Starts one more server: a replica, or a successor to one that was stopped. */
  async function startServer(app = options.app): Promise<AppServer> {
    const server = await startApp(github, app);
    servers.push(server);
    return server;
  }

  async function stop() {
    await Promise.all(servers.map((server) => server.stop()));
    await github.stop();
    await runner?.stop();
  }

  const checkRuns = (repository: Repository, sha: string): CheckRun[] =>
    latestCheckRuns(repository, sha).filter(({ app, isJob }) => app === product && !isJob);

  if (via === "app") {
    await startServer().catch(async (error) => {
      await stop();
      throw error;
    });
  }

  return {
    via,
    github,
    servers,
    runner,
    startServer,
    stop,
    /** The product's newest check run of each name. */
    checkRuns,
    /** The product's newest status of each context, unless someone has posted over it. */
    statuses: (repository: Repository, sha: string): Status[] =>
      latestStatuses(repository, sha).filter(({ creator }) => creator === product.bot),
    comments: (pull: Pull): IssueComment[] => pull.comments.filter(({ author }) => author === product.bot),
    /** The product's requests from the log's `start` on, token minting aside. */
    requestsSince: (start: number): LoggedRequest[] =>
      github.requests.slice(start).filter(({ mintsToken, caller }) => !mintsToken && caller?.kind !== "personal"),

    /** Waits until the product has nothing left to do, and throws if the stand-in has met a problem. */
    async idle(wait: { retries?: boolean; timeoutMs?: number } = {}) {
      await runner?.idle();
      for (let started = -1; started !== github.deliveries.started(); ) {
        started = github.deliveries.started();
        await github.deliveries.settled();
        for (const server of servers) if (server.isRunning()) await server.idle(wait);
      }
      if (github.problems.length > 0) throw new Error([...new Set(github.problems.splice(0))].join("\n"));
    },

    async pressRerun({ repository, head }: Pull) {
      const run = checkRuns(repository, head).at(-1);
      if (runner) runner.rerun(repository);
      else if (run) rerequestCheckRun(run);
      else await rerequestCheckSuite(repository, head);
    },
  };
}
