// Plays scenarios against the built product and prints what it published after each step:
//   npm run -s scenario -- --via app|action FILE
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Json, Pull, Remark, Repository } from "./github/model.ts";
import { checkRunShape, statusShape } from "./github/shapes/checks.ts";
import { reportCheck } from "./github/world/checks.ts";
import { openPull, push, pushBranch } from "./github/world/pulls.ts";
import { comment, dismiss, edit, inline, remove, review } from "./github/world/remarks.ts";
import { createRepository, removeRepository } from "./github/world/repositories.ts";
import { type Stage, startStage, type Via } from "./stage.ts";

interface Scenario {
  name: string;
  repo: string;
  base: string;
  steps: Json[];
}

interface Play {
  stage: Stage;
  repository: Repository;
  pull?: Pull;
  remarks: Map<string, Remark>;
}

const SECONDS_BETWEEN_STEPS = 120;
/** Each lane has a stand-in to itself, since scenarios must not share a clock. */
const LANES = 2;

async function take(play: Play, step: Json): Promise<unknown> {
  const { stage, repository, pull, remarks } = play;
  const act = { by: step.by, silent: step.silent };
  if (step.do === "move_base") return pushBranch(repository, repository.defaultBranch, step.base, act);
  if (step.do === "open") {
    const { head, title, branch, fork, draft } = step;
    play.pull = await openPull(repository, { ...act, head, title, branch, fork, draft });
    return;
  }
  if (!pull) throw new Error(`\`${step.do}\` comes before \`open\``);

  const target = () => {
    const remark = step.id === "status" ? stage.comments(pull)[0] : remarks.get(step.id);
    if (!remark) throw new Error(`There is no comment or review \`${step.id}\``);
    return remark;
  };
  switch (step.do) {
    case "push":
      return push(pull, step.head, act);
    case "comment":
      return remarks.set(step.id, comment(pull, step.body, { ...act, viaApp: step.via_app }));
    case "review":
      return remarks.set(step.id, review(pull, step.state, step.body ?? "", { ...act, commit: step.commit }));
    case "inline":
      return remarks.set(step.id, inline(pull, step.path, step.body, act));
    case "edit":
      return edit(target(), step.body ?? target().body + step.append, act);
    case "delete":
      return remove(target(), act);
    case "dismiss":
      return dismiss(target(), act);
    case "ci":
      return reportCheck(repository, pull.head, { name: step.name, conclusion: step.conclusion, silent: step.silent });
    case "rerun":
      return step.silent || stage.pressRerun(pull);
    default:
      throw new Error(`There is no step \`${step.do}\``);
  }
}

function observe({ stage, repository, pull }: Play, firstRequest: number) {
  return {
    checks: stage.checkRuns(repository, pull?.head ?? "").map(checkRunShape),
    statuses: stage.statuses(repository, pull?.head ?? "").map((status) => statusShape(repository, status)),
    comments: pull ? stage.comments(pull).map(({ body }) => body) : [],
    requests: stage.requestsSince(firstRequest).length,
  };
}

/** Prints the observations so far even if a step fails, and says whether every step was taken. */
async function playScenario(stage: Stage, { name, repo, base, steps }: Scenario): Promise<boolean> {
  const { github } = stage;
  const repository = createRepository(github, { path: repo, base, owner: `acme-${github.nextId()}` });
  const play: Play = { stage, repository, remarks: new Map() };
  const observations = [];
  try {
    for (const step of steps) {
      const firstRequest = github.requests.length;
      github.clock.advance(step.after ?? SECONDS_BETWEEN_STEPS);
      await take(play, step);
      await stage.idle();
      if (stage.servers.some((server) => !server.isRunning()))
        throw new Error(`The App ended:\n${stage.servers[0]?.log()}`);
      observations.push(observe(play, firstRequest));
    }
  } catch (error) {
    console.error(`${name}, step ${observations.length + 1}: ${(error as Error).message}`);
  }
  console.log(JSON.stringify({ name, observations }));
  removeRepository(repository);
  return observations.length === steps.length;
}

async function playLane(via: Via, queue: Scenario[]) {
  let stage: Stage | undefined;
  for (let scenario = queue.shift(); scenario; scenario = queue.shift()) {
    stage ??= await startStage({ via });
    if (await playScenario(stage, scenario)) continue;
    process.exitCode = 1;
    await stage.stop();
    stage = undefined;
  }
  await stage?.stop();
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { via: { type: "string" } } });
const [{ via }, [file]] = [values, positionals];
if ((via !== "app" && via !== "action") || !file) {
  console.error("Usage: npm run -s scenario -- --via app|action FILE");
  process.exit(2);
}
const queue: Scenario[] = JSON.parse(readFileSync(file, "utf8"));
await Promise.all(Array.from({ length: LANES }, () => playLane(via, queue)));
