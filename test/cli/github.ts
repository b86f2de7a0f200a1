import { onTestFinished } from "vitest";
import { personalToken } from "../support/github/auth.ts";
import { startGitHub } from "../support/github/stand-in.ts";
import { createRepository } from "../support/github/world/repositories.ts";
import { createGitRepository } from "../support/repository.ts";

export const environmentFor = (github) => ({ GITHUB_API_URL: github.url, GH_TOKEN: personalToken(github, "agent") });

/** A stand-in with one repository and no Rungate attached. */
export async function bareGitHub(files = {}) {
  const github = await startGitHub({ validate: "requests" });
  const git = createGitRepository();
  onTestFinished(async () => {
    await github.stop();
    git.remove();
  });
  const base = git.commit({ "README.md": "# Ledger\n", ...files });
  const state = createRepository(github, { owner: "acme", name: "ledger", path: git.path, base });
  return { github, git, base, state, env: environmentFor(github) };
}
