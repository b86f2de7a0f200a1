import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { checksNamed, ciChecksOf, exactNames } from "../../src/cli/ci-checks.ts";
import { fits, toWorkflow } from "../../src/cli/workflows.ts";

const checksOf = (job, on = "pull_request") =>
  ciChecksOf([toWorkflow("ci.yml", parse(`on: ${on}\njobs:\n  test: ${job}`))]);
const expression = (text) => `$\{{ ${text} }}`;

describe("the names of CI checks", () => {
  it.each([
    ["{}", ["test"]],
    ["{ name: Unit tests }", ["Unit tests"]],
    ["{ strategy: { matrix: { os: [linux, mac], node: [20] } } }", ["test (linux, 20)", "test (mac, 20)"]],
    [`{ name: "On ${expression("matrix.os")}", strategy: { matrix: { os: [linux, mac] } } }`, ["On linux", "On mac"]],
  ])("are exact for the job %s", (job, names) => {
    expect(exactNames(checksOf(job))).toEqual(names);
  });

  it.each([
    [`{ strategy: { matrix: "${expression("fromJSON(x)")}" } }`, "test (a, 1)", "test"],
    ["{ strategy: { matrix: { include: [{ os: linux }] } } }", "test (linux)", "tests (linux)"],
    ["{ uses: ./.github/workflows/shared.yml }", "test / build", "build"],
    [`{ name: "Build ${expression("inputs.what")}" }`, "Build docs", "Test docs"],
  ])("are matched by shape for the job %s", (job, matching, other) => {
    const checks = checksOf(job);
    expect([
      exactNames(checks).length,
      checksNamed(checks, matching).length,
      checksNamed(checks, other).length,
    ]).toEqual([0, 1, 0]);
  });

  it.each([
    ["push", 1],
    ["[schedule, pull_request]", 1],
    ['{ push: { branches: ["**"] } }', 1],
    ["{ push: { branches: [main] } }", 0],
    ['{ push: { tags: ["v*"] } }', 0],
    ["workflow_dispatch", 0],
  ])("count for `on: %s` only if they reach a pull request", (on, count) => {
    expect(checksOf("{}", on)).toHaveLength(count);
  });

  it("fit their parts as a regular expression would", () => {
    const word = fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 4 });
    fc.assert(
      fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), word, (parts, name) => {
        return fits(parts, name) === new RegExp(`^${parts.join(".*")}$`).test(name);
      }),
      { seed: 5, numRuns: 2000 },
    );
  });
});
