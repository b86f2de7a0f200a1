import { statusOf } from "../../github/api.ts";
import { Failure } from "../../snapshot/failure.ts";
import { type Client, connect, explain, findRepository, tokenOf } from "../remote.ts";
import type { Shell } from "../shell.ts";
import type { Survey } from "../survey.ts";
import { type Diagnosis, orOk, problem, warning } from "./diagnosis.ts";

interface Requirement {
  readonly context: string;
  /** The app that must report it. */
  readonly source?: number | null;
}

export async function examineRequired({ gate }: Survey, shell: Shell, repo: string | undefined): Promise<Diagnosis[]> {
  if (!tokenOf(shell.env)) {
    return [{ level: "skipped", message: "Whether `rungate` is required: set GITHUB_TOKEN or GH_TOKEN to find out." }];
  }
  try {
    const { branch, required } = await readRequirements(connect(shell.env, await findRepository(shell, repo)));
    const ours = required.filter(({ context }) => context === "rungate");
    const others = ["rungate report", ...(gate?.jobs.map(({ id }) => id) ?? []).filter((id) => id !== "rungate")];
    const wrong = required.find(({ context }) => others.includes(context));
    return orOk(
      [
        ours.length === 0 &&
          problem(
            `\`rungate\` is not required on \`${branch}\`, so a blocked pull request can be merged.`,
            "In Settings > Rules, require the status check `rungate` on that branch.",
          ),
        wrong && warning(`\`${wrong.context}\` is required, which is not the verdict.`, "Require `rungate` alone."),
        !gate &&
          ours.length > 0 &&
          !ours.some(({ source }) => (source ?? 0) > 0) &&
          warning("`rungate` is accepted from any source, so it can be forged.", "Name the App as its source."),
      ],
      `\`rungate\` is required on \`${branch}\`.`,
    );
  } catch (error) {
    const { message, fix } = explain(error, "the repository");
    // A token that is in the environment for another purpose does not make a local repository faulty.
    const level = error instanceof Failure && !repo ? "warning" : "problem";
    return [{ level, message: `Could not tell whether \`rungate\` is required. ${message}`, fix }];
  }
}

/** Rulesets and classic branch protection are separate, and either can require a check. Neither read needs an admin. */
async function readRequirements({
  octokit,
  owner,
  repo,
}: Client): Promise<{ branch: string; required: Requirement[] }> {
  const branch = (await octokit.rest.repos.get({ owner, repo })).data.default_branch;
  const [{ data }, rules] = await Promise.all([
    octokit.rest.repos.getBranch({ owner, repo, branch }),
    octokit.paginate(octokit.rest.repos.getBranchRules, { owner, repo, branch, per_page: 100 }).catch((error) => {
      // Older servers, and plans without rulesets, refuse the question.
      if (statusOf(error) === 404 || /upgrade to/i.test(String(error))) return [];
      throw error;
    }),
  ]);
  const classic = data.protection?.required_status_checks;
  const enforced = data.protection?.enabled !== false && classic?.enforcement_level !== "off" ? classic : undefined;
  const required = [
    ...(enforced?.contexts ?? []).map((context) => ({ context })),
    ...(enforced?.checks ?? []).map(({ context, app_id: source }) => ({ context, source })),
    ...rules
      .flatMap((rule) => (rule.type === "required_status_checks" && rule.parameters?.required_status_checks) || [])
      .map(({ context, integration_id: source }) => ({ context, source })),
  ];
  return { branch, required };
}
