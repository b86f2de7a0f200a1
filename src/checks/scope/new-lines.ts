import { inMegabytes, limits } from "../../snapshot/limits.ts";
import type { Edit } from "../../snapshot/snapshot.ts";
import type { Fault } from "../check.ts";

export interface AddedLine {
  readonly path: string;
  readonly line: number;
  /** The text by which the line is recognised. */
  readonly key: string;
}

interface RemovedLine {
  used: boolean;
}

export function addedLines(edits: readonly Edit[]): AddedLine[] {
  return edits.flatMap(({ path, added }) => added.map(({ line, text }) => ({ path, line, key: text.trim() })));
}

/** Drops the lines that the change also removes. A removed line excuses one added line, in its own file if it can. */
export function onlyNew<T extends AddedLine>(
  added: readonly T[],
  edits: readonly Edit[],
  keysOf = (removed: string): string[] => [removed.trim()],
): T[] {
  const wanted = new Set(added.map(({ key }) => key));
  const removals = new Map<string, RemovedLine[]>();
  for (const { path, removed } of added.length > 0 ? edits : []) {
    for (const text of removed) {
      const line = { used: false };
      const keys = keysOf(text).filter((key) => wanted.has(key));
      for (const key of keys.flatMap((found) => [`${path}\0${found}`, `\0${found}`])) {
        const lines = removals.get(key) ?? [];
        lines.push(line);
        removals.set(key, lines);
      }
    }
  }

  function take(key: string): boolean {
    const lines = removals.get(key) ?? [];
    while (lines.at(-1)?.used) lines.pop();
    const line = lines.pop();
    if (line) line.used = true;
    return line !== undefined;
  }
  // A longer key fits fewer removed lines, so it chooses first.
  const fresh = new Set(
    added
      .toSorted((one, other) => other.key.length - one.key.length)
      .filter(({ path, key }) => !take(`${path}\0${key}`))
      .filter(({ key }) => !take(`\0${key}`)),
  );
  return added.filter((line) => fresh.has(line));
}

/** A finding for each file whose lines are unknown. */
export function unscanned(edits: readonly Edit[], fix = "Split it into smaller files."): Fault[] {
  const message = `This file is past the limit of ${inMegabytes(limits.fileBytes)}, so it was not scanned.`;
  return edits.filter(({ tooLarge }) => tooLarge).map(({ path }) => ({ path, message, fix }));
}
