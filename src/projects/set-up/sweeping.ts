import { execFile } from "node:child_process";
import type { Dirent } from "node:fs";
import { lstat, mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { entriesOf } from "../../core/files.ts";
import { foldersOf, onDisk, pathText } from "../git/paths.ts";
import type { Git } from "../git/runner.ts";
import type { Trash } from "../workspace/trash.ts";
import { privateFolderOf } from "../workspace/worktrees.ts";

// Takes what git does not track back to how set-up left it.

const FOLDER = "folder";

/** In the private folder, a copy of the rest of it as set-up left it. No sandbox is shown this. */
const AS_SET_UP = "as-set-up";

/** Each untracked path, and its size and times. */
export const Stamps = z.array(z.tuple([z.string(), z.string()]));
export type Stamps = z.infer<typeof Stamps>;

async function stampOf(path: Buffer, entry: Dirent<Buffer>): Promise<string> {
  if (entry.isDirectory()) return FOLDER;
  const { size, mtimeMs, ctimeMs, mode, nlink } = await lstat(path);
  // No program can put the time of the last change back. But a new hard link moves it too, as pnpm and uv make them.
  return `${size} ${mtimeMs} ${mode} ${nlink === 1 ? ctimeMs : "linked"}`;
}

/**
 * Visits what git does not track, each folder before its content. `visit` says whether to go into it.
 * A checkout does not put a submodule's files back, so those count too.
 */
async function walkUntracked(git: Git, root: string, visit: (path: string, stamp: string) => Promise<boolean>) {
  const tracked = await git.fields(["ls-files", "-z"]);
  const files = new Set([".git", ...tracked]);
  const folders = new Set(tracked.flatMap(foldersOf));
  async function walk(prefix: string): Promise<void> {
    const entries = await readdir(onDisk(root, prefix), { withFileTypes: true, encoding: "buffer" });
    await Promise.all(
      entries.map(async (entry) => {
        const path = prefix + pathText(entry.name);
        if (files.has(path) && !entry.isDirectory()) return;
        const isKept = folders.has(path) || (await visit(path, await stampOf(onDisk(root, path), entry)));
        if (isKept && entry.isDirectory()) await walk(`${path}/`);
      }),
    );
  }
  await walk("");
}

export const savedHomeOf = (root: string): string => join(privateFolderOf(root), AS_SET_UP);

const usedEntriesOf = (folder: string): string[] =>
  entriesOf(folder).flatMap(({ name }) => (name === AS_SET_UP ? [] : join(folder, name)));

async function copyEntries(source: string, target: string): Promise<void> {
  const entries = usedEntriesOf(source);
  if (entries.length === 0) return;
  await mkdir(target, { recursive: true });
  await promisify(execFile)("cp", ["-a", ...entries, target]);
}

/** Notes every untracked file as the set-up's. */
export async function takeStock(git: Git, root: string): Promise<Stamps> {
  await copyEntries(privateFolderOf(root), savedHomeOf(root));
  const stamps: Stamps = [];
  await walkUntracked(git, root, async (path, stamp) => stamps.push([path, stamp]) > 0);
  return stamps;
}

/** Removes all that set-up did not make, ignored or not. False when something that it did make has changed. */
export async function sweep(git: Git, trash: Trash, root: string, stamps: Stamps): Promise<boolean> {
  // Tools write in their home all the time, so it is put back, where the worktree is only compared.
  for (const path of usedEntriesOf(privateFolderOf(root))) await trash.take(path);
  await copyEntries(savedHomeOf(root), privateFolderOf(root));
  const made = new Map(stamps);
  let intact = 0;
  await walkUntracked(git, root, async (path, stamp) => {
    if (made.get(path) === stamp) intact += 1;
    else await rm(onDisk(root, path), { recursive: true, force: true });
    return made.get(path) === stamp;
  });
  return intact === made.size;
}
