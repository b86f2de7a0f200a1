import { ticked } from "../report/escape.ts";

const LONGEST = 78;

/**
 * Text from the change as it stands in a message: short, on one line and in backticks. It is cut between words, or
 * between the folders of one long path, since half a credential would not be recognised when the output is redacted.
 */
export function quote(text: string): string {
  const spaced = text.replace(/\s+/g, " ").trim();
  if (spaced.length <= LONGEST) return ticked(spaced);
  const end = spaced.lastIndexOf(" ", LONGEST) + 1 || spaced.replaceAll("\\", "/").lastIndexOf("/", LONGEST) + 1;
  return ticked(`${spaced.slice(0, end)}…`);
}
