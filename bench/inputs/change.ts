import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type CommitSpec, createGitRepository, type Files } from "../../test/support/repository.ts";
import { baseFiles, lock, manifest, planned, RUN, reports } from "../../test/support/runs.ts";
import { EVIDENCE, type EvidenceFormat } from "./evidence.ts";
import { createRandom, type Random, times } from "./random.ts";
import { AREAS, createFile, edit, type Kind, type SourceFile, section, textOf } from "./source-files.ts";

export interface Shape {
  /** Changed files, the run's own aside. */
  files: number;
  commits: number;
  comments: number;
  /** The length of `allowed_paths`. */
  entries?: number;
  /** Files on the base, if more than the change needs. */
  repositoryFiles?: number;
  /** Without the two planted offences. */
  clean?: boolean;
  /** With a third of the changed files edited again and left uncommitted. */
  dirty?: boolean;
  /** Another workflow's evidence in place of the run, with this many records in each of its lists. */
  evidence?: { format: EvidenceFormat; records: number };
}
export type Input = ReturnType<typeof generate>;

export const SMALL: Shape = { files: 10, commits: 3, comments: 2 };
export const LARGE: Shape = { files: 1000, commits: 100, comments: 100 };
export const OUT_OF_SCOPE = "src/accounts/login.ts";

const KINDS: Kind[] = ["source", "source", "source", "test", "source", "source", "doc", "source", "test", "source"];
const LEAST_BASE_FILES = 200;

/** A repository with one change in it, and what a correct gate says of that change. */
export function generate(shape: Shape, seed: string) {
  const random = createRandom(seed);
  const git = createGitRepository();
  const kindAt = (index: number) => KINDS[index % KINDS.length] as Kind;
  const existing = times(Math.max(shape.files, LEAST_BASE_FILES), (index) => createFile(random, kindAt(index), index));
  for (const [index, file] of existing.entries()) {
    if (index % 7 === 1) file.blocks.unshift(file.comment(`TODO: ${random.sentence()}`));
  }
  const evidence = shape.evidence && EVIDENCE[shape.evidence.format];
  const bystanders = filler((shape.repositoryFiles ?? 0) - existing.length, createRandom(`${seed} filler`));
  const base = git.commit(
    { ...baseFiles, ...contents(existing), ...bystanders, ...evidence?.base },
    { subject: "Start" },
  );

  // Seven files in ten are modified and three are new.
  const changed = existing
    .slice(0, shape.files - (shape.clean ? 0 : 1))
    .map((file, index) => (index % 10 < 7 ? file : createFile(random, kindAt(index), existing.length + index)));
  const specs = history(random, changed, shape.commits);
  const marked = changed[0] as SourceFile;
  const last = specs.at(-1) as CommitSpec;
  if (!shape.clean) {
    marked.blocks.push(marked.comment("TODO: handle an empty list"), marked.newBlock());
    Object.assign(last.files, contents([marked]), { [OUT_OF_SCOPE]: "export const attempts = 5;\n" });
  }
  if (!evidence) Object.assign(last.files, finishedRun(random, RUN, shape.entries));
  const code = git.commits(specs, base).at(-1) as string;
  const head = evidence
    ? git.commit(evidence.files(random, shape.evidence?.records ?? 0, code), { parent: code })
    : code;

  const other = times(3, (index) => createFile(random, "source", 2 * existing.length + index));
  const neighbour = git.commit({ ...contents(other), ...finishedRun(random, `${RUN}-other`) }, { parent: base });
  let isCheckedOut = false;

  return {
    git,
    base,
    head,
    /** The head of another pull request, which shares no file with this one. */
    neighbour,
    comments: times(shape.comments, random.paragraph),
    inScope: marked.path,
    format: shape.evidence?.format ?? "agent-pipeline",
    verdict: shape.clean ? "WAITING" : "BLOCK",
    offences: shape.clean ? [] : [OUT_OF_SCOPE, marked.path].sort(),
    /** Checks the change out on a branch, the first time that it is asked, and gives the folder. */
    checkOut(): string {
      if (isCheckedOut) return git.path;
      isCheckedOut = true;
      git.git("checkout", "-qf", "-B", "work", head);
      git.git("branch", "-f", "main", base);
      // Git hashes every file that is as new as the index again, which it does not do in a checkout of any age.
      const later = Date.now() / 1000 + 2;
      utimesSync(join(git.path, ".git/index"), later, later);
      for (const file of shape.dirty ? changed.filter((_, index) => index % 3 === 2) : []) {
        edit(random, file);
        writeFileSync(join(git.path, file.path), textOf(file));
      }
      return git.path;
    },
  };
}

function contents(files: SourceFile[]): Files {
  return Object.fromEntries(files.map((file) => [file.path, textOf(file)]));
}

/** Spreads the edits over the commits, going round again if there are more commits than files. */
function history(random: Random, files: SourceFile[], commits: number): CommitSpec[] {
  const specs = times<CommitSpec>(commits, () => ({
    files: {},
    subject: `${random.verb()} the ${random.noun()} list`,
  }));
  for (let step = 0; step < Math.max(files.length, commits); step += 1) {
    const file = files[step % files.length] as SourceFile;
    edit(random, file);
    (specs[step % commits] as CommitSpec).files[file.path] = textOf(file);
  }
  return specs;
}

/** Files that nothing reads, so they are kept short. */
function filler(count: number, random: Random): Files {
  const path = (index: number) => `packages/p${index % 250}/${random.noun()}/${random.verb()}_${index}.ts`;
  return Object.fromEntries(times(Math.max(count, 0), (index) => [path(index), `// ${random.sentence()}\n`]));
}

function finishedRun(random: Random, folder: string, entries = 0): Files {
  const needed = [...AREAS.map((area) => `src/${area}/`), "tests/**/test_*", "docs/guide/"];
  const spare = times(Math.max(entries - needed.length, 0), (index) => {
    const start = `src/${random.pick(AREAS)}/${random.noun()}`;
    return random.pick([`${start}/extra_${index}.ts`, `${start}_${index}/`, `${start}/**/*_v${index}.py`]);
  });
  const written = Object.entries({ ...planned, ...reports }).map(([path, text]) => [
    path.replace(RUN, folder),
    [text, ...times(random.between(6, 18), () => section(random))].join("\n"),
  ]);
  return {
    ...manifest({ allowed_paths: [...spare, ...needed], non_goals: [random.sentence()] }, folder),
    ...lock({ notes: random.sentence() }, folder),
    ...Object.fromEntries(written),
  };
}
