import { type Decision, encodeRecord, type GateRecord } from "./record.ts";

export const RECORD_BYTES = 32_000;
const HANDLED_KEPT = 120;

type Step = (record: GateRecord) => GateRecord | undefined;

/** Brings a record under its bound. Nothing that it drops can turn a gate green, and no standing BLOCK is dropped. */
export function compact(whole: GateRecord): GateRecord {
  let record: GateRecord = { ...whole, decisions: withoutSuperseded(whole.decisions) };
  for (const step of [dropOldContent, dropParts, dropLifted, shortenReasons, dropWaiver, dropApproval]) {
    while (encodeRecord(record).length > RECORD_BYTES) {
      const smaller = step(record);
      if (!smaller) break;
      record = smaller;
    }
  }
  return record;
}

/** Replaces the oldest handled keywords by a time. Only for a record in which every keyword so far is handled. */
export function forgetHandled(record: GateRecord): GateRecord {
  const times = Object.values(record.handled).sort((a, b) => b - a);
  const handledBefore = times[HANDLED_KEPT];
  if (handledBefore === undefined) return record;
  const handled = Object.fromEntries(Object.entries(record.handled).filter(([, at]) => at >= handledBefore));
  return { ...record, handled, handledBefore };
}

function contentOf(decision: Decision): string | undefined {
  return "digest" in decision ? decision.digest : undefined;
}

/** A REPLAN is never withdrawn, so nothing before it counts again. Of the approvals after it, three are kept. */
function withoutSuperseded(decisions: readonly Decision[]): Decision[] {
  const room = new Map<string, number>();
  const described = new Set<string>();
  const newestFirst = decisions.toReversed().flatMap((decision): Decision[] => {
    if (!("digest" in decision)) return [decision];
    const left = room.get(decision.digest) ?? 3;
    room.set(decision.digest, decision.kind === "replan" ? 0 : left - 1);
    if (left <= 0) return [];
    if (decision.kind === "replan") return [decision];
    const parts = described.has(decision.gate) ? undefined : decision.parts;
    described.add(decision.gate);
    return [{ ...decision, parts }];
  });
  return newestFirst.reverse();
}

function keeping(record: GateRecord, keep: (decision: Decision) => boolean): GateRecord | undefined {
  const decisions = record.decisions.filter(keep);
  return decisions.length < record.decisions.length ? { ...record, decisions } : undefined;
}

/** Forgets the oldest content that is not on display, approved content before content that was sent back. */
const dropOldContent: Step = (record) => {
  const shown = new Set(record.gates.map(({ digest }) => digest));
  const sentBack = new Set(record.decisions.filter(({ kind }) => kind === "replan").map(contentOf));
  const old = record.decisions.map(contentOf).filter((digest) => digest !== undefined && !shown.has(digest));
  const oldest = old.find((digest) => !sentBack.has(digest)) ?? old[0];
  return oldest === undefined ? undefined : keeping(record, (decision) => contentOf(decision) !== oldest);
};

const dropParts: Step = (record) => {
  const bare = <T extends object>(entry: T): T => ("parts" in entry ? { ...entry, parts: undefined } : entry);
  const next = { ...record, gates: record.gates.map(bare), decisions: record.decisions.map(bare) };
  return encodeRecord(next) === encodeRecord(record) ? undefined : next;
};

const dropLifted: Step = (record) =>
  keeping(record, (decision) => decision.kind !== "block" || decision.liftedBy.length === 0);

const shortenReasons: Step = (record) => {
  const longest = Math.max(0, ...record.decisions.map((made) => ("reason" in made ? made.reason.length : 0)));
  const cut = (made: Decision): Decision =>
    "reason" in made ? { ...made, reason: made.reason.slice(0, Math.floor(longest / 2)) } : made;
  return longest === 0 ? undefined : { ...record, decisions: record.decisions.map(cut) };
};

function dropOldest(kind: Decision["kind"]): Step {
  return (record) => {
    const oldest = record.decisions.find((decision) => decision.kind === kind);
    return keeping(record, (decision) => decision !== oldest);
  };
}

const dropWaiver = dropOldest("waive");
const dropApproval = dropOldest("approve");
