import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { personalToken } from "../../test/support/github/auth.ts";
import { latestStatuses } from "../../test/support/github/lookup.ts";
import type { Input } from "../inputs/change.ts";
import type { Rig } from "../rig/rig.ts";
import { describeTraffic, type Sample } from "../rig/sample.ts";

const PACKAGES = ["danger@14", "picomatch@4", "yaml@2"];

export interface Danger {
  folder: string;
  version: string;
}

/** Installs into RUNGATE_BENCH_DANGER_DIR, where a later run finds it again, or else into the scratch folder. */
export function installDanger(scratch: string): Danger {
  const folder = resolve(process.env.RUNGATE_BENCH_DANGER_DIR || join(scratch, "danger"));
  const manifestOf = (name: string) => join(folder, "node_modules", name.split("@")[0], "package.json");
  mkdirSync(folder, { recursive: true });
  if (!PACKAGES.map(manifestOf).every(existsSync)) {
    const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...flags, ...PACKAGES], { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  copyFileSync(join(import.meta.dirname, "dangerfile.cjs"), join(folder, "dangerfile.js"));
  return { folder, version: JSON.parse(readFileSync(manifestOf("danger"), "utf8")).version };
}

/** `danger ci`, without the cost of npx. `ms` is the whole process, and `toVerdict` ends when its status is out. */
export async function timeDanger(rig: Rig, { folder }: Danger, input: Input): Promise<Sample> {
  const pull = await rig.open(input);
  const env = {
    DANGER_FAKE_CI: "1",
    DANGER_TEST_REPO: pull.repository.fullName,
    DANGER_TEST_PR: String(pull.number),
    DANGER_GITHUB_API_TOKEN: personalToken(rig.github, "admin"),
    DANGER_GITHUB_API_BASE_URL: rig.wire.url,
  };
  const main = join(folder, "node_modules/danger/distribution/commands/danger.js");
  const { start, ms, stdout, stderr } = await rig.time([main, "ci"], { cwd: folder, env });
  rig.assertNoProblems();

  const body = pull.comments.find(({ author }) => author.login === "admin")?.body ?? "";
  const named = [...body.matchAll(/`([^`\n]+)` (?:is outside|adds a marker)/g)].map(([, path]) => path);
  assert.deepEqual(named.sort(), input.offences, `Danger missed the offences: ${body}${stdout}${stderr}`);
  assert.equal(latestStatuses(pull.repository, pull.head)[0]?.state, "failure", "Danger published no failing status");
  return { ...describeTraffic(rig.wire.since(start), start, /^POST .*\/statuses\//), ms };
}
