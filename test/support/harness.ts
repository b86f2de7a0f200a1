import { afterAll, onTestFinished } from "vitest";
import { type HostOptions, hostRepository } from "./hosted-repository.ts";
import type { Files } from "./repository.ts";
import { type StageOptions, startStage } from "./stage.ts";

export const BOTH_WAYS = ["app", "action"] as const;

async function start(options: StageOptions) {
  const stage = await startStage({ ...options, github: { validate: "requests", ...options.github } });
  const hosted: ReturnType<typeof hostRepository>[] = [];
  return {
    ...stage,
    /** A fresh repository whose default branch holds `files`, in an organization of its own unless one is named. */
    repository(files: Files, hostOptions?: HostOptions) {
      const repository = hostRepository(stage, files, hostOptions);
      hosted.push(repository);
      return repository;
    },
    async stop() {
      await stage.stop();
      for (const { git } of hosted) git.remove();
    },
  };
}
export type Rungate = Awaited<ReturnType<typeof start>>;

/** Call inside a test. Everything stops when the test ends. */
export async function startRungate(options: StageOptions): Promise<Rungate> {
  const rungate = await start(options);
  onTestFinished(rungate.stop);
  return rungate;
}

/** Await at the top of a file or a `describe`. Its tests share one stand-in and one server, and must run in turn. */
export async function shareRungate(options: StageOptions): Promise<Rungate> {
  const starting = start(options);
  afterAll(async () => (await starting).stop());
  return starting;
}
