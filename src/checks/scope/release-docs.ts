import { RUNS_FOLDER } from "../../runs/agent-pipeline/folder.ts";
import { namesRung } from "../../runs/agent-pipeline/release-plan.ts";
import type { ScopeLock } from "../../runs/agent-pipeline/scope-lock.ts";
import { createTermMatcher } from "../../runs/agent-pipeline/terms.ts";
import type { Snapshot } from "../../snapshot/snapshot.ts";
import type { Check, Fault } from "../check.ts";
import { quote } from "../quote.ts";
import { isProse } from "./file-kinds.ts";
import { type AddedLine, addedLines, onlyNew, unscanned } from "./new-lines.ts";
import { createOwnerFinder, planOf, planReads } from "./plan.ts";

/** A line can name a rung only with a digit or the word itself. */
const WATCH = { lines: /\d|rung/i, evenBinary: true };

export const releaseDocs: Check = {
  id: "release-docs",
  watch: (path) => (isReleaseDoc(path) ? WATCH : undefined),
  reads: planReads,
  run(snapshot) {
    const locks = snapshot.runs
      .flatMap((run) => run.lock?.value ?? [])
      .filter((lock) => lock.current_rung !== "" && lock.forbidden_terms.length > 0);
    if (locks.length === 0) return { skipped: "No scope lock names a rung and forbids a term." };
    const plans = [snapshot.config.release_plan, ...locks.map((lock) => planOf(snapshot, lock)?.path)];
    const isRead = ({ path }: { path: string }): boolean => isReleaseDoc(path) && !plans.includes(path);
    if (!snapshot.change.files.some(isRead)) return { skipped: "No README, changelog or page of docs is changed." };

    const edits = snapshot.change.edits.filter(isRead);
    const judges = locks.map((lock) => createJudge(snapshot, lock));
    const faults = onlyNew(addedLines(edits), edits).flatMap((line) => judges.flatMap((judge) => judge(line))[0] ?? []);
    return [...faults, ...unscanned(edits)];
  },
};

function isReleaseDoc(path: string): boolean {
  if (path.startsWith(`${RUNS_FOLDER}/`)) return false;
  const isPage = /\.(?:md|mdx|markdown|html?)$/i.test(path);
  if (/(?:^|\/)docs\//.test(path) && isPage) return true;
  const name = path.slice(path.lastIndexOf("/") + 1);
  return (
    /^(?:readme|changelog)/i.test(name) && (isPage || isProse(path) || /^[A-Z]{6}[^.]*(?:\.[a-z]{2}_\w+)?$/.test(name))
  );
}

function createJudge(snapshot: Snapshot, lock: ScopeLock): (line: AddedLine) => Fault[] {
  const namesCurrent = namesRung(lock.current_rung);
  const termsIn = createTermMatcher(lock.forbidden_terms);
  const ownersOf = createOwnerFinder(snapshot, lock);
  function namesOwner(text: string, term: string): boolean {
    const owners = ownersOf(term);
    if (owners.length > 0) return owners.some(({ id }) => namesRung(id)(text));
    // With no owner on record, another version on the line is taken for it.
    return (text.match(/\b(?:v|rung )\d+(?:\.\d+){0,3}/gi) ?? []).some((version) => !namesCurrent(version));
  }

  return ({ path, line, key: text }) => {
    const term = namesCurrent(text) ? termsIn(text).find((found) => !namesOwner(text, found)) : undefined;
    if (term === undefined) return [];
    const [owner] = ownersOf(term);
    const whose = owner ? `belongs to rung ${quote(owner.id)}` : "its scope lock forbids";
    return [
      {
        path,
        line,
        message: `This line ties rung ${quote(lock.current_rung)} to ${quote(term)}, which ${whose}.`,
        fix: "Remove the claim, or say on the same line which rung brings it.",
      },
    ];
  };
}
