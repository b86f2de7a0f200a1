import type { CheckSpec, Outcome } from "../checks/check.ts";
import type { Reading } from "../snapshot/read.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";

/** A workflow's evidence that declares no scope. This part loads for every change, so it stays small. */
export interface Format {
  readonly id: string;
  readonly checks: readonly CheckSpec[];
  /** Whether changed paths could be this format's. Only then is the rest loaded. */
  mayBeIn(paths: readonly string[]): boolean;
  /** For a format whose paths are common ones: a look at the repository, which must also agree before it is loaded. */
  isUsed?(reading: Reading): Promise<boolean>;
  load(): Promise<FormatModule>;
}

export interface FormatModule<Data = unknown> {
  /** Undefined if the change turns out not to carry this format. */
  read(reading: Reading): Promise<Found<Data> | undefined>;
  /** One for each of the format's checks. */
  readonly checks: readonly FormatCheck<Data>[];
}

export interface Found<Data> {
  /** Empty for a change that only deletes evidence: it is checked, but carries no run. */
  readonly runs: readonly string[];
  /** The changed paths that are this format's evidence, which need no entry in a manifest. */
  readonly paths: readonly string[];
  readonly data: Data;
}

export interface FormatCheck<Data = unknown, Options = unknown> extends CheckSpec<Options> {
  run(data: Data, snapshot: Snapshot, options: Options): Outcome;
}

export interface Evidence extends Found<unknown> {
  readonly format: Format;
}

/** Whether a path lies among test data, examples or vendored code, where a file with an evidence name describes no real run. */
export function isSample(path: string): boolean {
  return /(^|\/)(_*fixtures?_*|test-?data|examples?|templates?|node_modules|vendor)\//i.test(path);
}
