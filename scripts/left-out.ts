// Stands in, in both bundles, for libraries that a dependency imports and Rungate never calls. Each would cost every
// start several milliseconds.

export const LEFT_OUT = ["entities", "linkify-it", "undici"];

// markdown-it needs these two for inline text and links. Rungate parses only block structure.
export class LinkifyIt {}
export function decodeHTMLStrict(text: string): string {
  return text;
}

// The Actions toolkit makes its default transport of these. Requests go through src/github/fetch.ts.
export class ProxyAgent {}
export function fetch(): never {
  throw new Error("undici is not in the bundle.");
}
