import { rigorCommit } from "./rigor-commit.ts";
import { rigorGate } from "./rigor-gate.ts";

export { read } from "../../runs/dev-rigor/read.ts";

export const checks = [rigorGate, rigorCommit];
