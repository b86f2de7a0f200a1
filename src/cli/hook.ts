import { CONFIG_PATH } from "../config/path.ts";
import { defaultBase } from "../git/default-base.ts";
import { openRepository } from "../git/source.ts";
import { RUNS_FOLDER } from "../runs/agent-pipeline/folder.ts";
import { readText } from "../runs/text.ts";
import { createReader } from "../snapshot/reader.ts";
import { readArguments } from "./arguments.ts";
import { activeRuns, type Branch, isClosed } from "./hook/active-runs.ts";
import { type EditedFile, locate } from "./hook/edited-file.ts";
import { EDITING_TOOLS } from "./hook/tools.ts";
import { complain, print, type Shell } from "./shell.ts";

/** Claude Code shows this code's message and goes on. With 2, one fault in the hook would deny every edit. */
const NOT_JUDGED = 1;

/** Denies or stays silent. To answer "allow" would skip the user's own permission prompt. */
export async function run(args: string[], shell: Shell): Promise<number> {
  try {
    readArguments("hook", args, {});
    const file = await readEdit(shell);
    const reason = file && (await judge(file));
    if (!reason) return 0;
    const decision = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
    print(shell, JSON.stringify({ hookSpecificOutput: decision }));
    return 0;
  } catch (error) {
    complain(shell, `The edit was not checked. ${(error as Error).message}`);
    return NOT_JUDGED;
  }
}

async function readEdit(shell: Shell): Promise<EditedFile | undefined> {
  const call = await readCall(shell);
  if (!EDITING_TOOLS.includes(call.tool_name) || (call.hook_event_name ?? "PreToolUse") !== "PreToolUse")
    return undefined;
  const written = call.tool_input?.file_path ?? call.tool_input?.notebook_path;
  if (typeof written !== "string" || written === "") throw new Error(`The ${call.tool_name} call names no file.`);
  return locate(written, typeof call.cwd === "string" ? call.cwd : undefined, shell.cwd(), RUNS_FOLDER);
}

interface ToolCall {
  readonly hook_event_name?: unknown;
  readonly cwd?: unknown;
  readonly tool_name: string;
  readonly tool_input?: { readonly file_path?: unknown; readonly notebook_path?: unknown };
}

async function readCall({ stdin }: Shell): Promise<ToolCall> {
  let text = "";
  if (!stdin.isTTY) for await (const chunk of stdin.setEncoding("utf8")) text += chunk;
  try {
    const call = JSON.parse(text.trim());
    if (typeof call.tool_name === "string") return call;
  } catch {}
  throw new Error("This command expects a tool call, as JSON on stdin.");
}

async function judge({ root, path }: EditedFile): Promise<string | undefined> {
  const repository = openRepository(root);
  try {
    const base = await defaultBase(repository).catch(() => repository.resolve("HEAD"));
    const reader = createReader(repository.source);
    return await judgeOn({ root, base, onBase: async (file) => (base ? reader.file(base, file) : undefined) }, path);
  } finally {
    repository.close();
  }
}

async function judgeOn(branch: Branch, path: string): Promise<string | undefined> {
  // Any edit in an open run's folder makes it one of the change's runs, so a new run can always be started.
  const [top, id, name] = path.split("/");
  if (top === RUNS_FOLDER && name && !(await isClosed(branch, `${top}/${id}`))) return undefined;

  // The YAML parser loads while git works.
  const [folders, { objectionTo }] = await Promise.all([
    activeRuns(branch, RUNS_FOLDER),
    import("./hook/objection.ts"),
  ]);
  const reason = await objectionTo(path, branch.root, folders);
  return reason && (await isEnforced(branch)) ? reason : undefined;
}

/** The hook is never stricter than the check that it anticipates. */
async function isEnforced(branch: Branch): Promise<boolean> {
  const file = await branch.onBase(CONFIG_PATH);
  // Parsing the configuration loads every check.
  if (!file || !readText(file).value?.includes("allowed-paths")) return true;
  const { parseConfig } = await import("../config/parse.ts");
  return (parseConfig(file).value?.checks["allowed-paths"]?.level ?? "error") === "error";
}
