import type { Check } from "../check.ts";
import { actionsBudget } from "./actions-budget.ts";
import { adr } from "./adr.ts";
import { allowedPaths } from "./allowed-paths.ts";
import { manifest } from "./manifest.ts";
import { protectedPaths } from "./protected-paths.ts";
import { releaseDocs } from "./release-docs.ts";
import { runRequired } from "./run-required.ts";
import { rungOwnership } from "./rung-ownership.ts";
import { scopeLock } from "./scope-lock.ts";
import { testIntegrity } from "./test-integrity.ts";
import { todo } from "./todo.ts";

export const scopeChecks: readonly Check[] = [
  manifest,
  allowedPaths,
  protectedPaths,
  scopeLock,
  rungOwnership,
  releaseDocs,
  adr,
  todo,
  testIntegrity,
  runRequired,
  actionsBudget,
];
