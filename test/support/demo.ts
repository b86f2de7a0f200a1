// Takes one pull request through the real App, against the GitHub stand-in, and prints what a reviewer would see.
import colors from "picocolors";
import { hostRepository, type PullRequest } from "./hosted-repository.ts";
import { baseFiles, code, contract, planned, reports } from "./runs.ts";
import { startStage } from "./stage.ts";

const OUT_OF_SCOPE = "src/accounts/login.ts";

let steps = 0;

function show(pull: PullRequest, happened: string, expected: string, { withComment = false } = {}) {
  const check = pull.check();
  const verdict = pull.verdict();
  const paint = verdict === "PROMOTE" ? colors.green : verdict === "WAITING" ? colors.yellow : colors.red;
  const gates = Object.entries(pull.gates()).map(([gate, state]) => `${gate}: ${state}`);
  const comment = (pull.comments()[0]?.body ?? "")
    .replace(/<!--[\s\S]*?-->/g, "")
    .trim()
    .split("\n");

  console.log(`\n${colors.bold(`${++steps}. ${happened}`)}\n`);
  console.log(`   Check    ${paint(`${check?.conclusion}`)}  ${check?.output.title}`);
  console.log(`   Gates    ${gates.join(", ")}`);
  console.log(`   Merging  ${pull.isMergeable() ? "allowed" : "blocked"}\n`);
  for (const line of withComment ? comment : comment.slice(0, 1)) console.log(`   ${colors.dim("│")} ${line}`);
  if (verdict !== expected) throw new Error(`Expected ${expected}, but the verdict is ${verdict}.`);
}

const stage = await startStage({ via: "app" });
const repository = hostRepository(stage, baseFiles, { owner: "acme", name: "ledger" });
try {
  console.log(`Rungate's App is running against a stand-in for GitHub at ${stage.github.url}.`);

  const stray = { [OUT_OF_SCOPE]: "export const attempts = 1000;\n" };
  const pull = await repository.open(
    { ...contract, ...stray },
    { title: "Send invoice reminders", branch: "reminders" },
  );
  show(pull, "An agent opens a pull request, and changes a file that its manifest does not allow.", "BLOCK", {
    withComment: true,
  });

  await pull.push({ [OUT_OF_SCOPE]: baseFiles[OUT_OF_SCOPE] ?? null }, { subject: "Restore the login limit" });
  show(pull, "The agent restores the file.", "WAITING");

  await pull.comment("agent", "APPROVE");
  show(pull, "The agent comments APPROVE on its own work, which does not count.", "WAITING");
  console.log(
    `\n   Reply    ${pull
      .comments()
      .at(-1)
      ?.body.replace(/<!--[\s\S]*?-->/g, "")
      .trim()}`,
  );

  await pull.comment("maintainer", "APPROVE");
  show(pull, "A maintainer comments APPROVE, which passes the manifest gate.", "WAITING");

  await pull.push(planned, { subject: "Plan the reminders" });
  await pull.comment("maintainer", "APPROVE plan");
  show(pull, "The agent pushes its plan, and the maintainer approves it.", "WAITING");

  await pull.push({ ...code, ...reports }, { subject: "Send invoice reminders" });
  show(pull, "The agent pushes the code and its reports. The first two approvals still hold.", "WAITING");

  await pull.review("maintainer", "APPROVED");
  show(pull, "The maintainer submits an approving review, which passes the last gate.", "PROMOTE", {
    withComment: true,
  });
} catch (error) {
  console.error(`\n${(error as Error).message}\n${stage.servers[0]?.log()}`);
  process.exitCode = 1;
} finally {
  await stage.stop();
  repository.git.remove();
}
