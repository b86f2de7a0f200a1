import { CONFIG_PATH, parseConfig } from "../config/parse.ts";
import { type Assessment, assessFailure, evaluate } from "../evaluate.ts";
import { Failure } from "../snapshot/failure.ts";
import { readSnapshot } from "../snapshot/read.ts";
import { createReader } from "../snapshot/reader.ts";
import type { Keys } from "../snapshot/snapshot.ts";
import { defaultBase } from "./default-base.ts";
import { openRepository, type Repository } from "./source.ts";
import type { WorkingTree } from "./working-tree.ts";

export interface LocalCheck {
  readonly cwd: string;
  /** By default, the default branch. */
  readonly base?: string;
  /** By default, HEAD with all uncommitted work. */
  readonly head?: string;
  readonly keys: Keys;
}

/** Checks a change in a local repository. Whatever goes wrong becomes an ERROR report. */
export async function checkLocal({ cwd, keys, ...refs }: LocalCheck): Promise<Assessment> {
  let repository = openRepository(cwd);
  let work: WorkingTree | undefined;
  let head = "";
  try {
    const [base, committed] = await Promise.all([
      refs.base === undefined ? defaultBase(repository) : commitOf(repository, refs.base),
      commitOf(repository, refs.head ?? "HEAD"),
    ]);
    head = committed;
    if (refs.head === undefined) work = await (await import("./working-tree.ts")).captureWorkingTree(cwd);
    if (work && work.commit !== work.parent) {
      repository.close();
      repository = openRepository(cwd, work.env);
    }

    const { source } = repository;
    const checked = work?.commit ?? head;
    // The comparison starts now, so that git works while the configuration is parsed.
    const comparing = source.compare(base, checked);
    const [config] = await Promise.all([createReader(source).file(base, CONFIG_PATH).then(parseConfig), comparing]);
    const compare: typeof source.compare = (from, to) =>
      from === base && to === checked ? comparing : source.compare(from, to);
    const snapshot = await readSnapshot({ ...source, compare }, { head: checked, target: base, base, config, keys });
    const { report, briefing } = await evaluate(snapshot);
    return { report: { ...report, head }, briefing };
  } catch (error) {
    const unexpected = new Failure(
      `The check stopped: ${(error as Error).message}`,
      "Try again, and report it if it lasts.",
    );
    return assessFailure(error, { head }, unexpected);
  } finally {
    repository.close();
    await work?.discard();
  }
}

async function commitOf(repository: Repository, ref: string): Promise<string> {
  const commit = await repository.resolve(ref);
  if (commit) return commit;
  if (ref === "HEAD") throw new Failure("This branch has no commit yet.", "Commit something first.");
  throw new Failure(`There is no commit or branch \`${ref}\` here.`, "Check the name, or fetch it.");
}
