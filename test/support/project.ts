import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

/** The folder that holds `dist/` and `action/dist/`. */
export function buildDirectory(): string {
  return resolve(process.env.RUNGATE_BUILD_DIR || projectRoot);
}

export function readProjectYaml<T>(path: string): T {
  return parse(readFileSync(resolve(projectRoot, path), "utf8"));
}

/** Reads by path, because these packages load every variant of their schema when imported. */
export function readPackageJson<T>(path: string): T {
  return JSON.parse(readFileSync(join(projectRoot, "node_modules", path), "utf8"));
}
