// Bundles the command (dist/) and the Action (action/dist/). Usage: build.ts [command|action] [--out DIR]
import { readFile, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build, type Plugin } from "rolldown";

const root = resolve(import.meta.dirname, "..");
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string", default: root } },
});

const embedText: Plugin = {
  name: "embed-text",
  resolveId: { filter: { id: /\?raw$/ }, handler: (id, importer = "") => resolve(dirname(importer), id) },
  load: {
    filter: { id: /\?raw$/ },
    handler: async (id) => ({ code: await readFile(id.replace(/\?raw$/, ""), "utf8"), moduleType: "text" }),
  },
};

/** Only secretlint's rule for PKCS #12 files loads this, and `secrets` does not call that rule. */
const UNUSED_RULE = /secretlint-rule-preset-recommend[\\/]module[\\/]index-/;

const targets = {
  command: {
    input: { rungate: "src/cli/main.ts" },
    dir: "dist",
    external: ["probot", "bullmq", "ioredis", "prom-client"],
  },
  action: { input: { index: "action/index.ts" }, dir: "action/dist", external: [] },
};

for (const [name, { input, dir, external }] of Object.entries(targets)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  await rm(join(values.out, dir), { recursive: true, force: true });
  await build({
    cwd: root,
    input,
    external: [...external, UNUSED_RULE],
    platform: "node",
    plugins: [embedText],
    transform: { target: "node20.20" },
    // CommonJS starts faster than ES modules, and each dynamic import becomes a chunk that loads on demand.
    output: {
      dir: join(values.out, dir),
      format: "cjs",
      minify: true,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
    },
  });
}
