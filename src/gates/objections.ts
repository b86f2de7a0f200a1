import { sameLogin } from "./conversation.ts";
import { wasShownAt } from "./display.ts";
import { EDITED } from "./grants.ts";
import { type Motion, noSuchGate, type Ruling, reasonOf } from "./motion.ts";
import { gateNamed, standingBlocks, stateOf } from "./state.ts";

/** A writer has one BLOCK: their newest. */
export function block({ keyword, record, made }: Motion): Ruling {
  const own = record.decisions.find((other) => other.kind === "block" && sameLogin(other.by, made.by));
  if (own && own.at > made.at) return { decisions: record.decisions };
  const others = record.decisions.filter((other) => other !== own);
  return { decisions: [...others, { kind: "block", ...made, reason: reasonOf(keyword.rest), liftedBy: [] }] };
}

export function unblock({ remark, record, made, person, byAuthor, config }: Motion): Ruling {
  if (remark.edited) return { reply: EDITED };
  const liftsAll = person.permission === "admin" && (!byAuthor || config.allow_author);
  const earlier = record.decisions.filter((other) => other.kind === "block" && other.at <= made.at);
  const lifted = earlier.filter(({ by }) => liftsAll || sameLogin(by, made.by));
  if (lifted.length > 0) return { decisions: record.decisions.filter((other) => !lifted.includes(other)) };

  const writers = standingBlocks(earlier).map(({ by }) => `\`${by}\``);
  if (writers.length === 0) return { reply: "There was no BLOCK to lift." };
  const hint = person.permission === "admin" ? " As the author, you may only with `allow_author`." : "";
  return {
    reply: `Only its writer (${writers.join(", ")}) or an admin can lift that BLOCK, by typing \`UNBLOCK\`.${hint}`,
  };
}

export function replan({ keyword, remark, record, made, present }: Motion): Ruling {
  // With nothing on display, or for a review of a push that Rungate had not yet shown, the present content goes back.
  const ahead = remark.commit !== record.head && present.some((gate) => wasShownAt(gate, remark.commit ?? ""));
  const gates = record.gates.length === 0 || ahead ? present : record.gates;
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
