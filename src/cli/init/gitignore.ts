import { RUNS_FOLDER } from "../../runs/agent-pipeline/folder.ts";
import { workingText } from "../checkout.ts";
import { ARTIFACT_ENDINGS, probeIgnores } from "../ignored-runs.ts";
import { appendStep, type Step } from "./step.ts";

/** The last rule that matches wins, so the user's own rules can stay as they are. */
export async function gitignoreSteps(root: string): Promise<Step[]> {
  const { hiddenBy, memoryIgnored } = await probeIgnores(root);
  if (!hiddenBy && memoryIgnored) return [{ path: ".gitignore", action: "unchanged" }];

  const step = (path: string, text: string): Step => {
    const present = workingText(root, path);
    return present?.endsWith(text) ? { path, action: "unchanged" } : appendStep(path, text, present);
  };
  const top = step(".gitignore", rules(`/${RUNS_FOLDER}`));
  // A file in the folder itself outranks the one at the root.
  const inner = `${RUNS_FOLDER}/.gitignore`;
  return workingText(root, inner) === undefined ? [top] : [top, step(inner, rules(""))];
}

function rules(folder: string): string {
  return [
    "# Rungate reads runs from pull requests. An agent's memory stays on its machine.",
    ...(folder ? [`!${folder}/`] : []),
    `!${folder}/*/`,
    ...ARTIFACT_ENDINGS.map((ending) => `!${folder}/*/**/*.${ending}`),
    `${folder}/**/memory/`,
    "",
  ].join("\n");
}
