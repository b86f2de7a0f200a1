import { RUNS_FOLDER } from "../../runs/agent-pipeline/folder.ts";
import { splitPath } from "../../snapshot/reader.ts";
import type { Change, Edit } from "../../snapshot/snapshot.ts";
import type { Check, Fault } from "../check.ts";
import { quote } from "../quote.ts";
import { isAmongTests, isNamedAsTest, languageOf } from "./file-kinds.ts";
import { addedLines, onlyNew, unscanned } from "./new-lines.ts";

const SKIP_OR_FOCUS = [
  /\b(?:it|test|describe|context|suite|specify|bench)(?:\.\w{1,20}){0,2}\.(?:skip|skipIf|only|fixme|failing|fails)\b/,
  /(?<![\w.$])(?:x(?:it|test|describe|context|specify|scenario)|f(?:it|describe|context))(?=\.each\b|\(? ?["'`]|\($| [A-Z])/,
  /\b(?:this|t|ctx)\.skip(?=\()|[{,] ?(?:skip|only|focus): ?(?:true|["'])|^[ \t]{0,40}skip: ?(?:true|["'])/,
  /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\b/,
  /@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b|\.skipTest\b|\bSkipTest\b/,
  /\b(?:[tb]|tb|T\(\))\.Skip(?:f|Now)?(?=\()|(?<![\w.])[FXP](?:It|Describe|Context)(?=\()/,
  /#\[(?:cfg_attr\([^\n]{0,100}, ?)?ignore\b/,
  /@(?:[a-z.]{1,40}\.)?(?:Disabled\w{0,40}|Ignore)\b|@Test ?\([^\n)]{0,100}enabled ?= ?false/,
  /[[,] ?(?:Ignore|Explicit)(?=[(\]])|(?<=[(,] ?)Skip ?=(?= ?")|\bAssert\.(?:Ignore|Inconclusive)\b/,
  /\b(?:markTestSkipped|markTestIncomplete|XCTSkip\w{0,6}|GTEST_SKIP|DISABLED_\w{1,80}(?= ?[,)]))|@(?:module)?tag :skip\b/,
  /^[ \t]{0,40}(?:skip|pending)(?=\r?$|\(? ?["'])|, :(?:skip|focus)\b|->(?:skip|only)\(\);/,
];
/** The line that opens a test, by which a test is followed from one file to another. */
const DECLARATION =
  /\b(?:def|func|function|fn|void|fun) (?:test|Test|should)|(?<![\w.])(?:it|test|TEST|TEST_F|scenario)(?:\(| ["'])|@Test\b|\[(?:Fact|Theory|Test|TestMethod|test)\]/;

let patterns: { readonly marker: RegExp; readonly lines: RegExp } | undefined;

export const testIntegrity: Check = {
  id: "test-integrity",
  watch(path) {
    if (holdsTests(path)) return { lines: getPatterns().lines, evenBinary: true };
    return mayHoldTests(path) ? { lines: /#\[.{0,120}ignore\b/ } : undefined;
  },
  run({ change }) {
    if (!change.files.some(({ path }) => mayHoldTests(path))) return { skipped: "No test file is changed." };
    const edits = change.edits.filter(({ path }) => mayHoldTests(path));
    const faults = [...deletedTests(change, edits), ...newMarkers(edits), ...unscanned(edits)];
    return faults.map((fault) => ({ ...fault, severity: "warning" }));
  },
};

function getPatterns(): NonNullable<typeof patterns> {
  if (patterns) return patterns;
  const marker = SKIP_OR_FOCUS.map(({ source }) => source).join("|");
  // Patches put a sign before each line, so the watch leaves anchors out.
  patterns = {
    marker: new RegExp(marker),
    lines: new RegExp(`${marker}|\\b(?:skip|pending)\\b|${DECLARATION.source}`, "m"),
  };
  return patterns;
}

function holdsTests(path: string): boolean {
  const language = languageOf(path);
  const isCode = language !== undefined && !["json", "yaml", "toml", "markup", "css", "other"].includes(language);
  return (isCode || /\.(?:feature|t|pl)$/.test(path)) && isAmongTests(path) && !path.startsWith(`${RUNS_FOLDER}/`);
}

/** Rust keeps its unit tests beside the code. */
function mayHoldTests(path: string): boolean {
  return holdsTests(path) || path.endsWith(".rs");
}

/** A file has moved if a new test file has its content or its name, or if half of its tests turn up in others. */
function deletedTests({ files }: Change, edits: readonly Edit[]): Fault[] {
  const stemOf = (path: string): string => splitPath(path)[1].replace(/\.\w+$/, "");
  const created = files.filter(({ path, before }) => !before && holdsTests(path));
  const [contents, stems] = [
    new Set(created.map(({ after }) => after?.oid)),
    new Set(created.map(({ path }) => stemOf(path))),
  ];
  const added = new Set(addedLines(edits).map(({ key }) => key));
  const removed = new Map(edits.map((edit) => [edit.path, edit.removed]));

  return files.flatMap(({ path, before, after }) => {
    if (after || !holdsTests(path) || contents.has(before?.oid) || stems.has(stemOf(path))) return [];
    const tests = (removed.get(path) ?? []).filter((line) => DECLARATION.test(line));
    const kept = tests.filter((line) => added.has(line.trim()) && /["'`(]/.test(line));
    if (tests.length === 0 ? !isNamedAsTest(path) : kept.length * 2 >= tests.length) return [];
    return {
      path,
      message: "This test file is deleted, and its tests are nowhere else in the change.",
      fix: "Restore it, or tell the reviewer why its tests are no longer needed.",
    };
  });
}

function newMarkers(edits: readonly Edit[]): Fault[] {
  const marked = addedLines(edits).flatMap((line) => {
    const marker = getPatterns().marker.exec(codeOf(line.key))?.[0];
    return marker ? [{ ...line, marker }] : [];
  });
  return onlyNew(marked, edits).map(({ path, line, marker }) => ({
    path,
    line,
    message: `This line adds ${quote(marker.replace(/^[{[, ]+|^#\[(?=ignore$)/, ""))}, so some tests no longer run or count.`,
    fix: "Remove the marker and make the tests pass, or tell the reviewer why it has to stay.",
  }));
}

/** A line without its comment and with its strings emptied. */
function codeOf(line: string): string {
  return line
    .replace(/(["'`])(?:\\.|(?!\1)[^\\]){0,300}\1/g, "$1$1")
    .replace(/(?:^\*|\/\/|^\/\*|(?:^|\s)#(?!\[))[\s\S]*/, "")
    .trim();
}
