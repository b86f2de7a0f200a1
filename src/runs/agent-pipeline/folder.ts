/** Apart from the module that reads runs, which loads two parsers that the hook does without. */
export const RUNS_FOLDER = ".agent-runs";
