import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { allChecks } from "../src/config/parse.ts";
import { settingsSchema } from "../src/config/schema.ts";
import { bodyOf, parseMarkdown } from "../src/runs/markdown.ts";
import { inMegabytes, limits } from "../src/snapshot/limits.ts";
import { projectRoot } from "./support/project.ts";

const read = (path) => readFileSync(join(projectRoot, path), "utf8");
const pages = readdirSync(join(projectRoot, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));

it.each(allChecks())("has a section for $id that names each of its options", ({ id, options }) => {
  const manual = parseMarkdown(read("docs/checks.md") + read("docs/other-formats.md"));
  const section = manual.sections.find(({ heading }) => heading === `\`${id}\``);
  expect(section).toBeDefined();
  for (const option of Object.keys(options?.def.shape ?? {}))
    expect(bodyOf(manual, section)).toContain(`\`${option}\``);
});

it.each(Object.keys(settingsSchema.def.shape))("describes the setting %s", (setting) => {
  expect(read("docs/configuration.md")).toContain(`\`${setting}`);
});

it.each(Object.entries(limits))("states the limit on %s", (name, value) => {
  expect(read("docs/limits.md")).toContain(
    `| ${name.endsWith("Bytes") ? inMegabytes(value) : value.toLocaleString("en")} |`,
  );
});

it.each(pages)("lists %s in the README", (page) => {
  expect(read("README.md")).toContain(`(${page})`);
});

it("links only to files that exist", () => {
  const links = ["README.md", ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((link) => !existsSync(join(projectRoot, link)))).toEqual([]);
});
