import type { Git } from "./objects.ts";

/** The commit and all its ancestors, parents before children. */
export function ancestry(git: Git, head: string): Promise<Set<string>> {
  return git.remember(`ancestry ${head}`, async () => {
    const ordered = new Set<string>();
    const stack = [head];
    for (let oid = stack.at(-1); oid; oid = stack.at(-1)) {
      const unvisited = (await git.commit(oid)).parents.find((parent) => !ordered.has(parent));
      if (unvisited) {
        stack.push(unvisited);
        continue;
      }
      ordered.add(oid);
      stack.pop();
    }
    return ordered;
  });
}

/** The commits of `base..head`, oldest first. */
export function commitsBetween(git: Git, base: string, head: string): Promise<string[]> {
  return git.remember(`between ${base} ${head}`, async () => {
    const known = await ancestry(git, base);
    return [...(await ancestry(git, head))].filter((oid) => !known.has(oid));
  });
}

export function mergeBase(git: Git, base: string, head: string): Promise<string | undefined> {
  return git.remember(`merge-base ${base} ${head}`, async () => {
    const known = await ancestry(git, base);
    return [...(await ancestry(git, head))].findLast((oid) => known.has(oid));
  });
}

/** The commits that changed `path`, newest first. */
export function historyOf(git: Git, head: string, path?: string): Promise<string[]> {
  return git.remember(`history ${head} ${path}`, async () => {
    const output = await git.run("rev-list", head, "--", ...(path ? [path] : []));
    return output.split("\n").filter(Boolean);
  });
}
