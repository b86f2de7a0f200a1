import { missingArtifacts, pathIn, type Run } from "../runs/agent-pipeline/run.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { digestOf, identityOf } from "./digest.ts";

/** A gate as the present head defines it, before any decision. */
export interface Gate {
  readonly id: string;
  /** Absent while the gate is pending. */
  readonly digest?: string;
  /** The artifacts that it waits for. */
  readonly missing: readonly string[];
  /** The artifacts that this gate adds to the earlier ones', which VIEW shows. */
  readonly artifacts: readonly { readonly run: Run; readonly name: string }[];
  readonly parts: readonly Part[];
}

export interface Part {
  readonly label: string;
  readonly identity: unknown;
}

const CONTRACT = ["manifest.yaml", "scope-lock.yaml", "directive.yaml"];

/** The union of the runs' gates, with a single last gate. `excused` opens those whose artifacts are missing. */
export function gatesOf({ runs, change }: Pick<Snapshot, "runs" | "change">, excused: boolean): Gate[] {
  const gate = (id: string, parts: Part[], missing: string[], artifacts: Gate["artifacts"]): Gate => {
    const digest = digestOf([id, parts.map(({ identity }) => identity)], "hex");
    return {
      id,
      parts,
      artifacts,
      missing: [...new Set(missing)],
      digest: missing.length === 0 || excused ? digest : undefined,
    };
  };
  const wholeChange = change.files.map((file) => ({ label: file.path, identity: identityOf(file) }));
  if (runs.length === 0) return [gate("review", wholeChange, [], [])];

  const lastIds = new Set(runs.map(({ pipeline }) => pipeline.gates.at(-1)?.id ?? "manager"));
  const [last = "manager"] = lastIds.size === 1 ? lastIds : [];
  const earlier = new Set(runs.flatMap(({ pipeline }) => pipeline.gates.slice(0, -1).map(({ id }) => id)));
  earlier.delete(last);

  let covered = runs.flatMap(scopeOf);
  const gates = [...earlier].map((id) => {
    const own = runs.flatMap((run) =>
      run.pipeline.gates.filter((candidate) => candidate.id === id).map(({ artifact }) => ({ run, artifact })),
    );
    const artifacts = own.flatMap(({ run, artifact }) => namesOf(id, artifact).map((name) => ({ run, name })));
    covered = [...covered, ...artifacts.flatMap(partOf)];
    const missing = id === "manifest" ? [] : own.flatMap(({ run, artifact }) => awaited(run, artifact));
    return gate(id, covered, missing, artifacts);
  });
  const decisions = runs.map((run) => ({ run, name: "manager-decision.md" }));
  return [
    ...gates,
    gate(
      last,
      wholeChange,
      runs.flatMap((run) => missingArtifacts(run)),
      decisions,
    ),
  ];
}

function namesOf(id: string, artifact: string | undefined): string[] {
  if (id === "manifest") return CONTRACT;
  return [...(artifact ? [artifact] : []), ...(id === "plan" ? ["director-decisions.md"] : [])];
}

/** An optional artifact may never come, so its gate also opens once the run is finished. */
function awaited(run: Run, artifact: string | undefined): string[] {
  const missing = missingArtifacts(run, artifact ? [artifact] : []);
  return missing.length > 0 && missingArtifacts(run).length > 0 ? missing : [];
}

function partOf({ run, name }: Gate["artifacts"][number]): Part[] {
  const file = run.files.get(name);
  return file ? [{ label: pathIn(run, name), identity: [file.path, file.mode, file.oid] }] : [];
}

/** The manifest's digest already covers these. They are parts so that a widened scope can be named. */
function scopeOf({ id, manifest }: Run): Part[] {
  const entries = (kind: string, paths: readonly string[] = []): Part[] =>
    paths.map((path) => ({ label: `${kind} path ${path}`, identity: [id, kind, path] }));
  return [
    ...entries("allowed", manifest.value?.allowed_paths),
    ...entries("forbidden", manifest.value?.forbidden_paths),
  ];
}
