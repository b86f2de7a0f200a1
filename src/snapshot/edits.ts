import type { Watch } from "../checks/check.ts";
import { decode } from "../runs/text.ts";
import { limits } from "./limits.ts";
import type { Reading } from "./read.ts";
import type { Edit, Line } from "./snapshot.ts";
import { type ChangedFile, type Content, isRegularFile } from "./source.ts";

interface Candidate extends Line {
  readonly context: string;
}

/** Finds the watched lines that the change adds and removes. Only files that gain one stay in memory. */
export async function readEdits(
  { source, reader, comparison, head, before }: Reading,
  changed: Promise<readonly ChangedFile[]>,
  watchesOf: (path: string) => Watch[],
): Promise<Edit[]> {
  const known = new Map(comparison.files?.map((file) => [file.path, file]));
  const knownMoves = movedPaths(comparison.files ?? []);
  const byPath = changed.then((files) => ({ files: new Map(files.map((f) => [f.path, f])), moves: movedPaths(files) }));

  async function readEdit(path: string): Promise<Edit | undefined> {
    const watches = watchesOf(path);
    const watched = (text: string): boolean => watches.some(({ lines }) => lines.test(text));
    const lines = comparison.changedLines?.get(path);
    if (watches.length === 0 || knownMoves.has(path) || (lines !== undefined && !watched(lines))) return undefined;

    const skipBinary = !watches.some(({ evenBinary }) => evenBinary);
    const file = known.get(path);
    const read = async (revision: string, side: "before" | "after") =>
      file && !isRegularFile(file[side])
        ? undefined
        : reduce(await source.read(revision, path, { entry: file?.[side], skipBinary }), watched);
    const [old, next, { files, moves }] = await Promise.all([read(before, "before"), read(head, "after"), byPath]);

    const sides = files.get(path);
    if (!sides || moves.has(path) || sides.before?.oid === sides.after?.oid) return undefined;
    const textOf = (content: typeof old, side: "before" | "after"): string => {
      if (!isRegularFile(sides[side])) return "";
      if (content?.oid !== sides[side]?.oid) throw new Error("A changed file could not be read.");
      return content?.text ?? "";
    };
    if (next && next.size > limits.fileBytes) return { path, added: [], removed: [], text: "", tooLarge: true };
    const text = textOf(next, "after");
    const { added, removed } = diffLines(textOf(old, "before"), text, watched);
    if (added.length + removed.length === 0) return undefined;
    reader.hold((added.length > 0 ? text.length : 0) + removed.reduce((sum, line) => sum + line.length, 0));
    return { path, added, removed, text: added.length > 0 ? text : "" };
  }

  const [edits] = await Promise.all([Promise.all(comparison.paths.map(readEdit)), byPath]);
  return edits.filter((edit) => edit !== undefined);
}

/** Lets go of a file's bytes at once if it has no watched line. */
function reduce(content: Content | undefined, watched: (text: string) => boolean) {
  if (!content) return undefined;
  const text = content.bytes ? decode(content.bytes) : "";
  return { oid: content.oid, size: content.size, text: watched(text) ? text : "" };
}

/** Both names of each file that moved unchanged. */
export function movedPaths(files: readonly ChangedFile[]): Set<string> {
  const deleted = new Map<string, string[]>();
  for (const { path, before, after } of files) {
    if (!before || after) continue;
    const paths = deleted.get(before.oid) ?? [];
    paths.push(path);
    deleted.set(before.oid, paths);
  }
  const moved = new Set<string>();
  for (const { path, before, after } of files) {
    const from = after && !before ? deleted.get(after.oid)?.pop() : undefined;
    if (from !== undefined) moved.add(from).add(path);
  }
  return moved;
}

/**
 * Pairs each watched line with an equal one on the other side, first among those with the same neighbours. This takes
 * linear time and, unlike a patch, is the same from git and from GitHub.
 */
export function diffLines(
  before: string,
  after: string,
  watched: (text: string) => boolean,
): Pick<Edit, "added" | "removed"> {
  const [oldLines, newLines] = [before, after].map((whole) => (whole === "" ? [] : whole.split("\n"))) as [
    string[],
    string[],
  ];
  // Most lines stand as often on one side as on the other, and counting them is quicker than trying patterns.
  const surplus = new Map<string, number>();
  for (const line of oldLines) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  for (const line of newLines) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  const matters = (line: string): boolean => surplus.get(line) !== 0 && watched(line);

  let removed = candidates(oldLines, matters);
  let added = candidates(newLines, matters);
  for (const key of ["context", "text"] as const) {
    [added, removed] = [without(added, removed, key), without(removed, added, key)];
  }
  return { added: added.map(({ line, text }) => ({ line, text })), removed: removed.map(({ text }) => text) };
}

function candidates(lines: readonly string[], matters: (text: string) => boolean): Candidate[] {
  const found: Candidate[] = [];
  for (const [index, text] of lines.entries()) {
    if (matters(text))
      found.push({ line: index + 1, text, context: `${lines[index - 1]}\n${text}\n${lines[index + 1]}` });
  }
  return found;
}

function without(lines: Candidate[], others: Candidate[], key: "context" | "text"): Candidate[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other[key], (counts.get(other[key]) ?? 0) + 1);
  return lines.filter((line) => {
    const left = counts.get(line[key]) ?? 0;
    counts.set(line[key], left - 1);
    return left <= 0;
  });
}
