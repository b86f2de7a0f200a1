import { library } from "./library.ts";
import { spec } from "./spec.ts";
import { specLedger } from "./spec-ledger.ts";

export { read } from "../../runs/agentic-codex/read.ts";

export const checks = [spec, specLedger, library];
