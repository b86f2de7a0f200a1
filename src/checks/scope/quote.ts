const LONGEST = 80;

/** Text from the change as it stands in a message: short, on one line and in backticks. */
export function quote(text: string): string {
  const characters = [
    ...text
      .trim()
      .slice(0, LONGEST * 4)
      .replace(/\s+/g, " ")
      .replaceAll("`", "'"),
  ];
  return `\`${characters.slice(0, LONGEST).join("")}${characters.length > LONGEST ? "…" : ""}\``;
}
