import { clip, ticked } from "../../report/escape.ts";

/** Text from the change as it stands in a message: short, on one line and in backticks. */
export function quote(text: string): string {
  return ticked(clip(text.trim().replace(/\s+/g, " "), 80));
}
