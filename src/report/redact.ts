/** A regular expression has a greatest size. */
const SECRETS_A_PATTERN = 500;

/** A copy of plain data in which no string holds any of the secrets. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  if (secrets.length === 0) return value;
  const escaped = [...new Set(secrets)]
    .sort((a, b) => b.length - a.length)
    .map((secret) => secret.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const patterns: RegExp[] = [];
  while (escaped.length > 0) patterns.push(new RegExp(escaped.splice(0, SECRETS_A_PATTERN).join("|"), "g"));
  const blank = (text: string): string => patterns.reduce((rest, pattern) => rest.replace(pattern, "[redacted]"), text);
  return JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "string" ? blank(item) : item));
}
