import type { Config } from "../config/schema.ts";
import { compact, forgetHandled, withoutSuperseded } from "./compact.ts";
import { type Conversation, type Remark, sameLogin, type Vetting } from "./conversation.ts";
import { type Fresh, freshKeywords, keywordOf } from "./fresh.ts";
import { approve, liftOwnBlock, waive } from "./grants.ts";
import { isStop, type Verb } from "./keyword.ts";
import { type Motion, noSuchGate, type Ruling } from "./motion.ts";
import { block, replan, unblock } from "./objections.ts";
import { OWED_KEPT, type Owed } from "./owed.ts";
import { type Decision, type GateRecord, owing, type ShownGate } from "./record.ts";
import { gateNamed, stateOf } from "./state.ts";

export interface Hearing {
  readonly conversation: Conversation;
  readonly record: GateRecord;
  readonly vetting: Vetting;
  /** The pull request's author. */
  readonly author: string;
}

export interface Answer extends Omit<Owed, "source"> {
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

/** Withdraws what was edited, deleted or dismissed, then rules on each new keyword once. */
export function hear(hearing: Hearing, config: Config, present: readonly ShownGate[]): Heard {
  const handled = { ...hearing.record.handled };
  const answers = unsent(hearing);
  let record = withdraw(hearing);

  for (const fresh of freshKeywords(hearing.conversation, record, config)) {
    handled[fresh.key] = fresh.at;
    const motion = toMotion(fresh, hearing, { config, record, present });
    if (!motion) continue;
    const { remark } = fresh;
    const old = record.lost !== undefined && fresh.at <= record.lost;
    const throughApp = hearing.vetting.throughApps.has(remark.id);
    const { decisions, reply, view } = throughApp ? THROUGH_APP : rule(motion, old);
    if (!throughApp) record = enact(motion, decisions);
    const tookEffect = Boolean(decisions ?? view);
    if (!old && (tookEffect || reply)) answers.push({ key: fresh.key, remark, tookEffect, reply, view });
  }
  const owed = answers
    .filter(({ reply, view }) => reply ?? view)
    .slice(-OWED_KEPT)
    .map(({ key, remark, reply, view }) => ({ key, source: remark.id, reply, view }));
  return { record: forgetHandled(owing({ ...record, handled }, owed)), answers };
}

/** The replies that an earlier evaluation failed to send, to keywords that are still there. */
function unsent({ record, conversation }: Hearing): Answer[] {
  return (record.owed ?? []).flatMap(({ source, ...answer }) => {
    const remark = conversation.remarks.find(({ id }) => id === source);
    return remark ? [{ ...answer, remark, tookEffect: false }] : [];
  });
}

/**
 * The record to store when the change cannot be read. BLOCKs are taken, so that none can be erased meanwhile, but no
 * keyword is marked as handled: all are heard in their order later. An unread head takes the old one off display.
 */
export function recordWhileUnread(
  stored: GateRecord,
  head: string,
  hearing: Hearing | undefined,
  config: Config,
): GateRecord {
  const record = hearing ? takeStops(hearing, config) : stored;
  return compact(record.head === head ? record : { ...record, gates: [], checks: [] });
}

function takeStops(hearing: Hearing, config: Config): GateRecord {
  let record = withdraw(hearing);
  for (const fresh of freshKeywords(hearing.conversation, record, config)) {
    const motion = toMotion(fresh, hearing, { config, record, present: [] });
    if (!motion || hearing.vetting.throughApps.has(fresh.remark.id)) continue;
    record = enact(motion, motion.keyword.verb === "BLOCK" ? block(motion).decisions : undefined);
  }
  return record;
}

/** Undefined for prose, and for a writer without write access. */
function toMotion(
  { remark, at }: Fresh,
  { vetting, author }: Hearing,
  setting: Pick<Motion, "config" | "record" | "present">,
): Motion | undefined {
  const by = remark.author.login;
  const person = vetting.people.get(by.toLowerCase());
  if (!person) throw new Error("A keyword's writer was not looked up.");
  const names = [...setting.record.gates, ...setting.present].map(({ id }) => id);
  const keyword = keywordOf(remark, names);
  if (!keyword || person.permission === "none") return undefined;
  return { ...setting, keyword, remark, person, made: { by, at, source: remark.id }, byAuthor: sameLogin(by, author) };
}

/** A REPLAN that is refused was still said, and that alone ends automatic approval. */
function enact({ keyword, record }: Motion, decisions: Ruling["decisions"]): GateRecord {
  return {
    ...record,
    decisions: decisions ? withoutSuperseded(decisions.toSorted((a, b) => a.at - b.at)) : record.decisions,
    objected: isStop(keyword) ? true : record.objected,
  };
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

function withdraw({ record, conversation }: Hearing): GateRecord {
  const unedited = new Map(conversation.remarks.filter(({ edited }) => !edited).map((remark) => [remark.id, remark]));
  const decisions = record.decisions.flatMap((decision): Decision[] => {
    if (decision.kind === "replan") return [decision];
    if (decision.kind === "block") {
      return [{ ...decision, liftedBy: decision.liftedBy.filter((id) => unedited.has(id)) }];
    }
    const remark = unedited.get(decision.source);
    return remark && !remark.dismissed ? [decision] : [];
  });
  return { ...record, decisions };
}
