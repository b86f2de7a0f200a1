import { pastLimit } from "../../snapshot/failure.ts";
import { limits } from "../../snapshot/limits.ts";
import type { Reading } from "../../snapshot/read.ts";
import { splitPath } from "../../snapshot/reader.ts";
import type { RepoFile } from "../../snapshot/snapshot.ts";
import { readText } from "../text.ts";
import { readDecision } from "./decision.ts";
import { RUNS_FOLDER } from "./folder.ts";
import { readManifest } from "./manifest.ts";
import { choosePipeline, readPipelineFiles } from "./pipeline.ts";
import type { Run } from "./run.ts";
import { readScopeLock } from "./scope-lock.ts";

/** The open runs in which the change adds or alters a file, sorted by id. */
export async function readRuns(reading: Reading): Promise<Run[]> {
  const touched = new Map<string, string[]>();
  for (const path of reading.comparison.paths) {
    const [top, id, name] = path.split("/", 3);
    if (top !== RUNS_FOLDER || !id || !name) continue;
    const paths = touched.get(id) ?? [];
    paths.push(path);
    touched.set(id, paths);
  }
  if (touched.size === 0) return [];

  // A change that prunes old runs touches many folders, so past the limit they are sifted before they are read.
  if (touched.size > limits.runs) {
    await Promise.all(
      [...touched.keys()].map(async (id) => {
        if (!(await reading.reader.entry(reading.head, `${RUNS_FOLDER}/${id}/manifest.yaml`))) touched.delete(id);
      }),
    );
    if (touched.size > limits.runs) throw pastLimit("runs", limits.runs);
  }
  const runs = await Promise.all([...touched].map(([id, paths]) => readRun(reading, id, paths)));
  return runs.filter((run) => run !== undefined).sort((a, b) => (a.id < b.id ? -1 : 1));
}

async function readRun(reading: Reading, id: string, paths: readonly string[]): Promise<Run | undefined> {
  const { source, reader, head, base } = reading;
  const folder = `${RUNS_FOLDER}/${id}`;
  const tooMany = paths.length > limits.filesPerRun;
  if (tooMany && (await reader.entry(head, `${folder}/manifest.yaml`))) throw tooManyFiles();
  if (tooMany) return undefined;

  const [files, onBase, decided, definitions] = await Promise.all([
    readTree(reading, folder, paths),
    source.list(base, folder),
    reader.file(base, `${folder}/manager-decision.md`),
    readPipelineFiles(reader, base),
  ]);
  const manifestFile = files.get("manifest.yaml");
  const closed =
    decided && readDecision({ path: decided.path, text: readText(decided).value ?? "" })?.decision === "PROMOTE";
  if (!manifestFile || closed || !paths.some((path) => files.has(path.slice(folder.length + 1)))) return undefined;

  const manifest = readManifest(manifestFile);
  const lockFile = files.get("scope-lock.yaml");
  const pipeline = choosePipeline(manifest.value?.type ?? "", definitions);
  return { id, folder, files, onBase, manifest, lock: lockFile && readScopeLock(lockFile), pipeline };
}

/** Subfolders that hold a changed path are read along with the run's own folder, not after it. */
async function readTree({ reader, head }: Reading, root: string, paths: readonly string[]): Promise<Run["files"]> {
  const files: [string, RepoFile][] = [];
  const seen = new Set<string>();
  async function visit(folder: string): Promise<void> {
    if (seen.has(folder)) return;
    seen.add(folder);
    const found = await reader.folder(head, folder);
    for (const file of found.files.values()) files.push([file.path.slice(root.length + 1), file]);
    if (files.length > limits.filesPerRun) throw tooManyFiles();
    await Promise.all(found.folders.map((name) => visit(`${folder}/${name}`)));
  }
  await Promise.all([root, ...paths.map((path) => splitPath(path)[0])].map(visit));
  return new Map(files.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function tooManyFiles(): Error {
  return pastLimit("files in one run's folder", limits.filesPerRun);
}
