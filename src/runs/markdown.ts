import MarkdownIt from "markdown-it";
import type { Line } from "../snapshot/snapshot.ts";

export interface Section {
  readonly level: number;
  /** With its inline Markdown. */
  readonly heading: string;
  readonly line: number;
  /** The section's last line: it runs to the next heading of its level or higher. */
  readonly end: number;
}

export interface Item extends Line {
  /** 0 for an item of an outermost list. */
  readonly depth: number;
}

export interface Markdown {
  /** Every line; line n is at index n - 1. */
  readonly lines: readonly string[];
  /** The lines outside code fences. */
  readonly prose: readonly Line[];
  readonly sections: readonly Section[];
  /** List items, each with the text of its first paragraph. */
  readonly items: readonly Item[];
  /** Table rows, headers included. */
  readonly rows: readonly { readonly line: number; readonly cells: string[]; readonly header: boolean }[];
}

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** Block structure only: inline parsing is the slow part, and no reader needs it. */
export function parseMarkdown(text: string): Markdown {
  parser ??= new MarkdownIt({ html: false }).disable(["inline", "linkify", "replacements", "smartquotes", "text_join"]);
  const tokens = parser.parse(text, {});
  const lines = text.split(/\r\n?|\n/);
  const fenced = new Uint8Array(lines.length);
  const sections: { level: number; heading: string; line: number; end: number }[] = [];
  const open: typeof sections = [];
  const items: Item[] = [];
  const rows: Markdown["rows"][number][] = [];
  let depth = 0;

  for (const [index, { type, tag, map }] of tokens.entries()) {
    const [start = 0, end = 0] = map ?? [];
    const next = tokens[index + 1];
    if (type === "fence") fenced.fill(1, start, end);
    else if (type === "heading_open") {
      const level = Number(tag.slice(1));
      for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
        last.end = start;
        open.pop();
      }
      const section = { level, heading: next?.content ?? "", line: start + 1, end: lines.length };
      sections.push(section);
      open.push(section);
    } else if (type === "list_item_open") {
      const text = next?.type === "paragraph_open" ? (tokens[index + 2]?.content ?? "") : "";
      items.push({ line: start + 1, text, depth: depth++ });
    } else if (type === "list_item_close") depth -= 1;
    else if (type === "tr_open") rows.push({ line: start + 1, cells: [], header: next?.type === "th_open" });
    else if (type === "th_open" || type === "td_open") rows.at(-1)?.cells.push(next?.content ?? "");
  }
  const prose = lines.flatMap((line, index) => (fenced[index] ? [] : [{ line: index + 1, text: line }]));
  return { lines, prose, sections, items, rows };
}

/** The text under a section's heading. */
export function bodyOf({ lines }: Markdown, { line, end }: Section): string {
  return lines.slice(line, end).join("\n");
}

/** Those of the items, rows or lines that lie under a section's heading. */
export function within<T extends { readonly line: number }>(parts: readonly T[], section: Section): T[] {
  return parts.filter(({ line }) => line > section.line && line <= section.end);
}

/** Text without emphasis, code marks and link targets. Underscores inside words stay. */
export function plain(text: string): string {
  return text
    .replace(/!?\[([^[\]\n]{0,500})\]\([^()\n]{0,500}\)/g, "$1")
    .replace(/[*`]|~~|(?<![A-Za-z0-9])_{1,3}|_{1,3}(?![A-Za-z0-9])/g, "")
    .trim();
}
