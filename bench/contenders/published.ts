import assert from "node:assert/strict";
import { latestCheckRuns } from "../../test/support/github/lookup.ts";
import type { Json, Pull } from "../../test/support/github/model.ts";

/** The report at the end of Rungate's check run. Its status comment must be out too. */
export function publishedReport(pull: Pull): Json {
  const run = latestCheckRuns(pull.repository, pull.head).find(({ name }) => /^rungate( report)?$/.test(name));
  const json = /^(`{3,})json\n([\s\S]*)\n\1\s*$/m.exec(run?.output.text ?? "")?.[2];
  assert(json, "Rungate published no report");
  assert(
    pull.comments.some(({ author }) => author === run?.app.bot),
    "Rungate wrote no comment",
  );
  return JSON.parse(json);
}
