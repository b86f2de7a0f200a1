// Stands in for two libraries that markdown-it loads for inline text and links. Rungate parses only block structure,
// and the two would cost every command several milliseconds to start.

export class LinkifyIt {}

export function decodeHTMLStrict(text: string): string {
  return text;
}
