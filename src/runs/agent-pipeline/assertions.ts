import type { RE2JS } from "re2js";
import { isRegularFile } from "../../snapshot/source.ts";
import { bodyOf, tidy, titleOf } from "../markdown.ts";
import { finishesWithin } from "../time-limit.ts";
import { asList, asText, isMapping } from "../yaml.ts";
import { caveatsOf } from "./caveats.ts";
import { type Document, documentOf, markdownOf } from "./document.ts";
import { artifactOf, type Run } from "./run.ts";

const LONGEST_PATTERN = 1_000;
const LARGEST_PROGRAM = 10_000;
const TIME_LIMIT_MS = 500;

const HOLDS = "";
/** Why an assertion does not hold, or `HOLDS`. Work that the pull request can make slow is put off, to be timed. */
type Test = string | (() => string);
type Fields = Readonly<Record<string, unknown>>;

/** For each assertion, why it does not hold. An empty reason means that it does. */
export async function testAssertions(run: Run, assertions: readonly unknown[]): Promise<string[]> {
  const tests = await Promise.all(assertions.map((assertion) => prepare(run, assertion)));
  const reasons = tests.map((test) => (typeof test === "string" ? test : "it could not be tested in the time allowed"));
  if (tests.every((test) => typeof test === "string")) return reasons;
  finishesWithin(TIME_LIMIT_MS, () => {
    for (const [index, test] of tests.entries()) if (typeof test !== "string") reasons[index] = test();
  });
  return reasons;
}

async function prepare(run: Run, assertion: unknown): Promise<Test> {
  if (!isMapping(assertion) || !asText(assertion.id)) return "it has no `id`";
  const name = asText(assertion.artifact) || "plan.md";
  switch (asText(assertion.type)) {
    case "contains":
      return reading(run, name, (document) => contains(document, assertion));
    case "section":
      return reading(run, name, (document) => hasSection(document, assertion));
    case "regex": {
      const engine = (await import("re2js")).RE2JS;
      return reading(run, name, (document) => () => matches(document, assertion, engine));
    }
    case "artifact_exists":
      return isRegularFile(run.files.get(name)) && artifactOf(run, name) ? HOLDS : "its artifact is missing or empty";
    case "callable":
      return call(run, asText(assertion.name));
    default:
      return "Rungate does not know its `type`";
  }
}

function reading(run: Run, name: string, test: (document: Document) => Test): Test {
  const document = documentOf(run, name)?.value;
  return document ? test(document) : "the artifact that it reads is missing, empty or unreadable";
}

function contains(document: Document, { text }: Fields): Test {
  if (typeof text !== "string" || text.trim() === "") return "it has no `text`";
  return () => (document.text.includes(text.trim()) ? HOLDS : "its text is not in the artifact");
}

function hasSection(document: Document, fields: Fields): Test {
  const written = tidy(asText(fields.heading)).replace(/^#+ ?/, "").toLowerCase();
  const least = wholeNumber(fields.min_chars, 1);
  if (written === "" || Number.isNaN(least)) return "it needs a `heading`, and a whole number for `min_chars`";
  return () => {
    const markdown = markdownOf(document);
    const named = markdown.sections.filter(({ heading }) =>
      [tidy(heading).toLowerCase(), titleOf(heading)].includes(written),
    );
    if (named.length === 0) return "the artifact has no such section";
    const isLong = named.some((section) => bodyOf(markdown, section).trim().length >= least);
    return isLong ? HOLDS : `the section has fewer than ${least} characters`;
  };
}

function matches({ text }: Document, fields: Fields, engine: typeof RE2JS): string {
  const [least, most] = [wholeNumber(fields.min_count, 1), wholeNumber(fields.max_count, Infinity)];
  if (Number.isNaN(least + most)) return "`min_count` and `max_count` must be whole numbers";
  const pattern = compile(fields, engine);
  if (typeof pattern === "string") return pattern;
  const matcher = pattern.matcher(text);
  const enough = most === Infinity ? least : most + 1;
  let count = 0;
  while (count < enough && matcher.find()) count += 1;
  if (count > most) return `its pattern has more matches than the ${most} allowed`;
  return count < least ? `its pattern has ${count} of the ${least} matches needed` : HOLDS;
}

function compile({ pattern, flags }: Fields, engine: typeof RE2JS): RE2JS | string {
  if (typeof pattern !== "string" || pattern === "") return "it has no `pattern`";
  if (pattern.length > LONGEST_PATTERN) return `its pattern is past the limit of ${LONGEST_PATTERN} characters`;
  const letters = asList(flags)
    .join("")
    .toLowerCase()
    .replaceAll("ignorecase", "i")
    .replaceAll("multiline", "m")
    .replaceAll("dotall", "s")
    .replace(/[\s,|gu]/g, "");
  if (!/^[ims]{0,3}$/.test(letters)) return "only the flags `i`, `m` and `s` are supported";
  try {
    const compiled = engine.compile(letters ? `(?${letters})${pattern}` : pattern);
    return compiled.programSize() > LARGEST_PROGRAM ? "its pattern repeats too much to be run" : compiled;
  } catch {
    return "its pattern is not valid RE2, which has no lookaround or backreferences";
  }
}

function call(run: Run, name: string): Test {
  switch (name) {
    case "mentions_failing_tests_before_execute":
      return reading(run, "plan.md", ({ text }) => {
        const [tests, code] = [text.indexOf("failing-tests-report.md"), text.indexOf("implementation-report.md")];
        const isFirst = tests >= 0 && (code < 0 || tests < code);
        return isFirst ? HOLDS : "the plan does not name `failing-tests-report.md` before `implementation-report.md`";
      });
    case "mentions_manifest_expected_outputs":
      return namesOutputs(run, "plan.md");
    case "verifier_covers_manifest_expected_outputs":
      return namesOutputs(run, "verifier-report.md");
    case "no_unresolved_open_caveats": {
      const { open, unread } = caveatsOf(run);
      return open.length + unread.length === 0 ? HOLDS : "the run has an open caveat";
    }
    default:
      return "Rungate does not know this callable, and never runs a project's code";
  }
}

function namesOutputs(run: Run, name: string): Test {
  const outputs = run.manifest.value?.expected_outputs ?? [];
  if (outputs.length === 0) return "the manifest has no `expected_outputs`";
  const fold = (text: string): string => tidy(text).toLowerCase().replaceAll("\\", "/").replace(/\.$/, "");
  return reading(run, name, ({ text }) => () => {
    // Both forms, because a link's target may be the only place that spells a path out.
    const forms = [fold(text), text.toLowerCase()];
    const missing = outputs.map(fold).findIndex((output) => !output || !forms.some((form) => form.includes(output)));
    return missing < 0 ? HOLDS : `\`${name}\` does not name entry ${missing + 1} of \`expected_outputs\``;
  });
}

function wholeNumber(value: unknown, fallback: number): number {
  if (value === undefined || value === null) return fallback;
  return /^\d{1,9}$/.test(asText(value)) ? Number(asText(value)) : Number.NaN;
}
