import { describe, expect, it } from "vitest";
import { FAULT_KINDS } from "../support/github/traffic.ts";
import { shareRungate } from "../support/harness.ts";
import { baseFiles, finished } from "../support/runs.ts";

const env = { RUNGATE_RETRY_SECONDS: "0.02", RUNGATE_TIMEOUT_SECONDS: "1.5" };
const rungate = await shareRungate({ via: "app", app: { env } });
const { github } = rungate;
const now = { wait: false };
let count = 0;

/** Content of its own, so that the cache cannot spare one pull request a read that another made. */
const fresh = () => ({ ...finished, "README.md": `# Ledger ${count++}\n` });

async function promoted(repository) {
  const pull = await repository.open(fresh(), now);
  await repository.settle();
  await pull.comment("maintainer", "APPROVE all", now);
  await repository.settle();
  expect(pull.verdict()).toBe("PROMOTE");
  return pull;
}

/** Each prepares a pull request, and returns the step whose evaluation meets the fault. */
const EVALUATIONS = [
  {
    name: "the first evaluation, which creates the comment",
    verdict: "WAITING",
    prepare: async (repository) => () => repository.open(fresh(), now),
  },
  {
    name: "a push out of scope after PROMOTE",
    verdict: "BLOCK",
    async prepare(repository) {
      const pull = await promoted(repository);
      return () => pull.push({ "src/accounts/login.ts": `// ${count++}\n` }, now).then(() => pull);
    },
  },
  {
    name: "an APPROVE",
    verdict: "PROMOTE",
    async prepare(repository) {
      const pull = await repository.open(fresh(), now);
      await repository.settle();
      return () => pull.comment("maintainer", "APPROVE all", now).then(() => pull);
    },
  },
  {
    name: "a BLOCK after PROMOTE",
    verdict: "BLOCK",
    async prepare(repository) {
      const pull = await promoted(repository);
      return () => pull.comment("second-maintainer", "BLOCK not yet", now).then(() => pull);
    },
  },
  {
    name: "an APPROVE by the author, which gets a reply",
    verdict: "WAITING",
    replies: 1,
    async prepare(repository) {
      const pull = await repository.open(fresh(), now);
      await repository.settle();
      return () => pull.comment("agent", "APPROVE all", now).then(() => pull);
    },
  },
];

/** Plays the step once for each fault, each in an installation of its own so that they can run together. */
async function play({ prepare }, faults) {
  const repositories = faults.map(() => ({
    ...rungate.repository(baseFiles),
    settle: () => rungate.idle({ retries: true }),
  }));
  const steps = await Promise.all(repositories.map(prepare));
  const first = github.requests.length;
  const runsBefore = new Set(repositories.flatMap(({ state }) => [...state.checkRuns.values()].flat()));
  const ownedBy =
    ({ state }) =>
    (request) =>
      !request.mintsToken && request.caller?.organization === state.organization;
  const traps = faults.map(
    (fault, index) => fault && github.fail({ ...fault, seconds: 0, match: ownedBy(repositories[index]) }),
  );
  const pulls = await Promise.all(steps.map((step) => step()));
  await rungate.idle({ retries: true });
  return pulls.map((pull, index) => {
    traps[index]?.clear();
    const newRuns = [...pull.state.repository.checkRuns.values()].flat().filter((run) => !runsBefore.has(run));
    return {
      fault: faults[index],
      hit: traps[index]?.hits > 0,
      requests: github.requests.slice(first).filter(ownedBy(repositories[index])).length,
      verdict: pull.verdict(),
      comments: pull.comments().length,
      shown: pull.comments()[0]?.body.includes(pull.verdict()),
      wentGreen: newRuns.some(({ conclusion }) => conclusion === "success"),
    };
  });
}

describe.each(EVALUATIONS)("when a request fails during $name", (evaluation) => {
  const { verdict, replies = 0 } = evaluation;
  const right = { verdict, comments: 1 + replies, shown: true, wentGreen: verdict === "PROMOTE" };

  it("is never wrongly green, loses and repeats no comment, and ends at the right verdict, whichever request and fault", async () => {
    const [clean] = await play(evaluation, [undefined]);
    expect(clean).toMatchObject(right);
    for (let nth = 1; nth <= clean.requests; nth++) {
      const faults = FAULT_KINDS.map((kind) => ({ kind, nth }));
      expect(await play(evaluation, faults)).toMatchObject(faults.map((fault) => ({ ...right, fault, hit: true })));
    }
  }, 300_000);
});
