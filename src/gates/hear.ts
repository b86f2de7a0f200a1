import type { Config } from "../config/schema.ts";
import { compact, forgetHandled } from "./compact.ts";
import { type Conversation, type Remark, sameLogin, type Vetting } from "./conversation.ts";
import { freshKeywords, keywordOf } from "./fresh.ts";
import { approve, liftOwnBlock, waive } from "./grants.ts";
import type { Verb } from "./keyword.ts";
import { type Motion, noSuchGate, type Ruling } from "./motion.ts";
import { block, replan, unblock } from "./objections.ts";
import type { Decision, GateRecord, ShownGate } from "./record.ts";
import { gateNamed, stateOf } from "./state.ts";

export interface Hearing {
  readonly conversation: Conversation;
  readonly record: GateRecord;
  readonly vetting: Vetting;
  /** The pull request's author. */
  readonly author: string;
}

export interface Answer extends Pick<Ruling, "reply" | "view"> {
  readonly remark: Remark;
  readonly tookEffect: boolean;
}

export interface Heard {
  readonly record: GateRecord;
  readonly answers: readonly Answer[];
}

const RULES: Record<Verb, (motion: Motion) => Ruling> = {
  APPROVE: approve,
  REPLAN: replan,
  BLOCK: block,
  UNBLOCK: unblock,
  WAIVE: waive,
  VIEW: view,
};

/**
 * Withdraws what was edited, deleted or dismissed, then rules on each new keyword once. Without `present`, when the
 * change could not be read, only BLOCKs are taken, so that none can be erased meanwhile; the rest wait.
 */
export function hear(hearing: Hearing, config: Config, present?: readonly ShownGate[]): Heard {
  const { conversation, vetting } = hearing;
  let record = { ...hearing.record, decisions: withdraw(hearing.record.decisions, conversation.remarks) };
  const handled = { ...record.handled };
  const answers: Answer[] = [];
  const names = [...record.gates, ...(present ?? [])].map(({ id }) => id);

  for (const { remark, key, at } of freshKeywords(conversation, record, config)) {
    const keyword = keywordOf(remark, names);
    const by = remark.author.login;
    const person = vetting.people.get(by.toLowerCase());
    if (!person) throw new Error("A keyword's writer was not looked up.");
    const counts = keyword && person.permission !== "none";
    if (!present && !(counts && keyword.verb === "BLOCK")) continue;
    handled[key] = at;
    if (!counts) continue;

    const byAuthor = sameLogin(by, hearing.author);
    const made = { by, at, source: remark.id };
    const old = record.lost !== undefined && at <= record.lost;
    const motion = { keyword, remark, made, person, byAuthor, config, record, present: present ?? [] };
    const ruling = vetting.throughApps.has(remark.id) ? THROUGH_APP : rule(motion, old);
    if (ruling.decisions) {
      const objects = keyword.verb === "BLOCK" || keyword.verb === "REPLAN";
      const decisions = ruling.decisions.toSorted((a, b) => a.at - b.at);
      record = { ...record, decisions, objected: objects ? true : record.objected };
    }
    const tookEffect = Boolean(ruling.decisions ?? ruling.view);
    if (!old && (tookEffect || ruling.reply))
      answers.push({ remark, tookEffect, reply: ruling.reply, view: ruling.view });
  }
  const heard = { ...record, handled };
  return { record: present ? forgetHandled(heard) : heard, answers };
}

/** The record to store when the change cannot be read. An unread head takes the old one off display. */
export function recordWhileUnread(
  stored: GateRecord,
  head: string,
  hearing: Hearing | undefined,
  config: Config,
): GateRecord {
  const record = hearing ? hear(hearing, config).record : stored;
  return compact(record.head === head ? record : { ...record, gates: [], checks: [] });
}

const THROUGH_APP: Ruling = {
  reply: "That comment was made through an app, so it does not count. Type it on GitHub yourself.",
};

/** Of the keywords from before a record was lost, only BLOCKs, their liftings and REPLANs are replayed. */
function rule(motion: Motion, old: boolean): Ruling {
  const { keyword, remark, record, made, byAuthor, config } = motion;
  const grants = keyword.verb === "APPROVE" || keyword.verb === "WAIVE";
  if (!grants || !(old || remark.dismissed)) return RULES[keyword.verb](motion);
  const lifts = old && keyword.verb === "APPROVE" && !remark.edited && (!byAuthor || config.allow_author);
  return lifts ? { decisions: liftOwnBlock(record.decisions, made) } : {};
}

function view({ keyword, present, record }: Motion): Ruling {
  const gate = keyword.gate
    ? gateNamed(present, keyword.gate)
    : (present.find((each) => ["open", "replan"].includes(stateOf(each, record.decisions))) ??
      present.findLast(({ digest }) => digest));
  return gate ? { view: gate.id } : noSuchGate(keyword.gate ?? "", present, "VIEW");
}

function withdraw(decisions: readonly Decision[], remarks: readonly Remark[]): readonly Decision[] {
  const unedited = new Map(remarks.filter(({ edited }) => !edited).map((remark) => [remark.id, remark]));
  return decisions.flatMap((decision): Decision[] => {
    if (decision.kind === "replan") return [decision];
    if (decision.kind === "block")
      return [{ ...decision, liftedBy: decision.liftedBy.filter((id) => unedited.has(id)) }];
    const remark = unedited.get(decision.source);
    return remark && !remark.dismissed ? [decision] : [];
  });
}
