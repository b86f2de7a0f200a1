import { createHash } from "node:crypto";
import pLimit from "p-limit";
import { pastLimit } from "../snapshot/failure.ts";
import { limits } from "../snapshot/limits.ts";
import { type Content, looksBinary } from "../snapshot/source.ts";
import type { Api } from "./api.ts";

/** A blob as GraphQL gives it. Another kind of object has none of these fields. */
export interface BlobNode {
  readonly oid?: string;
  readonly byteSize: number;
  readonly isBinary: boolean | null;
  readonly text: string | null;
}

/** GraphQL cuts text here. */
export const TEXT_BYTES = 512_000;

export interface Blobs {
  /** The blob's exact bytes, fetched again if its text is not all of them. */
  complete(node: BlobNode & { oid: string }, skipBinary?: boolean): Promise<Content>;
}

export function createBlobs(api: Api): Blobs {
  const limit = pLimit(4);
  let fetched = 0;

  async function fetchBytes(oid: string): Promise<Uint8Array> {
    const { owner, repo } = api;
    const { data } = await api.octokit.request("GET /repos/{owner}/{repo}/git/blobs/{file_sha}", {
      owner,
      repo,
      file_sha: oid,
    });
    const bytes = Buffer.from(data.content, "base64");
    if (oidOf(bytes) !== oid) throw new Error("GitHub answered with part of a file.");
    return bytes;
  }

  return {
    async complete({ oid, byteSize: size, isBinary, text }, skipBinary) {
      if (size > limits.fileBytes || (skipBinary && isBinary)) return { oid, size };
      // Text may be cut, or recoded from another encoding. The object id tells.
      let bytes: Uint8Array | undefined = text === null ? undefined : Buffer.from(text);
      if (!bytes || oidOf(bytes) !== oid) {
        if (++fetched > limits.singleReads) throw pastLimit("files that are large or not UTF-8", limits.singleReads);
        bytes = await limit(fetchBytes, oid);
      }
      return { oid, size, bytes: skipBinary && looksBinary(bytes) ? undefined : bytes };
    },
  };
}

function oidOf(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
