import { distance } from "fastest-levenshtein";

export type Verb = "APPROVE" | "REPLAN" | "BLOCK" | "UNBLOCK" | "WAIVE" | "VIEW";

export interface Keyword {
  readonly verb: Verb;
  /** A gate's name in lower case, or `all`. */
  readonly gate?: string;
  readonly code?: string;
  /** The rest of the line: a reason, after the check's id for WAIVE. */
  readonly rest: string;
}

/** Names that read as a gate on any pull request, so that naming a missing one is refused and not taken for a remark. */
export const USUAL_GATES = ["manifest", "plan", "manager", "review", "phase0-results", "rehearsal-ok", "release-ok"];

const VERB = /^(\/?)(approved?|replan|revise|block|unblock|waive|view)(?![\p{L}\p{N}_]|[-/.'’][\p{L}\p{N}])/iu;
const SEPARATOR = /^\s*(?::|[-–—])/;
const ENDING = /^\s*[.!]*$/;
const CODE = /^(?:[0-9a-f]{7,64}|(?=.*\d)[0-9a-f]{6})$/;

/** Without `gates`, any single word may be a gate: that is enough to tell prose, which must cost no request. */
export function parseKeyword(body: string, gates?: readonly string[]): Keyword | undefined {
  const line = unwrap(firstLine(body));
  const [matched, slash, word = ""] = VERB.exec(line) ?? [];
  if (!matched) return undefined;
  const upper = word.toUpperCase();
  const verb = ({ APPROVED: "APPROVE", REVISE: "REPLAN" }[upper] ?? upper) as Verb;
  const after = line.slice(matched.length);
  const { gate, code, rest } = takeArguments(verb, after, gates);

  const stops = verb === "BLOCK" || verb === "REPLAN";
  if ((stops || verb === "WAIVE" ? /^\s*\?/ : /^[^.!:;,–—-]*\?/).test(rest)) return undefined;
  const counts =
    slash === "/" ||
    word === upper ||
    ENDING.test(rest) ||
    SEPARATOR.test(rest) ||
    (stops && gate !== undefined) ||
    (stops && upper !== "REVISE" && /^\s*,|^\s+(?:this|it)(?![\p{L}\p{N}'’-])/iu.test(rest));
  return counts ? { verb, gate, code, rest: rest.replace(/^[\s:,.!–—-]+/, "").trim() } : undefined;
}

function firstLine(body: string): string {
  return (/[^\s\u200b\u2060][^\r\n]{0,999}/.exec(body)?.[0] ?? "").trimEnd();
}

/** Takes off bold or backticks that open the line. Three backticks are a fence. */
function unwrap(line: string): string {
  const marks = line.startsWith("```") ? "" : (/^[*_`]{1,4}/.exec(line)?.[0] ?? "");
  return line.slice(marks.length).replace([...marks].reverse().join(""), "");
}

function takeArguments(verb: Verb, after: string, gates: readonly string[] | undefined) {
  const none = { gate: undefined, code: undefined, rest: after };
  if (verb !== "APPROVE" && verb !== "REPLAN" && verb !== "VIEW") return none;
  const names = [...USUAL_GATES, ...(gates ?? []), ...(verb === "APPROVE" ? ["all"] : [])];
  const separator = SEPARATOR.exec(after)?.[0] ?? "";
  let rest = after.slice(separator.length);

  function take(accepts: (word: string, last: boolean) => boolean): string | undefined {
    const [matched, written] = /^\s*[`*]*([\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*)[`*]*/u.exec(rest) ?? [];
    const word = written?.toLowerCase();
    if (!matched || !word || !accepts(word, ENDING.test(rest.slice(matched.length)))) return undefined;
    rest = rest.slice(matched.length);
    return word;
  }

  // A misspelt gate is taken as a gate, and so refused: as a remark it would approve some other one.
  const misspelt = (word: string): boolean =>
    verb === "APPROVE" && names.some((name) => name !== "all" && distance(name, word) <= (name.length > 6 ? 2 : 1));
  const gate = take(
    (word, last) => names.includes(word) || (!CODE.test(word) && (gates ? last && misspelt(word) : mayBeGate(word))),
  );
  const code = verb === "APPROVE" ? take((word) => CODE.test(word)) : undefined;
  // In "APPROVE: all good", `all` belongs to the remark.
  if (separator && !ENDING.test(rest)) return none;
  return gate || code ? { gate, code, rest } : none;

  function mayBeGate(word: string): boolean {
    return !/^(the|a|an|this|it|that|these|my|your|our|if|once|when|after|later|now|please|is|of|for|to)$/.test(word);
  }
}
