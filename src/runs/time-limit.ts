import { runInNewContext } from "node:vm";

/** Runs synchronous work and says whether it finished. Only `node:vm` can interrupt a regular expression. */
export function finishesWithin(milliseconds: number, work: () => void): boolean {
  try {
    runInNewContext("work()", { work }, { timeout: milliseconds });
    return true;
  } catch (cause) {
    if ((cause as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw cause;
  }
}
