import * as z from "zod/mini";
import { flag, stringList } from "../../config/schema.ts";
import { RUNS_FOLDER } from "../../runs/agent-pipeline/folder.ts";
import { createMatcher } from "../../runs/path-matcher.ts";
import { readText } from "../../runs/text.ts";
import { movedPaths } from "../../snapshot/edits.ts";
import { splitPath } from "../../snapshot/reader.ts";
import { type FileRef, fileAt, hasRun, keyOf, type Snapshot } from "../../snapshot/snapshot.ts";
import { isRegularFile } from "../../snapshot/source.ts";
import type { Check } from "../check.ts";
import { createSupersedeTest } from "./supersede.ts";

const ADR_DIR: FileRef = { side: "base", path: ".adr-dir" };
const NOT_A_RECORD =
  /^_?(?:readme|index)(?:\.[\w-]+)?$|^(?:(?:0+|n{3,4}|x{3,4}|m?adr|decision|record)?[-_. ]){0,4}template(?:[-_](?:bare|minimal|short|long))*$/i;

export const adr: Check<{ dirs: string[]; allow_supersede: boolean }> = {
  id: "adr",
  options: z.strictObject({
    dirs: stringList("The folders that hold decision records, at any depth unless they start with a slash.", [
      "docs/adr",
      "doc/adr",
      "docs/decisions",
      "docs/architecture/decisions",
    ]),
    allow_supersede: flag("Permits changing a record's status and date to point at a record that the change adds."),
  }),
  reads({ paths, files }, { dirs, allow_supersede }) {
    if (!paths.some(mayBeRecord)) return [];
    const records = allow_supersede ? paths.filter(createRecordTest(files, dirs)) : [];
    return [ADR_DIR, ...records.flatMap((path) => (["before", "head"] as const).map((side) => ({ side, path })))];
  },
  run(snapshot, { dirs, allow_supersede }) {
    const isRecord = createRecordTest(snapshot.files, dirs);
    const records = snapshot.change.files.filter(({ path }) => isRecord(path));
    if (records.length === 0) return { skipped: "No decision record is changed." };

    const moved = movedPaths(snapshot.change.files);
    const onlySupersedes = createSupersedeTest(records.filter(({ before }) => !before).map(({ path }) => path));
    const textOf = (side: "before" | "head", path: string): string | undefined => {
      const file = fileAt(snapshot, side, path);
      return file && readText(file).value;
    };
    return records
      .filter(({ before, after }) => before && (before.oid !== after?.oid || !isRegularFile(after)))
      .filter(({ path }) => !(allow_supersede && onlySupersedes(textOf("before", path), textOf("head", path))))
      .map(({ path, after }) => ({
        severity: hasRun(snapshot) ? "error" : "warning",
        path,
        message: `This decision record was ${after ? "modified" : moved.has(path) ? "renamed" : "deleted or renamed"}, but records are append-only.`,
        fix: allow_supersede
          ? "Restore it. Only its status and date may change, to point at a record that this change adds."
          : "Restore it and add a new record that supersedes it.",
      }));
  },
};

function mayBeRecord(path: string): boolean {
  const stem = /^(.*)\.(?:md|mdx|markdown|adoc|asciidoc|rst)$/is.exec(splitPath(path)[1])?.[1];
  return stem !== undefined && !NOT_A_RECORD.test(stem) && !path.startsWith(`${RUNS_FOLDER}/`);
}

function createRecordTest(files: Snapshot["files"], dirs: readonly string[]): (path: string) => boolean {
  const pointer = files.get(keyOf(ADR_DIR));
  const named = (pointer && readText(pointer).value?.trim().split("\n", 1)) ?? [];
  const inFolder = createMatcher([...dirs.map((dir) => (dir.startsWith("/") ? dir : `**/${dir}`)), ...named]);
  return (path) => mayBeRecord(path) && inFolder(path) !== undefined;
}
