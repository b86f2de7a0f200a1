import { git } from "../git/git.ts";
import { renderJson } from "../report/json.ts";
import { renderText } from "../report/text.ts";
import { Failure } from "../snapshot/failure.ts";
import { oneOf, readArguments } from "./arguments.ts";
import { EXIT_CODES } from "./exit-code.ts";
import { connect, explain, findPullRequest, findRepository, remoteOf } from "./remote.ts";
import { complain, print, type Shell, wantsColour } from "./shell.ts";
import { poll } from "./status/poll.ts";
import { type Published, watchPullRequest } from "./status/published.ts";

const NO_ANSWER = 3;

export async function run(args: string[], shell: Shell): Promise<number> {
  const { values, positionals } = readArguments(
    "status",
    args,
    {
      repo: { type: "string" },
      format: { type: "string" },
      wait: { type: "boolean" },
      gate: { type: "string" },
      timeout: { type: "string", default: "1800" },
      interval: { type: "string", default: "5" },
    },
    1,
  );
  const format = oneOf("--format", values.format, ["text", "json"]);
  const pace = { timeout: seconds("--timeout", values.timeout), interval: seconds("--interval", values.interval) };
  if (values.gate && !values.wait) throw new Failure("`--gate` says what to wait for.", "Add `--wait`.");
  const [named] = positionals;
  const { api, number } = await (named ? findPullRequest(named, shell, values.repo) : ofThisBranch(shell, values.repo));

  const look = watchPullRequest(api, number);
  const isSettled = (published: Published): boolean => !published.open || !awaitsOthers(published, values.gate);
  const published = await (values.wait ? poll(look, isSettled, pace) : look()).catch((error) => {
    throw explain(error, `${api.owner}/${api.repo}#${number}`);
  });

  const { report, head } = published;
  if (!published.open) complain(shell, `Pull request #${number} is closed.`);
  else if (values.wait && !isSettled(published)) complain(shell, `Still waiting after ${pace.timeout} seconds.`);
  if (!named && (await git(["rev-parse", "HEAD"], { cwd: shell.cwd() })).trim() !== head) {
    complain(shell, `This is about ${head.slice(0, 7)}, the head on GitHub, which is not the commit checked out here.`);
  }
  if (!report) {
    const next = `Rungate has no verdict for ${head.slice(0, 7)} yet. Use \`--wait\`; if none comes, run \`rungate doctor\`.`;
    print(shell, format === "json" ? JSON.stringify({ verdict: null, head, next }, null, 2) : next);
    return NO_ANSWER;
  }
  print(shell, format === "json" ? renderJson(report) : renderText(report, { colour: wantsColour(shell) }));
  return values.wait && awaitsOthers(published, values.gate) ? NO_ANSWER : EXIT_CODES[report.verdict];
}

/** With no gate open, WAITING means that artifacts are missing, which no amount of waiting cures. */
function awaitsOthers({ report }: Published, gate: string | undefined): boolean {
  if (!report) return true;
  if (report.verdict !== "WAITING") return false;
  const ids = report.gates.map(({ id }) => id);
  const wanted = gate === undefined ? ids : [oneOf("--gate", gate, ids)];
  return report.gates.some(({ id, state }) => state === "open" && wanted.includes(id));
}

function seconds(option: string, value: string): number {
  if (Number(value) > 0 && Number(value) <= 604_800) return Number(value);
  throw new Failure(`\`${option}\` cannot be \`${value}\`.`, "Give a number of seconds, up to a week.");
}

async function ofThisBranch(shell: Shell, option: string | undefined) {
  const cwd = shell.cwd();
  const fix = "Name one: `rungate status 12`.";
  const local = (await git(["branch", "--show-current"], { cwd })).trim();
  if (!local) throw new Failure("No branch is checked out, so there is no pull request to look for.", fix);

  const api = connect(shell.env, await findRepository(shell, option));
  const { octokit, owner, repo } = api;
  const setting = (key: string): Promise<string> =>
    git(["config", "--default", "", `branch.${local}.${key}`], { cwd }).then((value) => value.trim());
  const [remote, tracked] = await Promise.all([setting("remote"), setting("merge")]);
  const owners = await Promise.all([remote, "origin"].map(async (name) => (await remoteOf(shell, name))?.owner));
  // A branch may be pushed under another name, and to a fork.
  for (const branch of new Set([local, tracked.replace(/^refs\/heads\//, "") || local])) {
    for (const from of new Set([...owners, owner].filter(Boolean))) {
      const { data } = await octokit.rest.pulls.list({ owner, repo, head: `${from}:${branch}` }).catch((error) => {
        throw explain(error, `${owner}/${repo}`);
      });
      // A branch that was cut from the default branch often tracks it.
      const pull = data.find(({ base }) => branch === local || branch !== base.repo.default_branch);
      if (pull) return { api, number: pull.number };
    }
  }
  throw new Failure(`The branch \`${local}\` has no open pull request in ${owner}/${repo}.`, fix);
}
