import { Octokit } from "@octokit/rest";
import { expect, onTestFinished } from "vitest";
import { installationToken } from "../support/github/auth.ts";
import type { WebhookEvent } from "../support/github/model.ts";
import { type GitHubOptions, startGitHub } from "../support/github/stand-in.ts";
import { type OpenOptions, openPull } from "../support/github/world/pulls.ts";
import { createRepository } from "../support/github/world/repositories.ts";
import { createGitRepository, type Files } from "../support/repository.ts";

const quiet = { debug() {}, info() {}, warn() {}, error() {} };

/** One repository on a stand-in that validates all its traffic, and fails the test if any of it is invalid. */
export async function startFixture(files: Files = { "README.md": "# Widgets\n" }, options: GitHubOptions = {}) {
  const github = await startGitHub({ validate: true, ...options });
  const git = createGitRepository();
  onTestFinished(async () => {
    await github.stop();
    git.remove();
    expect(github.problems).toEqual([]);
  });
  const base = git.commit(files);
  const repository = createRepository(github, { path: git.path, base, name: "widgets" });
  const events: WebhookEvent[] = [];
  github.listeners.add((event) => events.push(event));
  const client = (auth: string, baseUrl = github.url) => new Octokit({ auth, baseUrl, log: quiet });
  const octokit = client(installationToken(repository));
  return {
    github,
    git,
    base,
    repository,
    events,
    client,
    octokit,
    at: { owner: "acme", repo: "widgets" },
    open: (change: Files = { "a.txt": "a\n" }, more: Partial<OpenOptions> = {}) =>
      openPull(repository, { head: git.commit(change, { parent: base }), ...more }),
    async query(fields: string, as = octokit) {
      const data = await as.graphql<WebhookEvent["payload"]>(
        `{ repository(owner: "acme", name: "widgets") { ${fields} } }`,
      );
      return data.repository;
    },
  };
}

export function numberedFiles(count: number, folder = "src"): Files {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${folder}/${index % 50}/${index}.txt`, `${folder} ${index}\n`]),
  );
}
