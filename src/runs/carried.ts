import { pastLimit } from "../snapshot/failure.ts";
import { limits } from "../snapshot/limits.ts";
import { type Reading, readChangedFiles } from "../snapshot/read.ts";
import { splitPath } from "../snapshot/reader.ts";
import { type ChangedFile, MODE } from "../snapshot/source.ts";

/** Those of the changed files that `keep` accepts, with both sides. */
export function changedFiles(reading: Reading, keep: (path: string) => boolean): Promise<ChangedFile[]> {
  const { reader, comparison, head } = reading;
  const files = comparison.files?.filter(({ path }) => keep(path));
  return readChangedFiles(reader, { ...comparison, paths: comparison.paths.filter(keep), files }, head);
}

/**
 * The paths that may pass as evidence. Whatever its name or place, a deletion, a symlink, an executable or a file that
 * instructs an agent or a build is an ordinary change.
 */
export function inertPaths(files: readonly ChangedFile[]): string[] {
  const active = /^(agents|claude|gemini|skill|cmakelists|robots|requirements|constraints)\b.*\.(md|txt)$/i;
  return files
    .filter(({ path, after }) => after?.mode === MODE.file && !active.test(splitPath(path)[1]))
    .map(({ path }) => path);
}

/**
 * The distinct folders, sorted. A change that prunes old runs touches many, so past the limit on runs they are first
 * sifted for one that still holds a file that `marks` a run.
 */
export async function runFolders(
  { source, head }: Reading,
  touched: readonly string[],
  marks: (name: string) => boolean,
): Promise<string[]> {
  const folders = [...new Set(touched)].sort();
  if (folders.length <= limits.runs) return folders;
  const lists = await Promise.all(folders.map((folder) => source.list(head, folder)));
  const left = folders.filter((_, index) => [...(lists[index]?.keys() ?? [])].some(marks));
  if (left.length > limits.runs) throw pastLimit("runs", limits.runs);
  return left;
}
