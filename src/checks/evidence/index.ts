import type { Check } from "../check.ts";

export const evidenceChecks: readonly Check[] = [];
