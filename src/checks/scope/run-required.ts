import { isListed } from "../../gates/conversation.ts";
import { matchesName } from "../../runs/path-matcher.ts";
import { hasRun } from "../../snapshot/snapshot.ts";
import type { Check } from "../check.ts";
import { quote } from "../quote.ts";

export const runRequired: Check = {
  id: "run-required",
  run(snapshot) {
    const { pullRequest, config } = snapshot;
    if (!pullRequest) return { skipped: "There is no pull request." };
    const { author, branch, draft } = pullRequest;
    const reason =
      (matchesName(config.require_run.branches, branch) && `from the branch ${quote(branch)}`) ||
      (isListed(author, config.require_run.authors) && `by ${quote(author)}`);
    if (!reason) return { skipped: "`require_run` does not match this pull request." };
    if (hasRun(snapshot)) return [];
    if (draft) return { skipped: "A draft needs no run yet." };
    return [
      {
        message: `A pull request ${reason} must carry a run, and this one has none.`,
        fix: "Commit `.agent-runs/<id>/manifest.yaml`. If `.agent-runs/` is git-ignored, as the plugins set it up, add the run's folder with `git add -f`.",
      },
    ];
  },
};
