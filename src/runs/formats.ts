import type { Reading } from "../snapshot/read.ts";
import type { Evidence, Format } from "./format.ts";

export const formats: readonly Format[] = [];

export async function readEvidence(reading: Reading): Promise<Evidence[]> {
  const found = await Promise.all(
    formats
      .filter((format) => format.mayBeIn(reading.comparison.paths))
      .map(async (format) => {
        const evidence = await (await format.load()).read(reading);
        return evidence ? [{ ...evidence, format }] : [];
      }),
  );
  return found.flat();
}
