import { createHash } from "node:crypto";
import type { ChangedFile } from "../snapshot/source.ts";

export function digestOf(value: unknown, encoding: "hex" | "base64url" = "base64url"): string {
  return createHash("sha256").update(JSON.stringify(value)).digest(encoding);
}

/** For telling things apart where nothing is granted by it. */
export function shortDigestOf(value: unknown): string {
  return digestOf(value).slice(0, 11);
}

/** A changed path with its mode and blob, before and after. */
export function identityOf({ path, before, after }: ChangedFile): unknown {
  return [path, before?.mode, before?.oid, after?.mode, after?.oid];
}

export function codeOf(digest: string): string {
  return digest.slice(0, 7);
}
