import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { entryAt } from "./disk-view.ts";
import type { TreeEntry } from "./index-entries.ts";
import { onDisk } from "./paths.ts";

const SHA1_LENGTH = 40;

/** Given an object's content, this comes to the id that git gives it. */
export function objectHash(type: "blob" | "tree", size: number | bigint, idLength: number): Hash {
  return createHash(idLength === SHA1_LENGTH ? "sha1" : "sha256").update(`${type} ${size}\0`);
}

async function holdsExactly(root: string, { path, mode, object }: TreeEntry): Promise<boolean> {
  const file = onDisk(root, path);
  const entry = entryAt(file);
  if (!entry?.isFile() || mode !== (entry.mode & 0o100n ? "100755" : "100644")) return false;
  const hash = objectHash("blob", entry.size, object.length);
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex") === object;
}

/**
 * The entries whose files hold the stored bytes. Git calls such a file modified if it would store it differently now,
 * as when it was committed with CRLF before it was marked as text, or before a filter was set for it.
 */
export async function untouchedAmong(root: string, entries: readonly TreeEntry[]): Promise<TreeEntry[]> {
  const untouched: TreeEntry[] = [];
  for (const entry of entries) {
    // A running agent can delete the file meanwhile. Git's word stands then.
    if (await holdsExactly(root, entry).catch(() => false)) untouched.push(entry);
  }
  return untouched;
}
