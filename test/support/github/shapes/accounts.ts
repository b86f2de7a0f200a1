import type { Account, App, World } from "../model.ts";

/** A reserved name, so that following a link by mistake reaches nobody. */
export const WEB_URL = "https://github.example";
export const LONG_AGO = "2020-01-01T00:00:00Z";

const GHOST: Account = { id: 10137, login: "ghost", type: "User", deleted: false };

export function nodeId(prefix: string, id: number | string): string {
  return `${prefix}_${Buffer.from(String(id)).toString("base64url")}`;
}

/** The `<name>_url` fields that GitHub's schemas require and that no client here follows. */
export function links(base: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(" ").map((name) => [`${name}_url`, `${base}/${name}`]));
}

export function userShape(world: World, account: Account) {
  const { id, login, type } = account.deleted ? GHOST : account;
  const url = `${world.url}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id,
    node_id: nodeId("U", id),
    type,
    site_admin: false,
    gravatar_id: "",
    url,
    html_url: `${WEB_URL}/${encodeURIComponent(login)}`,
    ...links(url, "avatar events followers following gists organizations received_events repos starred subscriptions"),
  };
}

export function nullableUserShape(world: World, account: Account) {
  return account.deleted ? null : userShape(world, account);
}

export function appShape(world: World, { id, slug, bot, permissions, events }: App) {
  return {
    id,
    slug,
    node_id: nodeId("A", id),
    name: slug,
    description: null,
    owner: userShape(world, bot),
    external_url: `${WEB_URL}/apps/${slug}`,
    html_url: `${WEB_URL}/apps/${slug}`,
    created_at: LONG_AGO,
    updated_at: LONG_AGO,
    permissions,
    events,
  };
}
