import type { Line, RepoFile } from "../../snapshot/snapshot.ts";
import { partition } from "../labels.ts";
import { parseMarkdown, plain } from "../markdown.ts";
import { type Parsed, readText } from "../text.ts";
import type { Counts } from "./bundle.ts";
import { SEVERITIES } from "./format.ts";

export interface GateReport {
  readonly path: string;
  /** The verdicts that count: where one is marked as given after the fixes, only that one. */
  readonly verdicts: readonly Line[];
  readonly rollUps: readonly { readonly line: number; readonly counts: Counts }[];
  readonly lanes: Line | undefined;
  readonly lanesNotRun: Line | undefined;
  /** Where it may name a commit: its field, and the heading of a later verdict. */
  readonly commits: readonly Line[];
}

export const CLEAR = "CLEAR TO ADVANCE";

const VERDICT =
  /^(?:([^:]{0,80}verdict[^:]{0,80}):)?[^\p{L}]{0,40}((?:NOT )?CLEAR TO ADVANCE|PARTIAL CHECK|DO NOT ADVANCE)\s?(\([^()]{0,80}\))?/iu;
const LATER = /\b(after|post|final|updated|current|revised|re-?(run|gate|check|verif)|addendum)/i;
const EARLIER = /\b(before|pre-|original|initial|superseded|first|as found)/i;

/** Undefined for another tool's file of the same name. */
export function readGateReport(file: RepoFile): Parsed<GateReport> | undefined {
  const text = readText(file);
  if (text.problem) return text;
  const titled = /^#\W{1,9}GauntletGate/im.test(text.value);
  if (!titled && !/(CLEAR TO|DO NOT) ADVANCE|PARTIAL CHECK/.test(text.value)) return undefined;
  const markdown = parseMarkdown(text.value);
  const lines = markdown.prose.map(({ line, text }) => ({ line, text: plain(text) }));
  const headings = markdown.sections.map((section) => ({ ...section, heading: plain(section.heading) }));

  let [parent, verdictEnd] = ["", 0];
  const statements = partition([{ line: 0, end: 0, level: 0, heading: "" }, ...headings], lines).flatMap(
    ({ start, parts }) => {
      if (start.level <= 2) parent = start.level === 2 ? start.heading : "";
      if (/verdict/i.test(start.heading)) verdictEnd = Math.max(verdictEnd, start.end);
      return parts.flatMap(({ line, text }) => {
        const [, label = "", verdict, remark = ""] = VERDICT.exec(text) ?? [];
        const isTemplate = /CLEAR TO ADVANCE/.test(text) && /PARTIAL CHECK/.test(text) && /DO NOT ADVANCE/.test(text);
        if (!verdict || isTemplate || (line > verdictEnd && !label && !text.startsWith(">"))) return [];
        const context = `${parent.slice(0, 200)} ${start.heading.slice(0, 200)} ${label} ${remark}`;
        const age = Number(LATER.test(context)) - 2 * Number(EARLIER.test(context));
        return [{ line, text: verdict.toUpperCase(), age, context }];
      });
    },
  );
  if (!titled && statements.length === 0) return undefined;
  const newest = statements.reduce((most, { age }) => Math.max(most, age), -2);
  const current = partition(statements, lines).filter(({ start }) => start.age === newest);
  const superseded = current.length < statements.length;

  const fields = (name: string): Line[] => {
    const pattern = new RegExp(`(?:^[-+>\\s]{0,9}|[·|]\\s?)${name}\\s?:([^·|]*)`, "i");
    return lines.flatMap(
      ({ line, text }) =>
        pattern
          .exec(text)
          ?.slice(1, 2)
          .map((value) => ({ line, text: value.trim() })) ?? [],
    );
  };
  const rollUps = (superseded ? current.flatMap(({ parts }) => parts) : lines)
    .filter(({ text }) => /^[-+>\s]{0,9}severity roll-?up/i.test(text))
    .map(({ line, text }) => ({ line, text, counts: countsIn(text) }));
  const afterFixes = rollUps.filter(({ text }) => LATER.test(text.split(":")[0] ?? ""));
  const runs = fields("Lanes run");
  return {
    value: {
      path: file.path,
      verdicts: current.map(({ start }) => start),
      rollUps: afterFixes.length > 0 ? afterFixes : rollUps,
      lanes: runs[0] && { line: runs[0].line, text: runs.map(({ text }) => text.split(/lanes not run/i)[0]).join(" ") },
      lanesNotRun: fields("Lanes NOT run")[0],
      commits: [
        ...fields("(?:Build\\s?/\\s?)?commit"),
        ...(superseded ? current.map(({ start }) => ({ line: start.line, text: start.context })) : []),
      ],
    },
  };
}

/** Reads `Major 2`, `Major: 2` and `2 Major`. Of `Major 2 → 0`, the count is the last. */
function countsIn(text: string): Counts {
  const figures = text.replace(/^[^:]{0,100}roll-?up[^:]{0,100}?:/i, "");
  const numberFirst = /^\D{0,9}\d/.test(figures) && !/^\W{0,9}[a-z]/i.test(figures);
  return Object.fromEntries(
    SEVERITIES.map((severity) => {
      const pattern = numberFirst
        ? `(\\d{1,9})\\s?${severity}`
        : `${severity}s?[:=\\s]{0,3}(?:\\d{1,9}\\s?(?:→|->)\\s?)?(\\d{1,9})`;
      const count = new RegExp(pattern, "i").exec(figures)?.[1];
      return [severity, count === undefined ? undefined : Number(count)];
    }),
  );
}
