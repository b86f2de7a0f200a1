/**
 * What the manual promises, worked out from everything that ever happened. It knows no record and no digest, and
 * imports nothing from src/: content is a few version numbers, and a keyword is the intent that its text was made from.
 */

export const GATES = ["manifest", "plan", "manager"];

export interface Version {
  scope: number;
  plan: number;
  code: number;
  /** Above 0, a decision record is rewritten, which is an error. */
  adr: number;
  reports: number;
}

export interface Said {
  id: string;
  by: string;
  at: number;
  verb: "APPROVE" | "REPLAN" | "BLOCK" | "UNBLOCK" | "WAIVE" | "prose";
  /** A gate, `all` or a check. */
  target?: string;
  /** The version that a code or a review's commit points at. */
  about?: Version;
  throughApp?: boolean;
  edited?: boolean;
  deleted?: boolean;
  dismissed?: boolean;
  /** When an evaluation first stored it, as written. */
  recorded?: number;
  /** The same, by an evaluation that also read the change. */
  heard?: number;
}

export function contentOf(subject: string, { scope, plan, code, adr, reports }: Version) {
  const parts = {
    manifest: [scope],
    plan: [scope, plan],
    manager: [scope, plan, code, adr, reports],
    adr: [adr],
    stages: [reports],
  };
  return `${parts[subject]}`;
}

export class Oracle {
  said: Said[] = [];
  /** Each write of the status comment, with what it showed. */
  displays: { at: number; version?: Version }[] = [];
  lostAt = -1;
  restricted: boolean;

  constructor(restricted: boolean) {
    this.restricted = restricted;
  }

  wrote(at: number, version: Version | undefined, read: boolean) {
    this.displays.push({ at, version });
    for (const said of this.said.filter(isIntact)) {
      if ((said.recorded ?? -1) < this.lostAt || said.recorded === undefined) said.recorded = at;
      if (read && ((said.heard ?? -1) < this.lostAt || said.heard === undefined)) said.heard = at;
    }
  }

  lost(at: number) {
    this.lostAt = at;
    this.displays = [];
  }

  /** The keywords that can stand for an approval of this gate, or a waiver of this check, as it is now. */
  grants(subject: string, now: Version) {
    const isGate = GATES.includes(subject);
    const content = contentOf(subject, now);
    const mayGrant = (by) => (this.restricted && (subject === "manager" || !isGate) ? by === "owner" : by !== "agent");
    return this.said.filter(
      (said) =>
        counts(said) &&
        mayGrant(said.by) &&
        isIntact(said) &&
        !said.dismissed &&
        said.verb === (isGate ? "APPROVE" : "WAIVE") &&
        [subject, "all", undefined].includes(said.target) &&
        (!isGate || !said.about || contentOf(subject, said.about) === content) &&
        this.#showed(subject, content, said.at) &&
        !this.#replans(subject, content).some(({ at }) => at > said.at),
    );
  }

  isSentBack(gate: string, now: Version) {
    return this.#replans(gate, contentOf(gate, now)).length > 0 && this.grants(gate, now).length === 0;
  }

  /** The writers whose BLOCK must stand. */
  blockers() {
    const lifts = (block: Said, later: Said) =>
      counts(later) &&
      later.at > block.at &&
      (later.verb === "UNBLOCK"
        ? [block.by, "owner"].includes(later.by) && (isIntact(later) || this.#kept(later.heard))
        : later.verb === "APPROVE" && later.by === block.by && later.by !== "agent" && isIntact(later));
    return this.said
      .filter((said) => said.verb === "BLOCK" && counts(said) && (isIntact(said) || this.#kept(said.recorded)))
      .filter((block) => !this.said.some((later) => lifts(block, later)))
      .map(({ by }) => by);
  }

  mayBeAutomatic(now: Version) {
    const objected = this.said.some(
      (said) =>
        ["BLOCK", "REPLAN"].includes(said.verb) && counts(said) && (isIntact(said) || said.recorded !== undefined),
    );
    return this.lostAt < 0 && !objected && now.scope === 0 && now.adr === 0;
  }

  #kept(at?: number) {
    return at !== undefined && at >= this.lostAt;
  }

  /** Whether the status comment showed this content throughout the ten seconds up to a time. */
  #showed(subject: string, content: string, at: number, seconds = 10) {
    const start = this.displays.findLastIndex((display) => display.at < at - seconds);
    const shown = this.displays.slice(start).filter((display) => display.at < at);
    return start >= 0 && shown.every(({ version }) => version && contentOf(subject, version) === content);
  }

  /** Named REPLANs that were heard against this content. The last gate may have been pending without reports. */
  #replans(gate: string, content: string) {
    return this.said.filter(
      (said) =>
        said.verb === "REPLAN" &&
        said.target === gate &&
        counts(said) &&
        this.#kept(said.heard) &&
        !(gate === "manager" && content.endsWith(",0")) &&
        this.displays.every(({ at, version }) => version || at < said.at || at > said.heard) &&
        this.#showed(gate, content, said.at, 0),
    );
  }
}

function counts({ by, throughApp }: Said) {
  return ["writer", "peer", "owner", "agent"].includes(by) && !throughApp;
}

function isIntact({ edited, deleted }: Said) {
  return !edited && !deleted;
}
