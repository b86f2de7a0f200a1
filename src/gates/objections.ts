import { sameLogin } from "./conversation.ts";
import { EDITED } from "./grants.ts";
import { type Motion, noSuchGate, type Ruling, reasonOf } from "./motion.ts";
import type { Decision } from "./record.ts";
import { gateNamed, standingBlocks, stateOf } from "./state.ts";

export function block({ keyword, record, made }: Motion): Ruling {
  const isEarlier = (other: Decision): boolean => other.kind === "block" && sameLogin(other.by, made.by);
  const others = record.decisions.filter((other) => !isEarlier(other) || other.at > made.at);
  return { decisions: [...others, { kind: "block", ...made, reason: reasonOf(keyword.rest), liftedBy: [] }] };
}

export function unblock({ remark, record, made, person, byAuthor, config }: Motion): Ruling {
  if (remark.edited) return { reply: EDITED };
  const liftsAll = person.permission === "admin" && (!byAuthor || config.allow_author);
  const decisions = record.decisions.filter(
    (other) => other.kind !== "block" || other.at > made.at || !(liftsAll || sameLogin(other.by, made.by)),
  );
  const left = standingBlocks(decisions);
  if (left.length < standingBlocks(record.decisions).length) return { decisions };
  if (left.length === 0)
    return decisions.length < record.decisions.length ? { decisions } : { reply: "No BLOCK stands." };
  const writers = left.map(({ by }) => `\`${by}\``).join(", ");
  const hint = person.permission === "admin" && byAuthor ? " As the author, you may only with `allow_author`." : "";
  return { reply: `Only its writer (${writers}) or an admin can lift that BLOCK, by typing \`UNBLOCK\`.${hint}` };
}

/** With nothing on display, as after a lost record, it is the present content that goes back. */
export function replan({ keyword, record, made, present }: Motion): Ruling {
  const gates = record.gates.length > 0 ? record.gates : present;
  const having = (...states: string[]) => gates.filter((gate) => states.includes(stateOf(gate, record.decisions)));
  const named = keyword.gate ? gateNamed(gates, keyword.gate) : undefined;
  if (keyword.gate && !named) return noSuchGate(keyword.gate, gates, "REPLAN");

  const unnamed = keyword.implied ? undefined : (having("open")[0] ?? having("approved", "auto-approved").at(-1));
  const gate = named ?? unnamed ?? gates.findLast(({ digest }) => digest);
  if (!gate?.digest) {
    return {
      reply: `The \`${gate?.id}\` gate has nothing to send back yet. Type \`REPLAN\` alone, or \`BLOCK <reason>\`.`,
    };
  }
  const reason = reasonOf(keyword.rest);
  return { decisions: [...record.decisions, { kind: "replan", ...made, gate: gate.id, digest: gate.digest, reason }] };
}
