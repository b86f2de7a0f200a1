import type { Config } from "../config/schema.ts";
import type { Person, Remark } from "./conversation.ts";
import type { Spoken } from "./fresh.ts";
import type { Decision, GateRecord, ShownGate } from "./record.ts";

/** One keyword from a person with write access, and all that it is judged by. */
export interface Motion {
  readonly keyword: Spoken;
  readonly remark: Remark;
  readonly made: Pick<Decision, "by" | "at" | "source">;
  readonly person: Person;
  readonly byAuthor: boolean;
  readonly config: Config;
  /** What was on display, with the decisions so far. */
  readonly record: GateRecord;
  /** The gates of the present head, which may not have been on display yet. */
  readonly present: readonly ShownGate[];
}

export interface Ruling {
  /** All decisions from now on. Absent if the keyword had no effect. */
  readonly decisions?: readonly Decision[];
  readonly reply?: string;
  /** The gate whose artifact the reply shows. */
  readonly view?: string;
}

const REASON_LENGTH = 300;

export function reasonOf(text: string): string {
  return shorten(text.slice(0, 4 * REASON_LENGTH).replace(/\s+/g, " "), REASON_LENGTH);
}

/** Never cuts an emoji in half. */
export function shorten(reason: string, length: number): string {
  return reason.length > length ? `${reason.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : reason;
}

export function noSuchGate(name: string, gates: readonly ShownGate[], verb: string): Ruling {
  const choices = gates.map(({ id }) => `\`${verb} ${id}\``).join(", ");
  return { reply: `This pull request has no \`${name}\` gate. Type one of: ${choices}.` };
}
