/** A CommonJS chunk as the function that the build compiles and the launcher calls. */
export function asFunction(code: string): string {
  return `(function (exports, require, module, __filename, __dirname) {${code}\n})`;
}
