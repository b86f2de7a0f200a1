import * as z from "zod/mini";
import { stringList } from "../../config/schema.ts";
import { RUNS_FOLDER } from "../../runs/agent-pipeline/folder.ts";
import { createMatcher, type PathMatcher } from "../../runs/path-matcher.ts";
import { remember } from "../../runs/remember.ts";
import { isMedia } from "../../snapshot/reader.ts";
import { hasRun } from "../../snapshot/snapshot.ts";
import type { Check, Fault } from "../check.ts";
import { quote } from "../quote.ts";
import { isAmongTests, isProse, languageOf } from "./file-kinds.ts";
import { unscanned } from "./new-lines.ts";

interface Options {
  readonly markers: string[];
  readonly exclude: string[];
}

interface Rules {
  /** Any marker as a whole word, in any case. */
  readonly marker: RegExp;
  readonly excluded: PathMatcher;
}

const NOT_OURS =
  /(?:^|\/)(?:docs|dist|build|vendor|vendored|third[_-]party|node_modules|bower_components|Pods|\.yarn)\//;
const NOT_WRITTEN =
  /\.(?:lock|lockb|lockfile|min\.js|min\.css|map|snap|csv|tsv|log|patch|diff)$|[-.]lock\.(?:json|yaml|hcl)$|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json)$/;
const EXCLUDE_IT = "list it under `checks.todo.exclude` in the configuration";

const rulesOf = remember(createRules);

export const todo: Check<Options> = {
  id: "todo",
  options: z.strictObject({
    markers: stringList("The words that mark unfinished work.", ["TODO", "FIXME", "HACK"]),
    exclude: stringList("More files, folders and globs to leave out."),
  }),
  watch(path, options) {
    if (!isScanned(path, options)) return undefined;
    return { lines: rulesOf(options).marker, evenBinary: languageOf(path) !== undefined };
  },
  async run(snapshot, options) {
    const isRead = ({ path }: { path: string }): boolean => isScanned(path, options);
    if (!snapshot.change.files.some(isRead)) return { skipped: "No source file is changed." };
    const edits = snapshot.change.edits.filter(isRead);
    const { marker } = rulesOf(options);
    const suspect = edits.some(({ added }) => added.some(({ text }) => marker.test(text)));
    const found = suspect ? await (await import("./markers.ts")).findNewMarkers(edits, marker, options.markers) : [];

    const severity = hasRun(snapshot) ? "error" : "warning";
    const marked = found.map(({ path, line, key, unsure }): Fault => {
      const message = unsure
        ? `This file was too slow to parse, so ${quote(key)} counts as a marker of unfinished work.`
        : `This line adds a marker of unfinished work: ${quote(key)}.`;
      const fix = unsure
        ? `Remove the word or, if the file is generated, ${EXCLUDE_IT}.`
        : "Finish the work, or track it in an issue and remove the marker.";
      return { severity, path, line, message, fix };
    });
    // A huge file of no known type is more likely data than code.
    const tooLarge = unscanned(edits, `Split it or, if it is generated, ${EXCLUDE_IT}.`).map(
      (fault): Fault => ({ ...fault, severity: languageOf(fault.path ?? "") ? severity : "warning" }),
    );
    return [...marked, ...tooLarge];
  },
};

function createRules(options: Options): Rules {
  const words = options.markers.filter((word) => word.trim() !== "");
  const choices = words.map((word) => word.trim().replace(/[^\w\s]/g, "\\$&")).join("|") || "(?!)";
  return { marker: new RegExp(`(?<!\\w)(?:${choices})(?!\\w)`, "i"), excluded: createMatcher(options.exclude) };
}

function isScanned(path: string, options: Options): boolean {
  if (path.startsWith(`${RUNS_FOLDER}/`) || NOT_OURS.test(path) || NOT_WRITTEN.test(path)) return false;
  if (isProse(path) || isAmongTests(path) || rulesOf(options).excluded(path)) return false;
  return languageOf(path) !== undefined || !isMedia(path);
}
