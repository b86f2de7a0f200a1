import { changedFiles } from "../git/diff.ts";
import { ancestry, commitsBetween } from "../git/history.ts";
import { openGit } from "../git/objects.ts";
import type { Account, Repository, World } from "../model.ts";
import { WEB_URL } from "../shapes/accounts.ts";
import { pushedCommitShape } from "../shapes/repository.ts";
import { accountOf, organizationOf, STANDARD_ROLES } from "./accounts.ts";
import { type Cause, emit } from "./emit.ts";

export const NO_COMMIT = "0".repeat(40);

export interface RepositoryOptions {
  /** A git repository that holds, or will hold, every commit named. Its own refs are neither read nor written. */
  path: string;
  /** The first tip of the default branch. */
  base: string;
  owner?: string;
  name?: string;
  defaultBranch?: string;
  private?: boolean;
}

export function createRepository(world: World, options: RepositoryOptions): Repository {
  const id = world.nextId();
  const { path, base, owner = "acme", name = `widgets-${id}`, defaultBranch = "main" } = options;
  const organization = organizationOf(world, owner);
  return register({
    ...emptyState(),
    world,
    id,
    owner: organization.account,
    organization,
    name,
    fullName: `${owner}/${name}`,
    private: options.private ?? false,
    git: openGit(path),
    defaultBranch,
    branches: new Map([[defaultBranch, base]]),
    roles: new Map(Object.entries(STANDARD_ROLES).map(([login, role]) => [accountOf(world, login), role])),
  });
}

export function forkOf(parent: Repository, owner: Account): Repository {
  const fullName = `${owner.login.replace("[bot]", "")}/${parent.name}`;
  return (
    parent.world.repositories.get(fullName.toLowerCase()) ??
    register({
      ...parent,
      ...emptyState(),
      id: parent.world.nextId(),
      owner,
      fullName,
      parent,
      organization: undefined,
      branches: new Map(parent.branches),
      roles: new Map([[owner, "admin"]]),
    })
  );
}

export function removeRepository(repository: Repository) {
  const { repositories } = repository.world;
  for (const [name, other] of repositories) if (other.git === repository.git) repositories.delete(name);
  repository.git.close();
}

/** Moves a ref and sends `push`. The PRs on that branch are the caller's business. */
export async function moveRef(repository: Repository, branch: string, after: string, actor: Account, cause: Cause) {
  const { world, git } = repository;
  const before = repository.branches.get(branch) ?? NO_COMMIT;
  if (before === after) return;
  const [created, deleted] = [before === NO_COMMIT, after === NO_COMMIT];
  const forced = !created && !deleted && !(await ancestry(git, after)).has(before);
  const pushed = deleted ? [] : created ? [after] : await commitsBetween(git, before, after);
  const commits = await Promise.all(
    pushed.map(async (oid, index) => ({
      ...(await pushedCommitShape(repository, oid)),
      // Each list costs a git process, so a long push has them on its first commits only.
      ...(index < 20 && branch === repository.defaultBranch ? await pathsChangedBy(repository, oid) : {}),
    })),
  );
  const payload = {
    ref: `refs/heads/${branch}`,
    before,
    after,
    created,
    deleted,
    forced,
    base_ref: null,
    compare: `${WEB_URL}/${repository.fullName}/compare/${before}...${after}`,
    commits: commits.slice(-2048),
    head_commit: deleted ? null : await pushedCommitShape(repository, after),
    pusher: { name: actor.login },
  };

  if (deleted) repository.branches.delete(branch);
  else repository.branches.set(branch, after);
  const type = created ? "branch_creation" : deleted ? "branch_deletion" : forced ? "force_push" : "push";
  repository.activity.push({ id: world.nextId(), branch, before, after, type, actor, at: world.clock.now() });
  emit(repository, "push", payload, { ...cause, sender: actor });
}

async function pathsChangedBy({ git }: Repository, oid: string) {
  const [parent = oid] = (await git.commit(oid)).parents;
  const files = await changedFiles(git, parent, oid);
  const having = (...statuses: string[]) => files.filter(({ status }) => statuses.includes(status));
  return {
    added: having("added", "renamed").map(({ path }) => path),
    modified: having("modified", "changed").map(({ path }) => path),
    removed: having("removed", "renamed").map(({ path, previousPath }) => previousPath ?? path),
  };
}

export function requireCheck(
  repository: Repository,
  context: string,
  options: { branch?: string; source?: "protection" | "ruleset"; appId?: number } = {},
) {
  const { branch = repository.defaultBranch, source = "protection", appId } = options;
  repository.requiredChecks.set(branch, [...(repository.requiredChecks.get(branch) ?? []), { source, context, appId }]);
}

function emptyState() {
  return {
    activity: [],
    pulls: new Map(),
    checkRuns: new Map(),
    statuses: new Map(),
    requiredChecks: new Map(),
    lastNumber: 0,
  };
}

function register(repository: Repository): Repository {
  repository.world.repositories.set(repository.fullName.toLowerCase(), repository);
  return repository;
}
