import { plain } from "../../runs/markdown.ts";
import { splitPath } from "../../snapshot/reader.ts";

const FIELD = /^[-+:|>\s]*(status|date|(?:last[ _-])?updated|superseded[ _-]by)\s*[:|]/i;
const UNDERLINE = /^([-=~^])\1{2,}$/;
/** What a status or date may say besides the pointer: a few words, such as `Superseded` or `2 March 2027`. */
const LONGEST_VALUE = 40;
const LONGEST_POINTER = 300;

/** A test of whether an edit changes only a record's status and date, to point at one of the added records. */
export function createSupersedeTest(added: readonly string[]): (before?: string, after?: string) => boolean {
  const stems = new Set(added.map((path) => withoutExtension(splitPath(path)[1]).toLowerCase()));
  const numbers = new Set([...stems].map((stem) => Number(/^(?:adr[-_]?)?(\d+)/.exec(stem)?.[1] ?? -1)));
  function points(line: string): boolean {
    if (line.length > LONGEST_POINTER) return false;
    const names = line
      .toLowerCase()
      .replaceAll("%20", " ")
      .split(/[/()<>[\]`"'#:]/);
    const words = names.flatMap((name) => [name, ...name.split(/[\s,]/)]);
    if (words.some((word) => stems.has(withoutExtension(word.trim())))) return true;
    return [...line.matchAll(/\b(?:adr|by)[-_:#[* ]{0,5}(\d+)\b/gi)].some(([, number]) => numbers.has(Number(number)));
  }

  return (before, after) => {
    if (before === undefined || after === undefined) return false;
    const [old, next] = [split(before), split(after)];
    const written = [...next.status].filter((line) => !old.status.has(line));
    const isShort = (line: string): boolean => plain(line).replace(FIELD, "").trim().length <= LONGEST_VALUE;
    return old.rest === next.rest && written.some(points) && written.every((line) => isShort(line) || points(line));
  };
}

function withoutExtension(name: string): string {
  return name.replace(/(?:\.(?:md|mdx|markdown|adoc|asciidoc|rst|html))?\.?$/i, "");
}

/** Parts the lines of a record's status and date, whether they are sections or fields, from the rest. */
function split(text: string): { status: Set<string>; rest: string } {
  const lines = text.split("\n").map((line) => line.trimEnd());
  const status = new Set<string>();
  const rest: string[] = [];
  const fields = new Set<string>();
  let inStatus = false;
  for (const [index, line] of lines.entries()) {
    if (line === "") continue;
    const words = plain(line);
    const field = FIELD.exec(words)?.[1]?.toLowerCase();
    if (inStatus ? !isHeading(line, lines[index + 1]) && !UNDERLINE.test(line) : field && !fields.has(field)) {
      if (field) fields.add(field);
      status.add(line);
      continue;
    }
    if (isHeading(line, lines[index + 1])) {
      const section = /^[#=\s]*(status|date):?$/i.exec(words)?.[1]?.toLowerCase();
      if (section) fields.add(section);
      inStatus = section !== undefined;
    }
    rest.push(line);
  }
  return { status, rest: rest.join("\n") };
}

function isHeading(line: string, next = ""): boolean {
  return /^(?:#{1,6}|={1,6}) /.test(line) || UNDERLINE.test(next);
}
