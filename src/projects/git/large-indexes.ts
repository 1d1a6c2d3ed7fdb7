import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createKeyedLock } from "../../core/concurrency.ts";
import { sha256 } from "../../core/security.ts";
import { copyIndex, type IndexEntry, unusualEntries, writeTree } from "./index-entries.ts";
import { gitDirOf, type WorkingFolder } from "./layout.ts";
import { lookUp } from "./refs.ts";
import type { Git } from "./runner.ts";

// In a large repository, reading and writing the index takes longer than looking at the files. So what an index holds
// is worked out once, and each look is one `git status` on a private copy of it.

/** About 3,000 files. Below it, the extra git commands cost more than they save. */
export const LARGE_INDEX_BYTES = 300_000;

const SETTLED_MS = 1100;

const STATUS = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];

/** What a folder's index holds. */
export interface Indexed {
  tree: string;
  submodules: IndexEntry[];
}

/** How the files differ from the index. */
export interface Scan extends Indexed {
  /** Changed or new. Another repository is named with a slash at its end. */
  written: string[];
  deleted: string[];
}

/** Each gives nothing for a small index, and for one that has conflicts or files that git was told to overlook. */
export interface LargeIndexes {
  read(folder: WorkingFolder): Promise<Indexed | undefined>;
  scan(folder: WorkingFolder): Promise<Scan | undefined>;
  forget(folder: WorkingFolder): Promise<void>;
}

interface Summary {
  /** Changes when the real index does. */
  stamp: string;
  indexed: Indexed | undefined;
  isSettled: boolean;
}

const needsCare = ({ skipped, assumed, unmerged }: IndexEntry): boolean => skipped || assumed || unmerged;

async function summarize(git: Git): Promise<Indexed | undefined> {
  const unusual = await unusualEntries(git);
  return unusual.some(needsCare) ? undefined : { tree: await writeTree(git), submodules: unusual };
}

async function scan(git: Git, indexed: Indexed): Promise<Scan> {
  const entries = await git.fields(STATUS);
  // The second letter compares the file with the index.
  const pathsWhere = (wanted: RegExp): string[] =>
    entries.filter((entry) => wanted.test(entry.charAt(1))).map((entry) => entry.slice(3));
  return { ...indexed, written: pathsWhere(/[^ D]/), deleted: pathsWhere(/D/) };
}

export function createLargeIndexes(
  gitIn: (folder: WorkingFolder) => Git,
  scratch: string,
  minimumBytes: number,
): LargeIndexes {
  const oneAtATime = createKeyedLock();
  const known = new Map<string, Summary>();
  const copyOf = ({ path }: WorkingFolder): string => join(scratch, `index-${sha256(path)}`);

  function withCopy<T>(folder: WorkingFolder, work: (git: Git, indexed: Indexed) => Promise<T>) {
    return oneAtATime(folder.path, async () => {
      const original = join(gitDirOf(folder), "index");
      const entry = statSync(original, { bigint: true, throwIfNoEntry: false });
      if (!entry || entry.size < minimumBytes) return undefined;
      const git = gitIn(folder).with({ GIT_INDEX_FILE: copyOf(folder) });
      const stamp = `${entry.ino} ${entry.size} ${entry.ctimeNs}`;
      let summary = known.get(folder.path);
      // No ref keeps the tree of staged files, so `git gc` may have taken it.
      const isPruned = summary?.indexed && !(await lookUp(git, `${summary.indexed.tree}^{tree}`));
      if (summary?.stamp !== stamp || isPruned || !statSync(copyOf(folder), { throwIfNoEntry: false })) {
        known.delete(folder.path);
        copyIndex(original, copyOf(folder));
        summary = { stamp, indexed: await summarize(git), isSettled: false };
        known.set(folder.path, summary);
      }
      if (!summary.indexed) return undefined;
      // Git reads a file again at every look if it is from the same second as the index, as thousands are after a
      // checkout. Writing the copy once that second is over ends this, and still marks those that differ.
      if (!summary.isSettled && Date.now() > Number(entry.mtimeMs) + SETTLED_MS) {
        await git.run(["update-index", "--force-write-index"]);
        summary.isSettled = true;
      }
      return work(git, summary.indexed);
    });
  }

  return {
    read: (folder) => withCopy(folder, async (_, indexed) => indexed),
    scan: (folder) => withCopy(folder, scan),
    forget: (folder) =>
      oneAtATime(folder.path, async () => {
        known.delete(folder.path);
        rmSync(copyOf(folder), { force: true });
      }),
  };
}
