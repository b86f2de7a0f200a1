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

const SEPARATOR = /^\s*[:–—-]/;
const ENDING = /^\s*[.!]*$/;
const FILLER = /^(?:the|an?|this|it|that|these|my|y?our|if|once|when|after|later|now|please|is|of|for|to|at|on)$/;
/** Any other word after "View" or "Approve" could be some pipeline's gate, and only a request can tell. */
const EVERYDAY =
  /^(?:(?:change|comment|detail|diff|error|file|log|result|step)s?|above|accordingly|again|and|anyway|as|before|below|but|by|everything|from|here|in|me|more|needed|not|only|or|pending|pr|required|soon|source|today|tomorrow|with|wording)$/;

interface Opening {
  readonly verb: Verb;
  /** The word as typed, in capitals. */
  readonly word: string;
  /** In capitals or after a slash, and so no ordinary word. */
  readonly marked: boolean;
  readonly after: string;
}

/**
 * Without `gates`, this finds a keyword wherever some pull request's gates would make one. That is enough to tell
 * prose, which must cost no request.
 */
export function parseKeyword(body: string, gates?: readonly string[]): Keyword | undefined {
  const line = unwrap(firstLine(body));
  const [matched, slash, typed = ""] =
    /^(\/?)(approved?|replan|revise|block|unblock|waive|view)(?![\p{L}\p{N}_]|(?:[-/.'’]|::)[\p{L}\p{N}])/iu.exec(
      line,
    ) ?? [];
  if (!matched) return undefined;
  const word = typed.toUpperCase();
  const verb = ({ APPROVED: "APPROVE", REVISE: "REPLAN" }[word] ?? word) as Verb;
  const opening = { verb, word, marked: slash === "/" || typed === word, after: line.slice(matched.length) };
  if (gates) return read(opening, gates);
  return read(opening, []) ?? read(opening, [takeWord(opening.after.replace(SEPARATOR, "")).found ?? ""]);
}

export function isStop({ verb }: Pick<Keyword, "verb">): boolean {
  return verb === "BLOCK" || verb === "REPLAN";
}

function firstLine(body: string): string {
  return (/[^\s\u200b\u2060][^\r\n]{0,999}/.exec(body)?.[0] ?? "").trimEnd();
}

/** Takes off bold or backticks that open the line. Three backticks are a fence, unless the line closes them. */
function unwrap(line: string): string {
  const marks = /^[*_`]{1,4}/.exec(line)?.[0] ?? "";
  const inner = line.slice(marks.length);
  if (marks.startsWith("```") && !inner.includes(marks)) return line;
  return inner.replace([...marks].reverse().join(""), "");
}

function read(opening: Opening, gates: readonly string[]): Keyword | undefined {
  const { verb, marked } = opening;
  const { gate, code, rest } = takeArguments(opening, gates);
  const counts = marked || ENDING.test(rest) || SEPARATOR.test(rest) || opensReason(opening, gate, rest);
  if (!counts || isQuestion(verb, rest)) return undefined;
  return { verb, gate, code, rest: rest.replace(/^[\s:,.!–—-]+/, "").trim() };
}

/** "Revise" also opens ordinary advice, as in "Revise wording here". */
function opensReason({ word }: Opening, gate: string | undefined, rest: string): boolean {
  if (word === "REVISE") return USUAL_GATES.includes(gate ?? "");
  if (word !== "BLOCK" && word !== "REPLAN") return false;
  return gate !== undefined || /^\s*,|^\s+(?:this|it)(?![\p{L}\p{N}'’-])/iu.test(rest);
}

/** A reason may itself be a question, as in "BLOCK where is the test?". */
function isQuestion(verb: Verb, rest: string): boolean {
  const takesReason = isStop({ verb }) || verb === "WAIVE";
  return (takesReason ? /^(?:\s+(?:this|it))?\s*[?？]/i : /^[^.!:;,–—-]*[?？]/).test(rest);
}

function takeArguments(opening: Opening, gates: readonly string[]): Omit<Keyword, "verb"> {
  const { verb, after } = opening;
  const none = { rest: after };
  if (verb !== "APPROVE" && verb !== "REPLAN" && verb !== "VIEW") return none;
  const separator = SEPARATOR.exec(after)?.[0] ?? "";
  const word = takeWord(after.slice(separator.length));
  const gate = word.found && namesGate(opening, word.found, word.rest, gates) ? word.found : undefined;
  const left = gate ? word.rest : after;
  const { found: code, rest } = verb === "APPROVE" ? takeCode(left) : { found: undefined, rest: left };
  // In "APPROVE: all good", `all` belongs to the remark.
  return separator && !code && !ENDING.test(rest) ? none : { gate, code, rest };
}

function takeWord(text: string): ReturnType<typeof take> {
  return take(/^[\s`*]*([\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*)[`*]*/u, text);
}

function takeCode(text: string): ReturnType<typeof take> {
  return take(/^[\s`*:,(–—-]*([0-9a-f]{7,64}|(?=[a-f]*\d)[0-9a-f]{6})(?![\p{L}\p{N}_])[`*)]*/iu, text);
}

function take(pattern: RegExp, text: string): { found?: string; rest: string } {
  const [matched = "", found] = pattern.exec(text) ?? [];
  return { found: found?.toLowerCase(), rest: text.slice(matched.length) };
}

function namesGate({ verb, marked }: Opening, word: string, rest: string, gates: readonly string[]): boolean {
  if (FILLER.test(word) || (!marked && EVERYDAY.test(word))) return marked && gates.includes(word);
  if (gates.includes(word)) return true;
  // "REPLAN review the design first" must not be refused for naming a gate that only other pull requests have.
  if (verb === "REPLAN" && word === "review") return ENDING.test(rest);
  if (USUAL_GATES.includes(word)) return true;
  if (verb !== "APPROVE" || takeCode(word).found) return false;

  // A wrong name is taken as a gate, and so refused: as a remark it would approve some other one.
  const coded = takeCode(rest).found !== undefined;
  const misspelt = (coded || ENDING.test(rest)) && [...USUAL_GATES, ...gates].some((name) => resembles(word, name));
  return word === "all" || misspelt || (marked && coded);
}

/** Edit distance counts two swapped letters as two slips. */
function resembles(word: string, name: string): boolean {
  const letters = (text: string): string => [...text].sort().join("");
  const slips = name.length > 6 || letters(word) === letters(name) ? 2 : 1;
  return distance(word, name) <= slips;
}
