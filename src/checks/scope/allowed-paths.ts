import type { Check, Fault } from "../check.ts";
import { createScope, declaresScope } from "./scope.ts";

/** How many paths are named while a manifest that may permit them is unusable. */
const NAMED_IN_DOUBT = 3;

export const allowedPaths: Check = {
  id: "allowed-paths",
  run({ runs, evidence, change }) {
    const scope = createScope(runs);
    if (!scope) return { skipped: runs.length > 0 ? "No run has a usable `allowed_paths`." : "There is no manifest." };

    const isEvidence = new Set(evidence.flatMap(({ paths }) => paths));
    const faults = change.files.flatMap(({ path }): Fault[] => {
      const refusal = isEvidence.has(path) ? undefined : scope(path);
      return refusal ? [{ path, ...refusal }] : [];
    });
    const [next, ...rest] = faults.slice(NAMED_IN_DOUBT);
    if (runs.every(declaresScope) || !next || rest.length === 0) return faults;
    const message = `${next.message} The same goes for ${rest.length} more.`;
    return [...faults.slice(0, NAMED_IN_DOUBT), { ...next, message }];
  },
};
