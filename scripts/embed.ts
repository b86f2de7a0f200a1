import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Plugin } from "rolldown";
import { parse } from "yaml";

/** Embeds a file that is imported with this query, as the value that `convert` makes of its text. */
function embed(query: string, convert: (text: string) => unknown): Plugin {
  const id = new RegExp(`\\?${query}$`);
  return {
    name: `embed-${query}`,
    resolveId: { filter: { id }, handler: (path, importer = "") => resolve(dirname(importer), path) },
    load: {
      filter: { id },
      async handler(path) {
        const value = convert(await readFile(path.replace(id, ""), "utf8"));
        return { code: `export default ${JSON.stringify(value)};`, moduleType: "js" };
      },
    },
  };
}

export const embedText = embed("raw", (text) => text);
export const embedYaml = embed("parsed", (text) => parse(text));
