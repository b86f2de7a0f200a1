import type { Line } from "../../snapshot/snapshot.ts";
import { saysNone, tidy, titleOf, within } from "../markdown.ts";
import { remember } from "../remember.ts";
import { decode, type Problem } from "../text.ts";
import { type Document, documentOf, markdownOf } from "./document.ts";
import type { Run } from "./run.ts";

const MENTION = /open\s+caveats|release\s+risks/i;
const TITLE = /^(?:open caveats|release risks)(?: ?(?:\/|&|and) ?(?:open caveats|release risks))?(?: \(.{0,60}\))?$/;

export interface Caveats {
  /** Whether any file has a section for caveats. */
  readonly listed: boolean;
  readonly open: readonly (Line & { readonly path: string })[];
  /** Files that speak of caveats and cannot be parsed. */
  readonly unread: readonly Problem[];
}

export const caveatsOf = remember((run: Run): Caveats => {
  const documents = [...run.files]
    .filter(([name]) => /\.(md|markdown)$/i.test(name))
    .flatMap(([name, { bytes }]) => {
      const document = documentOf(run, name);
      return document && MENTION.test(document.value?.text ?? (bytes ? decode(bytes) : "")) ? [document] : [];
    });
  const sections = documents.flatMap(({ value }) => (value ? sectionsIn(value) : []));
  return {
    listed: sections.length > 0,
    open: sections
      .flat()
      .filter(({ text }) => text !== "" && !/^INTENTIONAL DEFERRAL ?:/.test(text) && !saysNone(text)),
    unread: documents.flatMap(({ problem }) => problem ?? []),
  };
});

/** The outermost bullets of each section for caveats. A title alone on a line serves as a heading until the next one. */
function sectionsIn(document: Document): Caveats["open"][] {
  const { prose, sections, items, lines } = markdownOf(document);
  const headings = new Map(sections.map((section) => [section.line, section]));
  const isLabel = (text: string): boolean => /^(\*\*|__)[^*_]{1,80}\1:?\s*$/.test(text) || TITLE.test(titleOf(text));
  const starts = prose.filter(({ line, text }) => headings.has(line) || (!/^\s*[-+*]\s/.test(text) && isLabel(text)));
  let covered = 0;
  return starts.flatMap(({ line, text }, index) => {
    const heading = headings.get(line);
    if (line <= covered || !TITLE.test(titleOf(heading?.heading ?? text))) return [];
    covered = heading?.end ?? (starts[index + 1]?.line ?? lines.length + 1) - 1;
    const bullets = within(items, { line, end: covered });
    const outermost = bullets.filter(({ depth }) => depth <= (bullets[0]?.depth ?? 0));
    return [outermost.map((bullet) => ({ path: document.path, line: bullet.line, text: tidy(bullet.text) }))];
  });
}
