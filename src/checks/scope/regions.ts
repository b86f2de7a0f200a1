import { compileFunction } from "node:vm";
import type * as Prism from "prismjs";
import { finishesWithin } from "../../runs/time-limit.ts";
import { type Language, languageOf } from "./file-kinds.ts";

/** A docstring counts as a comment. */
export interface Region {
  readonly kind: "code" | "comment" | "string";
  readonly start: number;
}

export interface Question {
  readonly path: string;
  readonly text: string;
  /** In rising order. */
  readonly offsets: readonly number[];
}

type Tokenize = (text: string) => Prism.TokenStream;

const CODE: Region = { kind: "code", start: 0 };
/** Prism's patterns can take far more than linear time, so it gets a few turns of bounded length. */
const TURN_MS = 2000;
const TURNS = 4;

const TEMPLATE_COMMENT = /\{#\s[\s\S]*?(?:#\}|$)|<%#[\s\S]*?(?:%>|$)|\{\{(?:!|--)[\s\S]*?(?:\}\}|$)/;
const USUAL_SYNTAX = [
  TEMPLATE_COMMENT,
  /<!--[\s\S]*?(?:-->|$)|@\*\s[\s\S]*?(?:\*@|$)|\(\*\s[\s\S]*?(?:\*\)|$)|(?<![^\s{;])\/\*(?![./\w-]*[/.])[\s\S]*?(?:\*\/|$)/,
  /(?<![^\s;])(?:#|--(?!\w)|;|%(?!\w*%)|!(?=\s)|'(?=\s)|rem\b)[^\n]*|(?<!:)\/\/[^\n]*/,
  // Vim opens a comment with a quote that is never closed.
  /(?<!\S)" [^"\n]*(?![^\n])/,
  /(?<string>"(?:\\.|[^"\\\n]){0,500}"|(?<!\w)'(?:\\.|[^'\\\n]){0,500}')/,
];

/** What lies at each offset of each file. Undefined for a file that could not be parsed in time. */
export async function readRegions(files: readonly Question[]): Promise<(Region[] | undefined)[]> {
  const languages = files.map(({ path, text }) => languageOf(path, text) ?? "other");
  const tokenizers = await createTokenizers(languages);
  const answers: (Region[] | undefined)[] = [];
  function answerRest(): void {
    for (const file of files.slice(answers.length)) {
      answers.push(regionsIn(file, tokenizers.get(languages[answers.length] ?? "other")));
    }
  }

  for (let turn = 0; turn < TURNS && answers.length < files.length; turn += 1) {
    const answered = answers.length;
    // A file is given up only once it has had a whole turn to itself.
    if (!finishesWithin(TURN_MS, answerRest) && answers.length === answered) answers.push(undefined);
  }
  return answers;
}

function regionsIn(file: Question, tokenize: Tokenize | undefined): Region[] | undefined {
  try {
    return tokenize ? regionsByTokens(file, tokenize(file.text)) : regionsByUsualSyntax(file);
  } catch (cause) {
    // Deep nesting overflows the stack.
    if (cause instanceof RangeError) return undefined;
    throw cause;
  }
}

/**
 * Imported as modules, Prism and its grammars share a global and alter one another, so a result would depend on what
 * the process had parsed before. Each language gets a private copy instead.
 */
async function createTokenizers(languages: readonly Language[]): Promise<Map<Language, Tokenize>> {
  const wanted = [...new Set(languages)].filter((language) => language !== "other");
  if (wanted.length === 0) return new Map();
  const { core, grammars } = await import("./grammars.ts");
  return new Map(
    wanted.map((language) => {
      const prism: typeof Prism = compileFunction(`${core};return Prism`, ["module", "global", "window"])();
      for (const source of grammars[language]) compileFunction(source, ["Prism"])(prism);
      const { markup, [language]: grammar } = prism.languages;
      if (!grammar) throw new Error(`Prism has no grammar for ${language}.`);
      if (language === "markup")
        Object.assign(grammar, { comment: [(markup as { comment: unknown }).comment, TEMPLATE_COMMENT] });
      const tokenize = (code: string): Prism.TokenStream => {
        if (language !== "php") return prism.tokenize(code, grammar);
        // Only PHP's hooks are run: they part its code from the HTML around it.
        const page = { code, grammar, language, tokens: [] as Prism.TokenStream };
        prism.hooks.run("before-tokenize", page);
        page.tokens = prism.tokenize(page.code, page.grammar);
        prism.hooks.run("after-tokenize", page);
        return page.tokens;
      };
      return [language, tokenize];
    }),
  );
}

function regionsByTokens({ text, offsets }: Question, tokens: Prism.TokenStream): Region[] | undefined {
  const regions: Region[] = [];
  let at = 0;
  /** Where the last code or string ended. */
  let codeEnd = 0;
  function walk(stream: Prism.TokenStream, region: Region): void {
    if (Array.isArray(stream)) for (const token of stream) walk(token, region);
    else if (typeof stream !== "string") walk(stream.content, enter(stream, region));
    else {
      const { length } = stream.trimEnd();
      if (region.kind !== "comment" && length > 0) codeEnd = at + length;
      at += stream.length;
      while ((offsets[regions.length] ?? at) < at) regions.push(region);
    }
  }
  function enter({ type, alias }: Prism.Token, outer: Region): Region {
    const names = `${type} ${alias ?? ""}`;
    if (outer.kind === "comment") return outer;
    if (/comment|^doc(?:umentation)? /.test(names)) return { kind: "comment", start: at };
    if (/^(?:interpolation|script) /.test(names)) return CODE;
    if (outer.kind === "string" || !/string|^char |regex/.test(names)) return outer;
    return { kind: isDocstring(text, at, codeEnd) ? "comment" : "string", start: at };
  }
  walk(tokens, CODE);
  return at === text.length ? regions : undefined;
}

/** A triple-quoted string that is a statement of its own, or the string that follows a name in a Lisp definition. */
function isDocstring(text: string, start: number, codeEnd: number): boolean {
  const code = text.slice(Math.max(codeEnd - 100, 0), codeEnd);
  if (!/^[ru]?(?:"""|''')/i.test(text.slice(start, start + 4))) return /\((?:defn-?|defmacro|ns) \S+$/.test(code);
  const opensLine = codeEnd === 0 || text.slice(codeEnd, start).includes("\n");
  return opensLine && !/(?:[([{,=+%\\>]|["']:)$/.test(code);
}

/** For a type with no grammar: the comment styles that most languages use, outside one-line strings. */
function regionsByUsualSyntax({ text, offsets }: Question): Region[] {
  const regions: Region[] = [];
  for (const match of text.matchAll(new RegExp(USUAL_SYNTAX.map(({ source }) => source).join("|"), "gi"))) {
    const region: Region = { kind: match.groups?.string ? "string" : "comment", start: match.index };
    const end = match.index + match[0].length;
    for (let next = offsets[regions.length]; next !== undefined && next < end; next = offsets[regions.length]) {
      regions.push(next < match.index ? CODE : region);
    }
  }
  return offsets.map((_, index) => regions[index] ?? CODE);
}
