import type { Reading } from "../snapshot/read.ts";
import { agenticCodex } from "./agentic-codex/format.ts";
import { devRigor } from "./dev-rigor/format.ts";
import type { Evidence, Format } from "./format.ts";
import { pipelineOrchestrator } from "./pipeline-orchestrator/format.ts";

export const formats: readonly Format[] = [pipelineOrchestrator, devRigor, agenticCodex];

export async function readEvidence(reading: Reading): Promise<Evidence[]> {
  const found = await Promise.all(
    formats
      .filter((format) => format.mayBeIn(reading.comparison.paths))
      .map(async (format) => {
        if (format.isUsed && !(await format.isUsed(reading))) return [];
        const evidence = await (await format.load()).read(reading);
        return evidence ? [{ ...evidence, format }] : [];
      }),
  );
  return found.flat();
}
