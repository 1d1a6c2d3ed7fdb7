import { existsSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createKeyedLock } from "../../core/concurrency.ts";
import { sha256 } from "../../core/security.ts";
import { CLOCK_LAG_MS, copyIndex, type IndexEntry, LIST_ENTRIES, unusualAmong, writeTree } from "./index-entries.ts";
import { indexFileOf, type WorkingFolder } from "./layout.ts";
import { splitFields } from "./paths.ts";
import { lookUp } from "./refs.ts";
import type { Git } from "./runner.ts";
import { listFolders } from "./tree-edits.ts";

// In a large repository, reading and writing the index takes longer than looking at the files. So what an index holds
// is worked out once, and each look is one `git status` on a private copy of it.

/** About 3,000 files. Below it, the extra git commands cost more than they save. */
export const LARGE_INDEX_BYTES = 300_000;

export const STATUS = [
  "status",
  "--porcelain",
  "-z",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=dirty",
];

/** With these, git lists again only the folders that have changed since it wrote the index. */
const FOLDER_CACHE = { "core.untrackedCache": "true", "status.showUntrackedFiles": "all" };

/** What a folder's index holds. */
export interface Indexed {
  tree: string;
  folders: string[];
  submodules: IndexEntry[];
}

/** How the files differ from the index. */
export interface Scan extends Indexed {
  /** Changed or new. Another repository is named with a slash at its end. */
  written: string[];
  deleted: string[];
  /** Both of those, and what is staged. */
  uncommitted: string[];
}

/** Each gives nothing for a small index, and for one that has conflicts or files that git was told to overlook. */
export interface LargeIndexes {
  read(folder: WorkingFolder): Promise<Indexed | undefined>;
  scan(folder: WorkingFolder): Promise<Scan | undefined>;
  /** Whether an earlier look has found its index large. */
  knows(folder: WorkingFolder): boolean;
  forget(folder: WorkingFolder): Promise<void>;
}

interface Copy {
  path: string;
  /** Changes whenever the real index is written. */
  stamp: string;
  /** Changes only when its entries do. A user's `git status` often writes the same ones again. */
  digest: string;
  indexed: Indexed | undefined;
  /** The second in which the real index was written, until the copy has been written in a later one. */
  unsettledSince: number | undefined;
}

const secondOf = (milliseconds: number): number => Math.floor(milliseconds / 1000);
const needsCare = ({ skipped, assumed, unmerged }: IndexEntry): boolean => skipped || assumed || unmerged;

async function summarize(git: Git): Promise<Pick<Copy, "digest" | "indexed">> {
  const listing = await git.bytes(LIST_ENTRIES);
  const digest = sha256(listing);
  const unusual = unusualAmong(splitFields(listing));
  if (unusual.some(needsCare)) return { digest, indexed: undefined };
  const tree = await writeTree(git);
  return { digest, indexed: { tree, folders: await listFolders(git, tree), submodules: unusual } };
}

/** Whether git recorded a file that was written in this second, and given an older time. It would miss a second such write. */
async function holdsBackdatedFile(git: Git, second: number): Promise<boolean> {
  const listing = await git.read(["ls-files", "--debug"]);
  for (const [, changed, modified] of listing.matchAll(/^ +ctime: (\d+):.*\n +mtime: (\d+):/gm)) {
    if (Number(changed) >= second && Number(modified) < second) return true;
  }
  return false;
}

/**
 * Git distrusts what it knows of a file or folder from the same second as the index, as thousands are after a checkout.
 * So one look in a later second may write the copy. The others do not, since that takes as long as looking.
 */
async function readStatus(git: Git, copy: Copy): Promise<string[]> {
  const began = secondOf(Date.now() - CLOCK_LAG_MS);
  if (began <= (copy.unsettledSince ?? began)) return git.fields(STATUS, { settings: FOLDER_CACHE });
  try {
    const entries = await git.fields(STATUS, { settings: FOLDER_CACHE, env: { GIT_OPTIONAL_LOCKS: "1" } });
    // A folder can gain a file while git is looking, so the copy must not seem newer than the look's start.
    if (statSync(copy.path).mtimeMs > began * 1000) utimesSync(copy.path, began, began);
    if (!(await holdsBackdatedFile(git, began))) copy.unsettledSince = undefined;
    return entries;
  } finally {
    if (copy.unsettledSince !== undefined) rmSync(copy.path, { force: true });
  }
}

async function scan(git: Git, indexed: Indexed, copy: Copy): Promise<Scan> {
  const entries = await readStatus(git, copy);
  // The second letter compares the file with the index.
  const pathsWhere = (wanted: RegExp): string[] =>
    entries.filter((entry) => wanted.test(entry.charAt(1))).map((entry) => entry.slice(3));
  return { ...indexed, written: pathsWhere(/[^ D]/), deleted: pathsWhere(/D/), uncommitted: pathsWhere(/./) };
}

export function createLargeIndexes(
  gitIn: (folder: WorkingFolder) => Git,
  scratch: string,
  minimumBytes: number,
): LargeIndexes {
  const oneAtATime = createKeyedLock();
  const copies = new Map<string, Copy>();
  const pathOfCopy = ({ path }: WorkingFolder): string => join(scratch, `index-${sha256(path)}`);
  const gitOnCopy = (folder: WorkingFolder): Git => gitIn(folder).with({ GIT_INDEX_FILE: pathOfCopy(folder) });

  async function currentCopy(folder: WorkingFolder): Promise<Copy | undefined> {
    const original = indexFileOf(folder);
    const entry = statSync(original, { bigint: true, throwIfNoEntry: false });
    if (!entry || entry.size < minimumBytes) return undefined;
    const path = pathOfCopy(folder);
    const stamp = `${entry.ino} ${entry.size} ${entry.ctimeNs}`;
    const known = existsSync(path) ? copies.get(folder.path) : undefined;
    if (known?.stamp === stamp) return known;

    const fresh = { path, stamp, unsettledSince: secondOf(Number(entry.mtimeMs)) };
    copies.delete(folder.path);
    const hasSameEntries = known && known.digest === sha256(await gitIn(folder).bytes(LIST_ENTRIES));
    if (!hasSameEntries) copyIndex(original, path);
    const copy = { ...(hasSameEntries ? known : await summarize(gitOnCopy(folder))), ...fresh };
    copies.set(folder.path, copy);
    return copy;
  }

  type Work<T> = (git: Git, indexed: Indexed, copy: Copy) => Promise<T>;

  async function withCopy<T>(folder: WorkingFolder, work: Work<T>): Promise<T | undefined> {
    const copy = await currentCopy(folder);
    if (!copy?.indexed) return undefined;
    const git = gitOnCopy(folder);
    const [result, tree] = await Promise.all([
      work(git, copy.indexed, copy),
      lookUp(git, `${copy.indexed.tree}^{tree}`),
    ]);
    if (tree) return result;
    // No ref keeps the tree of staged files, so `git gc` can take it. This time the whole index is read instead.
    copies.delete(folder.path);
    return undefined;
  }

  return {
    read: (folder) => oneAtATime(folder.path, () => withCopy(folder, async (_, indexed) => indexed)),
    scan: (folder) => oneAtATime(folder.path, () => withCopy(folder, scan)),
    knows: ({ path }) => copies.has(path),
    forget: (folder) =>
      oneAtATime(folder.path, async () => {
        copies.delete(folder.path);
        rmSync(pathOfCopy(folder), { force: true });
      }),
  };
}
