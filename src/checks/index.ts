import type { Config } from "../config/schema.ts";
import type { Check, CheckSpec } from "./check.ts";
import { evidenceChecks } from "./evidence/index.ts";
import { scopeChecks } from "./scope/index.ts";

export const checks: readonly Check[] = [...scopeChecks, ...evidenceChecks];

export function enabled<T extends CheckSpec>(all: readonly T[], config: Config): T[] {
  return all.filter(({ id }) => config.checks[id]?.level !== "off");
}
