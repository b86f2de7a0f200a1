import type { RepoFile } from "../../snapshot/snapshot.ts";
import type { Problem } from "../text.ts";
import { isMapping, readYaml } from "../yaml.ts";
import { type Action, asName } from "./judge.ts";
import { PIPELINES_FOLDER } from "./pipeline.ts";

export const CLASSIFICATION_PATH = `${PIPELINES_FOLDER}/action-classification.yaml`;
const CLASSES = ["high_risk", "external_facing", "reversible_write", "read_only"];

interface Rule {
  readonly class: string;
  readonly tool: string;
  readonly pattern?: RegExp;
}

export interface Classification {
  /** In the order that they are tried. */
  readonly rules: readonly Rule[];
  readonly fallback?: string;
  /** What could not be used. */
  readonly problems: readonly Problem[];
}

export function readClassification(file: RepoFile): Classification {
  const yaml = readYaml(file);
  if (yaml.problem) return { rules: [], problems: [yaml.problem] };
  const { data, lineOf } = yaml.value;
  const problems: Problem[] = [];
  function refuse(line: number, message: string): [] {
    problems.push({ path: file.path, line, message, fix: "Correct the file on the base branch." });
    return [];
  }
  if (!isMapping(data) || !isMapping(data.classification)) {
    return { rules: refuse(1, "This file has no `classification`, so no action can be classed."), problems };
  }
  const { classification } = data;
  const rules = CLASSES.flatMap((name) =>
    [classification[name] ?? []].flat().flatMap((entry, index): Rule[] => {
      const line = (): number => lineOf("classification", name, index);
      if (!isMapping(entry) || !(entry.tool || entry.pattern)) return refuse(line(), "This entry has no `tool`.");
      const rule = { class: name, tool: asName(entry.tool) };
      if (!entry.pattern) return [rule];
      const pattern = compile(entry.pattern);
      return pattern ? [{ ...rule, pattern }] : refuse(line(), "This `pattern` is not a valid regular expression.");
    }),
  );
  return { rules, fallback: asName(data.default_class) || undefined, problems };
}

/** The patterns are written for Python, which has leading flags and its own spelling of a few things. */
function compile(pattern: unknown): RegExp | undefined {
  if (typeof pattern !== "string") return undefined;
  const [prefix = "", flags] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const anchors: Record<string, string> = { "\\A": "^", "\\Z": "$" };
  const source = pattern
    .slice(prefix.length)
    .replaceAll("(?P<", "(?<")
    .replace(/\\./g, (escaped) => anchors[escaped] ?? escaped);
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** The patterns may backtrack on what an agent logs, so call this under a time limit. */
export function classOf(action: Action, { rules, fallback }: Classification): string | undefined {
  const matches = ({ tool, pattern }: Rule): boolean =>
    ["", "*", action.tool].includes(tool) && (!pattern || action.arguments.some((text) => pattern.test(text)));
  return rules.find(matches)?.class ?? fallback;
}
