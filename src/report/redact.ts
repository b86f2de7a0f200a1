/** A copy of plain data in which no string holds any of the secrets. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  if (secrets.length === 0) return value;
  const escaped = [...new Set(secrets)]
    .sort((a, b) => b.length - a.length)
    .map((secret) => secret.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const any = new RegExp(escaped.join("|"), "g");
  return JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === "string" ? item.replace(any, "[redacted]") : item,
  );
}
