import { join } from "node:path";
import section from "../../../pipelines/templates/agents.md?raw";
import { isMapping } from "../../runs/yaml.ts";
import { realPath, statOf, workingText } from "../checkout.ts";
import { EDITING_TOOLS } from "../hook/tools.ts";
import { appendStep, type Step, writeStep } from "./step.ts";

const [AGENTS, CLAUDE] = ["AGENTS.md", "CLAUDE.md"];
const SETTINGS = ".claude/settings.json";

/** Claude Code reads CLAUDE.md and other agents read AGENTS.md, so each that exists must lead to the section. */
export function instructionSteps(root: string, wantsHook: boolean): Step[] {
  const [agents, claude] = [workingText(root, AGENTS), workingText(root, CLAUDE)];
  const step = (path: string, present: string | undefined): Step =>
    /<!-- rungate -->|^#+ Rungate$/m.test(present ?? "")
      ? { path, action: "unchanged" }
      : appendStep(path, section, present);

  if (realPath(join(root, AGENTS)) === realPath(join(root, CLAUDE))) return [step(AGENTS, agents)];
  if (claude === undefined) {
    const usesClaude = wantsHook || statOf(join(root, ".claude"));
    return [step(AGENTS, agents), ...(usesClaude ? [appendStep(CLAUDE, `@${AGENTS}\n`, undefined)] : [])];
  }
  if (/(^|\s)@(\.\/)?AGENTS\.md\b/.test(claude)) return [step(AGENTS, agents)];
  return agents === undefined ? [step(CLAUDE, claude)] : [step(AGENTS, agents), step(CLAUDE, claude)];
}

export function hookStep(root: string): Step {
  const present = workingText(root, SETTINGS);
  if (/rungate(\.cjs)?\W{1,3}hook\b/.test(present ?? "")) return { path: SETTINGS, action: "unchanged" };

  const settings = parseJson(present?.trim() || "{}");
  const hooks = isMapping(settings) ? (settings.hooks ?? {}) : undefined;
  const before = isMapping(hooks) ? (hooks.PreToolUse ?? []) : undefined;
  if (!isMapping(settings) || !isMapping(hooks) || !Array.isArray(before)) {
    return {
      path: SETTINGS,
      action: "keep",
      text: "It is not valid settings JSON. Repair it, then add the hook again.",
    };
  }
  const hook = { matcher: EDITING_TOOLS.join("|"), hooks: [{ type: "command", command: "rungate hook" }] };
  const indent = /^[ \t]+(?=")/m.exec(present ?? "")?.[0] ?? 2;
  const merged = JSON.stringify({ ...settings, hooks: { ...hooks, PreToolUse: [...before, hook] } }, null, indent);
  return writeStep(SETTINGS, `${merged}\n`, present, true);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
