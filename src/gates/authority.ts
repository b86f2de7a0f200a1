import type { Config } from "../config/schema.ts";
import { isListed, type Person } from "./conversation.ts";

/** Who may approve a gate. Empty means anyone with write access. `manager` stands for the last gate of any name. */
export function approversOf({ approvers }: Config, gate: string, last: boolean): readonly string[] {
  const byName = new Map(Object.entries(approvers).map(([name, list]) => [name.toLowerCase(), list]));
  return byName.get(gate) ?? (last ? byName.get("manager") : undefined) ?? byName.get("default") ?? [];
}

/** The teams among the approvers, as `org/team` in lower case. */
export function teamsIn(approvers: readonly string[]): string[] {
  const teams = approvers.filter((name) => name.includes("/"));
  return [...new Set(teams.map((name) => name.replace(/^@/, "").toLowerCase()))];
}

export interface Refusal {
  readonly text: string;
  /** The status comment already says as much, so this needs no reply if the rest of the keyword took effect. */
  readonly evident?: true;
}

/** Why this person is not one of the approvers, if they are not. */
export function vetApprover(
  login: string,
  person: Person,
  approvers: readonly string[],
  what: string,
): Refusal | undefined {
  const teams = teamsIn(approvers);
  if (approvers.length === 0 || isListed(login, approvers) || teams.some((team) => person.teams.get(team) === true)) {
    return undefined;
  }
  const hidden = teams.find((team) => person.teams.get(team) === "unreadable");
  if (hidden) {
    return {
      text: `Rungate's token cannot read the team \`@${hidden}\`, so it cannot tell whether you may ${what}. A workflow's \`GITHUB_TOKEN\` reads no teams: list logins in \`approvers\`, or use the App. With the App, check the team's name.`,
    };
  }
  return {
    text: `Only ${approvers.map((name) => `\`${name}\``).join(", ")} may ${what} (\`approvers\`), so ask one of them.`,
    evident: true,
  };
}
