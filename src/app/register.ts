import { randomUUID } from "node:crypto";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { run } from "probot";
import { parse, stringify } from "yaml";
import appYml from "../../app.yml?raw";
import { Failure } from "../snapshot/failure.ts";
import type { Log } from "./log.ts";
import type { Settings } from "./settings.ts";
import { cannotListen } from "./start.ts";

/** Serves Probot's page that registers the App and saves its credentials in `.env`. It takes over the process. */
export async function offerRegistration(env: NodeJS.ProcessEnv, settings: Settings, log: Log): Promise<void> {
  if (env.NODE_ENV === "production") {
    throw new Failure(
      "The App has no credentials, and the registration page is not served while NODE_ENV is `production`.",
      "Set APP_ID, PRIVATE_KEY and WEBHOOK_SECRET, or unset NODE_ENV to register an App.",
    );
  }
  const address = `http://${settings.host}:${settings.port}`;
  const envFile = resolve(".env");

  // Probot reads the manifest from the working directory, and these variables from the process.
  const folder = mkdtempSync(join(tmpdir(), "rungate-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, "app.yml"), manifestFor(address));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "Rungate" }));
  process.chdir(folder);
  Object.assign(process.env, { NO_SMEE_SETUP: "true" }, env);

  await run(() => {}, {
    // With a secret that nobody knows, every webhook is refused.
    env: { HOST: settings.host, PORT: String(settings.port), WEBHOOK_SECRET: randomUUID() },
    log: log.child({}, { level: "silent" }),
    updateEnv(values) {
      const lines = Object.entries(values).map(([name, value]) => `${name}=${`${value}`.replaceAll("\n", "\\n")}\n`);
      appendFileSync(envFile, `\n${lines.join("")}`, { mode: 0o600 });
      log.info(`Saved in ${envFile}. Start Rungate again to use it.`);
      return values;
    },
  }).catch((error) => {
    throw cannotListen(settings, error);
  });
  log.info(`The App has no credentials yet. Open ${address}/probot to register it on GitHub.`);
}

function manifestFor(address: string): string {
  const manifest = parse(appYml);
  // GitHub requires a home page. Probot puts the manifest between single quotes without escaping it.
  return stringify({ url: address, ...manifest, description: manifest.description.replaceAll("'", "’") });
}
