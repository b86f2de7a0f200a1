import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { startCatFile } from "./cat-file.ts";

export const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
};

export interface Signature {
  name: string;
  email: string;
  date: string;
}
export interface Commit {
  oid: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}
export interface TreeEntry {
  name: string;
  mode: string;
  type: "blob" | "tree" | "commit";
  oid: string;
}
export type Git = ReturnType<typeof openGit>;

/** Reads a real repository's objects. Whatever is found is remembered, since an object never changes. */
export function openGit(path: string) {
  const contents = startCatFile("--batch", path, gitEnvironment);
  const headers = startCatFile("--batch-check", path, gitEnvironment);
  const memory = new Map<string, Promise<unknown>>();

  function remember<T>(key: string, compute: () => Promise<T>): Promise<T> {
    const known = memory.get(key);
    if (known) return known as Promise<T>;
    const value = compute();
    memory.set(key, value);
    const forget = () => memory.delete(key);
    value.then((result) => result === undefined && forget(), forget);
    return value;
  }

  async function read(oid: string, type: string): Promise<Buffer> {
    const object = await contents.read(oid);
    if (object?.type !== type) throw new Error(`${path} has no ${type} ${oid}`);
    return object.content;
  }

  const tree = (oid: string) => remember(`tree ${oid}`, async () => parseTree(await read(oid, "tree")));

  return {
    path,
    remember,
    tree,
    blob: (oid: string) => remember(`blob ${oid}`, () => read(oid, "blob")),
    commit: (oid: string) => remember(`commit ${oid}`, async () => parseCommit(oid, await read(oid, "commit"))),
    /** The full id, type and size of an object, or nothing if there is none. */
    async describe(oid: string) {
      return /^[0-9a-f]{7,40}$/.test(oid) ? remember(`header ${oid}`, () => headers.read(oid)) : undefined;
    },
    async entryAt(root: string, file: string): Promise<TreeEntry | undefined> {
      let entry: TreeEntry | undefined = { name: "", mode: "040000", type: "tree", oid: root };
      for (const name of file === "" ? [] : file.replace(/\/$/, "").split("/")) {
        if (entry?.type !== "tree") return undefined;
        entry = (await tree(entry.oid)).get(name);
      }
      return entry;
    },
    async run(...args: string[]): Promise<string> {
      const env = {
        ...gitEnvironment,
        GIT_AUTHOR_NAME: "GitHub",
        GIT_COMMITTER_NAME: "GitHub",
        EMAIL: "git@example.com",
      };
      return (await promisify(execFile)("git", args, { cwd: path, env, maxBuffer: 1 << 29 })).stdout;
    },
    close() {
      contents.close();
      headers.close();
      memory.clear();
    },
  };
}

export function isBinary(content: Buffer): boolean {
  const hasUtf16Mark = content.length >= 2 && [0xfffe, 0xfeff].includes(content.readUInt16BE(0));
  return hasUtf16Mark || content.subarray(0, 8000).includes(0);
}

function parseTree(content: Buffer): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (let start = 0; start < content.length; ) {
    const space = content.indexOf(32, start);
    const end = content.indexOf(0, space);
    const mode = content.toString("latin1", start, space).padStart(6, "0");
    const name = content.toString("utf8", space + 1, end);
    const type = mode === "040000" ? "tree" : mode === "160000" ? "commit" : "blob";
    entries.set(name, { name, mode, type, oid: content.toString("hex", end + 1, end + 21) });
    start = end + 21;
  }
  return entries;
}

function parseCommit(oid: string, content: Buffer): Commit {
  const text = content.toString();
  const split = text.indexOf("\n\n");
  const lines = text.slice(0, split).split("\n");
  const values = (key: string) =>
    lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
  return {
    oid,
    tree: values("tree")[0] ?? "",
    parents: values("parent"),
    author: parseSignature(values("author")[0]),
    committer: parseSignature(values("committer")[0]),
    message: text.slice(split + 2).trimEnd(),
  };
}

function parseSignature(line = ""): Signature {
  const [, name = "", email = "", seconds = "0"] = /^(.*?) ?<(.*)> (\d+)/.exec(line) ?? [];
  return { name, email, date: new Date(Number(seconds) * 1000).toISOString().replace(".000", "") };
}
