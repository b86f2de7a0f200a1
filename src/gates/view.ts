import { artifactOf, pathIn } from "../runs/agent-pipeline/run.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Gate } from "./content.ts";
import type { Answer } from "./hear.ts";

export interface Reply {
  readonly key: string;
  readonly by: string;
  readonly url: string;
  readonly text: string;
  readonly files?: readonly { readonly path: string; readonly text: string }[];
}

/** The reply that a keyword gets, if any. */
export function replyTo(
  { key, remark, reply, view }: Answer,
  gates: readonly Gate[],
  { change }: Snapshot,
): Reply | undefined {
  const to = { key, by: remark.author.login, url: remark.url };
  const gate = gates.find(({ id }) => id === view);
  if (!gate) return reply === undefined ? undefined : { ...to, text: reply };

  const files = gate.artifacts.flatMap(({ run, name }) => {
    const artifact = artifactOf(run, name);
    return artifact ? [{ path: pathIn(run, name), text: artifact.value ?? artifact.problem.message }] : [];
  });
  if (gate === gates.at(-1)) {
    const lines = change.files.map(({ path, before, after }) => `${before ? (after ? "M" : "D") : "A"} ${path}`);
    files.push({ path: "Changed files", text: lines.join("\n") });
  }
  const text =
    files.length > 0 ? `The \`${gate.id}\` gate holds this:` : `The \`${gate.id}\` gate has no artifact yet.`;
  return { ...to, text, files };
}
