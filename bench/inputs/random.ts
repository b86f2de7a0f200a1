import { createHash } from "node:crypto";

export type Random = ReturnType<typeof createRandom>;

const NOUNS = `account address amount balance batch budget carrier channel contact credit currency customer deadline
discount entry export ledger limit member message notice order parcel period price quota receipt region reminder
schedule statement summary supplier ticket total voucher warehouse`.split(/\s+/);
const VERBS = "build collect compare count find format group load merge parse round send sort split update".split(" ");

/** The same seed always gives the same sequence. */
export function createRandom(seed: string) {
  let state = createHash("sha256").update(seed).digest().readUInt32BE() | 1;

  function between(least: number, most: number): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return least + ((state >>> 0) % (most - least + 1));
  }

  const pick = <T>(items: readonly T[]): T => items[between(0, items.length - 1)] as T;
  const [noun, verb] = [() => pick(NOUNS), () => pick(VERBS)];
  const sentence = () =>
    `We ${verb()} each ${noun()} by its ${noun()}, then ${verb()} the ${noun()} of that ${noun()}.`;
  return { between, pick, noun, verb, sentence, paragraph: () => times(between(2, 4), sentence).join(" ") };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
