import type { Briefing } from "../report/briefing.ts";
import type { Report } from "../report/report.ts";
import { oneOf, readArguments } from "./arguments.ts";
import { complain, print, type Shell, wantsColour } from "./shell.ts";

const FORMATS = ["text", "json", "markdown", "sarif"] as const;
const EXIT_CODES = { PROMOTE: 0, WAITING: 0, REPLAN: 1, BLOCK: 1, ERROR: 2 } as const;

export async function run(args: string[], shell: Shell): Promise<number> {
  const { values } = readArguments("check", args, {
    base: { type: "string" },
    head: { type: "string" },
    format: { type: "string" },
  });
  const format = oneOf("--format", values.format, FORMATS);
  const { checkLocal } = await import("../git/check-local.ts");
  const { report, briefing } = await checkLocal({
    cwd: shell.cwd(),
    base: values.base,
    head: values.head,
    keys: shell.env,
  });

  if (report.verdict === "ERROR") {
    for (const { path, line, message, fix } of report.findings) {
      complain(shell, `${path ? `${path}${line ? `:${line}` : ""}: ` : ""}${message} ${fix}`);
    }
  }
  if (report.verdict !== "ERROR" || format !== "text") print(shell, await render(format, report, briefing, shell));
  return EXIT_CODES[report.verdict];
}

async function render(format: (typeof FORMATS)[number], report: Report, briefing: Briefing, shell: Shell) {
  switch (format) {
    case "text":
      return (await import("../report/text.ts")).renderText(report, { colour: wantsColour(shell) });
    case "json":
      return (await import("../report/json.ts")).renderJson(report);
    case "markdown":
      return (await import("../report/markdown.ts")).renderMarkdown(report, briefing);
    case "sarif":
      return (await import("../report/sarif.ts")).renderSarif(report, (await import("../../package.json")).version);
  }
}
