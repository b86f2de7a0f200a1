import { caveatsOf } from "../../runs/agent-pipeline/caveats.ts";
import { type Check, eachRun } from "../check.ts";
import { quote } from "../quote.ts";
import { firstFew, warning } from "./artifact.ts";

export const caveats: Check = {
  id: "caveats",
  run: (snapshot) =>
    eachRun(snapshot, (run) => {
      const { listed, open, unread } = caveatsOf(run);
      if (!listed && unread.length === 0) return { skipped: "No report has a section for caveats." };
      return [
        ...firstFew(open, ({ path, line, text }) => ({
          path,
          line,
          message: `This caveat is still open: ${quote(text)}.`,
          fix: "Resolve it, or start the bullet with `INTENTIONAL DEFERRAL:` and say why it can wait.",
        })),
        ...firstFew(unread, (problem) => ({ ...problem, message: `${problem.message} Its caveats were not read.` })),
      ].map(warning);
    }),
};
