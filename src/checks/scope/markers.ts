import type { Edit } from "../../snapshot/snapshot.ts";
import { type AddedLine, onlyNew } from "./new-lines.ts";
import { type Region, readRegions } from "./regions.ts";

/** Its key is the text from the marker to the line's end. */
export interface MarkedLine extends AddedLine {
  /** The file could not be parsed in time, so this may be no marker. */
  readonly unsure: boolean;
}

/** A marker's word on an added line. */
interface Sighting {
  readonly line: number;
  readonly offset: number;
  readonly word: string;
  readonly inCapitals: boolean;
  /** The nearest text on its line, on each side. */
  readonly before: string;
  readonly after: string;
}

/** How far a rule looks from a marker, so that a minified line costs no more than any other. */
const REACH = 300;

/** The added lines that hold a marker which the change does not also remove. */
export async function findNewMarkers(edits: readonly Edit[], marker: RegExp, words: string[]): Promise<MarkedLine[]> {
  const everyMarker = new RegExp(marker, "gi");
  const files = edits
    .map((edit) => ({ ...edit, sightings: sightingsIn(edit, everyMarker, words).filter(mayBeMarker) }))
    .filter(({ sightings }) => sightings.length > 0);
  const regions = await readRegions(
    files.map(({ path, text, sightings }) => ({ path, text, offsets: sightings.map(({ offset }) => offset) })),
  );

  const marked = files.flatMap(({ path, text, sightings }, file) => {
    const lines = new Map<number, MarkedLine>();
    for (const [index, sighting] of sightings.entries()) {
      const { line, word, after } = sighting;
      const region = regions[file]?.[index];
      if (lines.has(line) || (region && !isMarker(sighting, region, text))) continue;
      lines.set(line, { path, line, key: (word + after).slice(0, REACH).trimEnd(), unsure: !region });
    }
    return [...lines.values()];
  });
  return onlyNew(marked, edits, (removed) => keysIn(removed, everyMarker));
}

function sightingsIn({ text, added }: Edit, everyMarker: RegExp, words: readonly string[]): Sighting[] {
  const sightings: Sighting[] = [];
  let [start, at] = [0, 1];
  for (const { line, text: written } of added) {
    for (; at < line; at += 1) start = text.indexOf("\n", start) + 1;
    for (const { 0: word, index } of written.matchAll(everyMarker)) {
      sightings.push({
        line,
        offset: start + index,
        word,
        inCapitals: word === word.toUpperCase() || (words.includes(word) && word !== word.toLowerCase()),
        before: written.slice(Math.max(index - REACH, 0), index),
        after: written.slice(index + word.length, index + word.length + REACH),
      });
    }
  }
  return sightings;
}

/** Rules out, before any grammar is loaded, what is no marker wherever it stands. */
function mayBeMarker({ inCapitals, before, after }: Sighting): boolean {
  if (/^\.(?:md|txt|rst|org)\b/.test(after)) return false;
  if (/[\w)\]]\??\.$/.test(before.slice(-3)) && !/^ ?:/.test(after)) return false;
  return inCapitals || before.endsWith("@") || /^! ?[([{]/.test(after) || isSetOff(after);
}

/** Followed by a colon, a bracket or nothing but the comment's end. */
function isSetOff(after: string): boolean {
  return /^\s*[:([{]|^[\s.!]*(?:$|\*\/|\*\)|--!?>|["']{3}|#[>}]|-}|\]\]|%>|}}|\?>)/.test(after);
}

function isMarker(sighting: Sighting, region: Region, text: string): boolean {
  const { offset, inCapitals, before, after } = sighting;
  if (region.kind === "code") return isPlaceholderCall(sighting, text);
  const opening = offset - region.start <= REACH ? text.slice(region.start, offset) : "too far";
  if (region.kind === "string") {
    return inCapitals && after.startsWith(":") && /^[\w@$#]{0,4}["'`]+\s*$/.test(opening);
  }
  if (inCapitals) return true;
  const opens = /^(?:rem\b|=begin\b|[ru](?=["'])|@(?:module)?doc\b)?[^a-z\d\u00c0-\u1fff\u3040-\ud7ff]*$/.test(
    opening.toLowerCase(),
  );
  // Each starred line of a block is a remark of its own, but may also be the last word of a sentence.
  const opensLine = /^\s*\*+\s*@?$/.test(before);
  if (before.endsWith("@")) return opens || opensLine;
  return opens ? isSetOff(after) : opensLine && /^\s*[:([]/.test(after);
}

function isPlaceholderCall({ offset, word, inCapitals, before, after }: Sighting, text: string): boolean {
  if (/^! ?[([{]/.test(after)) return !/macro_rules! ?$/.test(before) && word === word.toLowerCase();
  if (!inCapitals || !after.startsWith("(")) return false;
  const isQualified = /(?:\.|::|\w->|[$@#])$/.test(before.slice(-3));
  const isDeclared = /\b(?:def|func|fun|fn|function|define|void|class|case) $/.test(before);
  const inEnum = /\benum\b[^{};]{0,200}\{[^{};]*$/.test(text.slice(Math.max(offset - 4 * REACH, 0), offset));
  return !isQualified && !isDeclared && !inEnum;
}

/** The markers that a removed line excuses: the text from each of its own, also where that has been cut short. */
function keysIn(removed: string, everyMarker: RegExp): string[] {
  const tails = Array.from(removed.matchAll(everyMarker), ({ index }) => removed.slice(index, index + REACH).trimEnd());
  const [first = ""] = tails;
  return [...tails, ...Array.from(first.matchAll(/\w+|\S/g), (part) => first.slice(0, part.index + part[0].length))];
}
