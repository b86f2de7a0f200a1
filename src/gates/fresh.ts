import type { Config } from "../config/schema.ts";
import { type Conversation, isListed, type Remark } from "./conversation.ts";
import { shortDigestOf } from "./digest.ts";
import { isStop, type Keyword, parseKeyword, type Verb } from "./keyword.ts";
import type { GateRecord } from "./record.ts";

/** A remark that may hold a keyword which Rungate has not dealt with. */
export interface Fresh {
  readonly remark: Remark;
  /** Its entry in the record's `handled`. */
  readonly key: string;
  readonly at: number;
  readonly stops: boolean;
}

export interface Spoken extends Keyword {
  /** Meant by a review's state, and not typed. */
  readonly implied?: true;
}

/** What a remark says, a review's state included. */
export function keywordOf(
  { body, state }: Pick<Remark, "body" | "state">,
  gates?: readonly string[],
): Spoken | undefined {
  const typed = parseKeyword(body, gates);
  if (state === "APPROVED" && (!typed || (typed.verb === "APPROVE" && !typed.gate))) {
    return { verb: "APPROVE", gate: "all", code: typed?.code, rest: "", implied: true };
  }
  if (state === "CHANGES_REQUESTED" && !typed) return { verb: "REPLAN", rest: body.trim(), implied: true };
  return typed;
}

/** In the order in which they take effect. Within one second, a stop comes after a grant. */
export function freshKeywords({ self, remarks }: Conversation, record: GateRecord, config: Config): Fresh[] {
  return remarks
    .flatMap((remark) => {
      const { login, bot } = remark.author;
      if (bot || login === "" || login === self || isListed(login, config.machine_users)) return [];
      // What a review's state implies comes before a guess that its second word is a gate.
      const keyword = keywordOf(remark, []) ?? keywordOf(remark);
      if (!keyword) return [];
      const stops = isStop(keyword);
      // A comment that is edited into a BLOCK says so from then on, however old it is.
      const at = stops && !keyword.implied ? (remark.edited?.at ?? remark.at) : remark.at;
      const keyFor = (verb: Verb): string => shortDigestOf([remark.id, verb]);
      const key = keyFor(keyword.verb);
      // Editing a BLOCK changes nothing, even if a REPLAN or a bare request for changes is what is left.
      const wasBlock = (stops || keyword.implied) && keyFor("BLOCK") in record.handled;
      return at < record.handledBefore || key in record.handled || wasBlock ? [] : [{ remark, key, at, stops }];
    })
    .sort((a, b) => a.at - b.at || Number(a.stops) - Number(b.stops));
}
