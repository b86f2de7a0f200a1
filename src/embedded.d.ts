/** A file's text, embedded at build time. */
declare module "*?raw" {
  const text: string;
  export default text;
}

/** A YAML file's value, embedded at build time. */
declare module "*?parsed" {
  const data: unknown;
  export default data;
}
