import { describe, expect, it } from "vitest";
import { CODEX, codexGates, jsonLines, KEY, signed } from "../support/formats.ts";
import { shareRungate } from "../support/harness.ts";
import { CONFIG } from "../support/runs.ts";

const NAME = "PIPELINE_INTEGRITY_HMAC_KEY";
const keys = { "Acme/Calendar": { [NAME]: KEY }, "acme/ledger": { [NAME]: `not-${KEY}` } };
const evidence = { [`${CODEX}/gate-decisions.jsonl`]: jsonLines(codexGates.map((line) => signed(line))) };

describe("RUNGATE_INTEGRITY_KEYS", async () => {
  const rungate = await shareRungate({ via: "app", app: { env: { RUNGATE_INTEGRITY_KEYS: JSON.stringify(keys) } } });

  it.each([
    ["the repository's own key, whatever the case of its name", "acme", "calendar", "pass"],
    ["a wrong key, though another repository has the right one", "acme", "ledger", "fail"],
    ["no key, though another owner's repository of that name has one", "other", "calendar", "skipped"],
  ])("judges signed evidence by %s, and shows no key", async (_, owner, name, status) => {
    const pull = await rungate.repository({ [CONFIG]: "" }, { owner, name }).open(evidence);
    expect(pull.report().checks).toContainEqual(expect.objectContaining({ id: "orchestrator-integrity", status }));
    expect(JSON.stringify([pull.report(), pull.comments().map(({ body }) => body)])).not.toContain(KEY);
    expect(rungate.servers[0].log()).not.toContain(KEY);
  });
});
