import { isPlaceholderPath } from "../../runs/agent-pipeline/manifest.ts";
import { pathIn, type Run } from "../../runs/agent-pipeline/run.ts";
import { createMatcher } from "../../runs/path-matcher.ts";
import type { Fault } from "../check.ts";
import { quote } from "../quote.ts";

type ScopedRun = Pick<Run, "folder" | "manifest">;

/** Says why no run permits a path. Undefined if one does. */
export type Scope = (path: string) => Pick<Fault, "message" | "fix"> | undefined;

/** An entry that matches nothing still counts, or writing one would switch the check off. */
export function declaresScope({ manifest }: ScopedRun): boolean {
  return manifest.value?.allowed_paths.some((entry) => !isPlaceholderPath(entry)) === true;
}

/** Undefined when no run has a usable `allowed_paths`. */
export function createScope(runs: readonly ScopedRun[]): Scope | undefined {
  const scopes = runs.filter(declaresScope).map((run) => ({
    manifest: pathIn(run, "manifest.yaml"),
    allows: createMatcher(run.manifest.value?.allowed_paths ?? []),
    forbids: createMatcher(run.manifest.value?.forbidden_paths ?? []),
  }));
  const [first] = scopes;
  if (!first) return undefined;
  const unusable = runs.find((run) => !declaresScope(run));

  return (path) => {
    if (runs.some(({ folder }) => path.startsWith(`${folder}/`))) return undefined;
    if (scopes.some(({ allows, forbids }) => allows(path) && !forbids(path))) return undefined;
    if (unusable) {
      return {
        message: `No usable manifest permits this path, and the scope of \`${unusable.folder}\` is unknown.`,
        fix: `Repair \`${pathIn(unusable, "manifest.yaml")}\` first: it may be the one that permits this path.`,
      };
    }
    for (const { manifest, forbids } of scopes) {
      const entry = forbids(path);
      if (entry === undefined) continue;
      return {
        message: `This path is forbidden by ${quote(entry)} in \`forbidden_paths\`.`,
        fix: `Leave it as it was, or narrow that entry in \`${manifest}\`, which a person must then approve.`,
      };
    }
    const manifest = scopes.length === 1 ? `\`${first.manifest}\`` : "one run's `manifest.yaml`";
    return {
      message: "This path is outside `allowed_paths`.",
      fix: `Leave it as it was, or add it to \`allowed_paths\` in ${manifest}, which a person must then approve.`,
    };
  };
}
