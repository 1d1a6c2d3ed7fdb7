import { copyFileSync, statSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { indexFileOf, type WorkingFolder } from "./layout.ts";
import { joinFields } from "./paths.ts";
import type { Git } from "./runner.ts";

export const GITLINK_MODE = "160000";

/** The clock that dates files can be a little behind ours. */
export const CLOCK_LAG_MS = 100;

export interface TreeEntry {
  path: string;
  /** Zeros remove the path. */
  mode: string;
  object: string;
}

export interface IndexEntry extends TreeEntry {
  /** Outside a sparse checkout, or marked `--skip-worktree`: git does not look at the file. */
  skipped: boolean;
  /** Marked `--assume-unchanged`. */
  assumed: boolean;
  unmerged: boolean;
}

/** An ordinary file that git looks at, as nearly all are. */
const ORDINARY = /^H 1[02]/;

function parseEntry(line: string): IndexEntry {
  const tab = line.indexOf("\t");
  const [tag = "", mode = "", object = "", stage] = line.slice(0, tab).split(" ");
  return {
    path: line.slice(tab + 1),
    mode,
    object,
    skipped: tag.toUpperCase() === "S",
    assumed: tag !== tag.toUpperCase(),
    unmerged: stage !== "0",
  };
}

export const LIST_ENTRIES = ["ls-files", "-z", "--stage", "-v"];

export async function listEntries(git: Git): Promise<IndexEntry[]> {
  return (await git.fields(LIST_ENTRIES)).map(parseEntry);
}

/** The entries that need care: submodules, conflicts, and files that git was told to overlook. */
export function unusualAmong(listed: readonly string[]): IndexEntry[] {
  return listed.filter((line) => !ORDINARY.test(line)).map(parseEntry);
}

/** The entries at these paths, without the sides of a conflict. */
export function entriesAmong(listed: readonly string[], paths: readonly string[]): IndexEntry[] {
  const wanted = new Set(paths);
  const lines = listed.filter((line) => wanted.has(line.slice(line.indexOf("\t") + 1)));
  return lines.map(parseEntry).filter(({ unmerged }) => !unmerged);
}

export async function unusualEntries(git: Git): Promise<IndexEntry[]> {
  return unusualAmong(await git.fields(LIST_ENTRIES));
}

/** Sets entries, and so clears their marks and what git remembers of their files. */
export async function putEntries(git: Git, entries: readonly TreeEntry[]): Promise<void> {
  if (entries.length === 0) return;
  const input = joinFields(entries.map(({ path, mode, object }) => `${mode} ${object}\t${path}`));
  await git.run(["update-index", "-z", "--replace", "--index-info"], { input });
}

export async function removeEntries(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.run(["update-index", "--force-remove", "-z", "--stdin"], { input: joinFields(paths) });
}

/** A partial clone lacks the files that it never checked out, and need not fetch them for this. */
export function writeTree(git: Git): Promise<string> {
  return git.read(["write-tree", "--missing-ok"]);
}

/** A copy has the real index's record of unchanged files. */
export function copyIndex(from: string, to: string): void {
  const original = statSync(from, { throwIfNoEntry: false });
  if (!original) return;
  copyFileSync(from, to);
  // Git trusts that record only for files older than the index, so the copy must not look newer.
  const seconds = Math.floor(original.mtimeMs / 1000);
  utimesSync(to, seconds, seconds);
}

/**
 * Git reads a file again at every look while it is from the same second as the index. This waits that second out, and
 * dates the index after it. No tracked file may have been edited in place since the index was written.
 */
export async function settleIndex(folder: WorkingFolder): Promise<void> {
  const path = indexFileOf(folder);
  const nextSecond = Math.floor(statSync(path).mtimeMs / 1000) + 1;
  // A network disk has a clock of its own, which may be far ahead.
  await sleep(Math.min(Math.max(nextSecond * 1000 - Date.now(), 0), 1000) + CLOCK_LAG_MS);
  utimesSync(path, nextSecond, nextSecond);
}

/** Spares git that reading without the wait, during work that knows each file to be as it was checked out. */
export async function withTrustedIndex(folder: WorkingFolder, work: () => Promise<void>): Promise<void> {
  const path = indexFileOf(folder);
  const second = Math.floor(statSync(path).mtimeMs / 1000);
  utimesSync(path, second + 1, second + 1);
  await work().finally(() => utimesSync(path, second, second));
}
