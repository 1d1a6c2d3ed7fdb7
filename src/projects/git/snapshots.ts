import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { createDiskView } from "./disk-view.ts";
import { type IndexEntry, putEntries, removeEntries, unusualEntries, writeTree } from "./index-entries.ts";
import { checkoutAt, gitDirOf, type WorkingFolder } from "./layout.ts";
import { type Git, type GitAt, gitFailure } from "./runner.ts";

// A running agent can delete a file between git listing it and reading it. The rest is named as left out.
const HARMLESS =
  /No such file or directory|does not have a commit checked out|invalid path|can only add regular files|unsupported file type|unable to (index file|add)/i;
const EMBEDDED_REPOSITORY = /^warning: adding embedded git repository: (.*)$/gm;

export interface Snapshot {
  tree: string;
  /** Has a private index that holds the tree. */
  git: Git;
  /** Of the folder's real index. */
  unusual: IndexEntry[];
}

export interface Snapshots {
  /** Git in a folder, with its real index. */
  gitIn(folder: WorkingFolder): Git;
  /** Runs `work` with an empty index of its own. */
  withIndex<T>(root: string, work: (git: Git) => Promise<T>): Promise<T>;
  /** Runs `work` with a private copy of the folder's index. */
  withIndexCopy<T>(folder: WorkingFolder, work: (git: Git) => Promise<T>): Promise<T>;
  /** Runs `work` with the folder's present content. The real index is not touched. */
  withSnapshot<T>(
    folder: WorkingFolder,
    exclude: readonly string[],
    work: (snapshot: Snapshot) => Promise<T>,
  ): Promise<T>;
  tree(folder: WorkingFolder, exclude: readonly string[]): Promise<string>;
}

/** Starts from the real index for its record of unchanged files. */
function copyIndex(from: string, to: string): void {
  const original = statSync(from, { throwIfNoEntry: false });
  if (!original) return;
  copyFileSync(from, to);
  // Git trusts that record only for files older than the index, so the copy must not look newer.
  const seconds = Math.floor(original.mtimeMs / 1000);
  utimesSync(to, seconds, seconds);
}

/** Returns the other repositories that git met. It records those as a bare commit id, which would be of no use. */
async function addEverything(git: Git, folder: string): Promise<string[]> {
  const { code, stderr } = await git.run(["add", "--all", "--sparse", "--ignore-errors"], { allow: [1] });
  const failure = stderr.split("\n").find((line) => line.startsWith("error: ") && !HARMLESS.test(line));
  if (failure?.startsWith("error: open(")) {
    throw new GigaError("git_failed", {
      message: `A file in ${folder} cannot be read: ${failure}`,
      remedy: "Make it readable, or add it to .gitignore.",
    });
  }
  if (failure && code !== 0) throw gitFailure("add", folder, stderr);
  return [...stderr.matchAll(EMBEDDED_REPOSITORY)].map(([, path = ""]) => path);
}

/** Files that git was told to overlook, and that may have changed all the same. */
function overlooked(folder: WorkingFolder, unusual: readonly IndexEntry[]): IndexEntry[] {
  // In a sparse checkout git itself notices a file that appears outside the cone.
  const isSparse = existsSync(join(gitDirOf(folder), "info", "sparse-checkout"));
  const disk = createDiskView(folder.path);
  return unusual.filter(({ path, skipped, assumed }) => (skipped ? !isSparse && disk.entry(path) : assumed));
}

export function createSnapshots(gitAt: GitAt, scratch: string): Snapshots {
  const gitIn: Snapshots["gitIn"] = (folder) =>
    gitAt(folder.root)
      .in(folder.path)
      .with({ GIT_DIR: gitDirOf(folder), GIT_WORK_TREE: folder.path });

  async function withIndex<T>(folder: WorkingFolder, work: (git: Git, index: string) => Promise<T>): Promise<T> {
    const index = join(scratch, `index-${randomUUID()}`);
    try {
      return await work(gitIn(folder).with({ GIT_INDEX_FILE: index }), index);
    } finally {
      rmSync(index, { force: true });
    }
  }

  const withIndexCopy: Snapshots["withIndexCopy"] = (folder, work) =>
    withIndex(folder, (git, index) => {
      copyIndex(join(gitDirOf(folder), "index"), index);
      return work(git);
    });

  const withSnapshot: Snapshots["withSnapshot"] = (folder, exclude, work) =>
    withIndexCopy(folder, async (git) => {
      const [embedded, unusual] = await Promise.all([addEverything(git, folder.path), unusualEntries(gitIn(folder))]);
      const hidden = overlooked(folder, unusual);
      if (hidden.length > 0) {
        await putEntries(git, hidden);
        await addEverything(git, folder.path);
      }
      await removeEntries(git, [...exclude, ...embedded]);
      return work({ tree: await writeTree(git), git, unusual });
    });

  return {
    gitIn,
    withIndexCopy,
    withSnapshot,
    withIndex: (root, work) => withIndex(checkoutAt(root), work),
    tree: (folder, exclude) => withSnapshot(folder, exclude, async ({ tree }) => tree),
  };
}
