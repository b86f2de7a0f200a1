import pLimit from "p-limit";
import type { Config } from "../config/schema.ts";
import { teamsIn } from "../gates/authority.ts";
import type { Person, Remark } from "../gates/conversation.ts";
import { freshKeywords } from "../gates/fresh.ts";
import type { Hearing } from "../gates/hear.ts";
import type { GateRecord } from "../gates/record.ts";
import { type Api, ifVisible } from "./api.ts";
import type { Thread } from "./conversation.ts";

/** Looks up the writer of each new keyword, and how it was posted. With no new keyword this costs nothing. */
export async function prepareHearing(
  api: Api,
  thread: Thread,
  record: GateRecord,
  config: Config,
  author: string,
): Promise<Hearing> {
  const fresh = freshKeywords(thread.conversation, record, config);
  const logins = [...new Set(fresh.map(({ remark }) => remark.author.login.toLowerCase()))];
  const comments = fresh.map(({ remark }) => remark).filter(({ kind }) => kind === "comment");
  const teams = fresh.every(({ stops }) => stops) ? [] : teamsIn(Object.values(config.approvers).flat());
  const [people, apps] = await Promise.all([
    pLimit(10).map(logins, async (login) => [login, await readPerson(api, login, teams)] as const),
    readApps(api, comments, thread),
  ]);

  // A comment that has gone since it was read cannot be vetted: it grants nothing, but a stop is still taken.
  const gone = new Set(
    fresh
      .filter(({ remark, stops }) => remark.kind === "comment" && !stops && !apps.has(remark.id))
      .map(({ remark }) => remark),
  );
  return {
    conversation: {
      ...thread.conversation,
      remarks: thread.conversation.remarks.filter((remark) => !gone.has(remark)),
    },
    record,
    author,
    vetting: { people: new Map(people), throughApps: new Set([...apps.keys()].filter((id) => apps.get(id))) },
  };
}

/** `author_association` is no permission, and hides private members. */
async function readPerson(api: Api, username: string, teams: readonly string[]): Promise<Person> {
  const { octokit, owner, repo } = api;
  const route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
  const permission = await octokit.request(route, { owner, repo, username }).then(
    ({ data }) => data.permission,
    (error: { status?: number }) => (error.status === 404 ? "none" : Promise.reject(error)),
  );
  if (permission !== "admin" && permission !== "write") return { permission: "none", teams: new Map() };
  const memberships = await Promise.all(
    teams.map(async (team) => [team, await readMembership(api, team, username)] as const),
  );
  return { permission, teams: new Map(memberships) };
}

/** A 404 stands both for a stranger to the team and for a team that the token cannot see. */
async function readMembership({ octokit }: Api, team: string, username: string): Promise<boolean | "unreadable"> {
  const [org = "", team_slug = ""] = team.split("/");
  const membership = await ifVisible(
    octokit.request("GET /orgs/{org}/teams/{team_slug}/memberships/{username}", { org, team_slug, username }),
  );
  if (membership) return membership.data.state === "active";
  return (await ifVisible(octokit.request("GET /orgs/{org}/teams/{team_slug}", { org, team_slug })))
    ? false
    : "unreadable";
}

/** Whether each comment was made through an app, which only REST says. */
async function readApps(
  { octokit, owner, repo }: Api,
  comments: readonly Remark[],
  thread: Thread,
): Promise<Map<string, boolean>> {
  const wanted = new Map(comments.map(({ id }) => [thread.restIds.get(id), id]));
  const apps = new Map<string, boolean>();
  const earliest = comments.reduce((least, { at }) => Math.min(least, at), Number.POSITIVE_INFINITY);
  for (let page = 1; apps.size < wanted.size; page += 1) {
    const { data } = await octokit.request("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
      owner,
      repo,
      issue_number: thread.number,
      since: new Date((earliest - 1) * 1000).toISOString().replace(".000", ""),
      per_page: 100,
      page,
    });
    for (const comment of data) {
      const id = wanted.get(Number(comment.id));
      if (id) apps.set(id, Boolean(comment.performed_via_github_app));
    }
    if (data.length < 100) break;
  }
  return apps;
}
