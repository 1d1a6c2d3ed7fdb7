import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { createDiskView, entryAt } from "./disk-view.ts";
import { type Draft, partialDraft, wholeDraft } from "./drafts.ts";
import {
  copyIndex,
  entriesAmong,
  type IndexEntry,
  LIST_ENTRIES,
  putEntries,
  removeEntries,
  unusualAmong,
  writeTree,
} from "./index-entries.ts";
import { createLargeIndexes, LARGE_INDEX_BYTES, type Scan, STATUS } from "./large-indexes.ts";
import { checkoutAt, gitDirOf, indexFileOf, type WorkingFolder } from "./layout.ts";
import { untouchedAmong } from "./object-ids.ts";
import { foldersOf, joinFields, onDisk } from "./paths.ts";
import { type Git, type GitAt, gitFailure } from "./runner.ts";
import { listFolders } from "./tree-edits.ts";

// A running agent can delete a file between git listing it and reading it. The rest is named as left out.
const HARMLESS =
  /No such file or directory|does not have a commit checked out|invalid path|can only add regular files|unsupported file type|unable to (index file|add)/i;
const EMBEDDED_REPOSITORY = /^warning: adding embedded git repository: (.*)$/gm;
const ADDED = /^add '(.*)'$/gm;

export interface Snapshot {
  tree: string;
  /** Of the folder's real index. */
  unusual: IndexEntry[];
  /** The tree's folders, and perhaps some that it no longer has. */
  folders(): Promise<string[]>;
  /** The other repositories in the folder, which the tree cannot hold. Each ends with a slash. */
  nestedRepositories(): Promise<string[]>;
}

export interface Snapshots {
  /** Git in a folder, with its real index. */
  gitIn(folder: WorkingFolder): Git;
  /** Runs `work` with an empty index of its own. */
  withIndex<T>(root: string, work: (git: Git) => Promise<T>): Promise<T>;
  /** Runs `work` with a private copy of the folder's index. */
  withIndexCopy<T>(folder: WorkingFolder, work: (git: Git) => Promise<T>): Promise<T>;
  withDraft<T>(folder: WorkingFolder, work: (draft: Draft) => Promise<T>): Promise<T>;
  /** The same, and gives `work` the paths at which the files differ from the index. */
  withChanges<T>(
    folder: WorkingFolder,
    work: (draft: Omit<Draft, "unusual" | "entriesAt">, paths: string[]) => Promise<T>,
  ): Promise<T>;
  /** Runs `work` with the folder's present content. The real index is not touched. */
  withSnapshot<T>(
    folder: WorkingFolder,
    exclude: readonly string[],
    work: (snapshot: Snapshot) => Promise<T>,
  ): Promise<T>;
  tree(folder: WorkingFolder, exclude: readonly string[]): Promise<string>;
  /** The paths that `git status` would list. */
  uncommittedFiles(folder: WorkingFolder): Promise<string[]>;
  isLarge(folder: WorkingFolder): boolean;
  /** Drops what is remembered of a folder that is gone. */
  forget(folder: WorkingFolder): Promise<void>;
}

const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, path = ""]) => path);

/** Gives the paths that git took in, and the other repositories among them, which it records as a bare commit id. */
async function addEverything(git: Git, folder: string): Promise<{ added: string[]; embedded: string[] }> {
  const add = ["add", "--all", "--sparse", "--ignore-errors", "--verbose"];
  const { code, stdout, stderr } = await git.run(add, { allow: [1] });
  const failure = stderr.split("\n").find((line) => line.startsWith("error: ") && !HARMLESS.test(line));
  if (failure?.startsWith("error: open(")) {
    throw new GigaError("git_failed", say("git.unreadableFile", { folder, output: failure }));
  }
  if (failure && code !== 0) throw gitFailure("add", folder, stderr);
  return { added: captures(stdout, ADDED), embedded: captures(stderr, EMBEDDED_REPOSITORY) };
}

/** Files that git was told to overlook, and that may have changed all the same. */
function overlooked(folder: WorkingFolder, unusual: readonly IndexEntry[]): IndexEntry[] {
  // In a sparse checkout git itself notices a file that appears outside the cone.
  const isSparse = existsSync(join(gitDirOf(folder), "info", "sparse-checkout"));
  const disk = createDiskView(folder.path);
  return unusual.filter(({ path, skipped, assumed }) => (skipped ? !isSparse && disk.entry(path) : assumed));
}

/** Reads every file that git has no record of. `git` has a copy of the folder's index, and `real` the index itself. */
async function wholeSnapshot(
  git: Git,
  real: Git,
  folder: WorkingFolder,
  exclude: readonly string[],
): Promise<Snapshot> {
  const [{ added, embedded }, listed] = await Promise.all([addEverything(git, folder.path), real.fields(LIST_ENTRIES)]);
  const unusual = unusualAmong(listed);
  const hidden = overlooked(folder, unusual);
  if (hidden.length > 0) {
    await putEntries(git, hidden);
    await addEverything(git, folder.path);
  }
  await putEntries(git, await untouchedAmong(folder.path, [...entriesAmong(listed, added), ...hidden]));
  await removeEntries(git, [...exclude, ...embedded]);
  async function nestedRepositories(): Promise<string[]> {
    const untracked = await git.fields(["ls-files", "-z", "--others", "--exclude-standard"]);
    return untracked.filter((entry) => entry.endsWith("/"));
  }
  const tree = await writeTree(git);
  return { tree, unusual, nestedRepositories, folders: () => listFolders(real, tree) };
}

/** Reads only the files that the scan names. Anything but plain files that can be read is left to the whole way. */
async function partialSnapshot(git: Git, scan: Scan, exclude: readonly string[]): Promise<Snapshot | undefined> {
  const submodules = new Set(scan.submodules.map(({ path }) => path));
  const excluded = new Set(exclude);
  const written = scan.written.filter((path) => !excluded.has(path));
  const changed = [...written, ...scan.deleted];
  const isRepository = (path: string): boolean => entryAt(onDisk(git.folder, path))?.isDirectory() === true;
  if (written.some(isRepository) || changed.some((path) => submodules.has(path))) return undefined;
  const snapshot = {
    tree: scan.tree,
    unusual: scan.submodules,
    nestedRepositories: async () => [],
    folders: async () => [...scan.folders, ...written.flatMap(foldersOf)],
  };
  if (changed.length + exclude.length === 0) return snapshot;

  const draft = partialDraft(git, scan);
  await draft.include([...changed, ...exclude]);
  await removeEntries(git, [...scan.deleted, ...exclude]);
  const update = ["update-index", "--add", "--replace", "-z", "--stdin"];
  const { code } = await git.run(update, { input: joinFields(written), allow: [128] });
  if (code !== 0) return undefined;
  await putEntries(git, await untouchedAmong(git.folder, await draft.entriesAt(written)));
  return { ...snapshot, tree: await draft.tree() };
}

export function createSnapshots(gitAt: GitAt, scratch: string, largeIndexBytes = LARGE_INDEX_BYTES): Snapshots {
  const gitIn: Snapshots["gitIn"] = (folder) =>
    gitAt(folder.root)
      .in(folder.path)
      .with({ GIT_DIR: gitDirOf(folder), GIT_WORK_TREE: folder.path });
  const large = createLargeIndexes(gitIn, scratch, largeIndexBytes);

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
      copyIndex(indexFileOf(folder), index);
      return work(git);
    });

  const withDraft: Snapshots["withDraft"] = async (folder, work) => {
    const indexed = await large.read(folder);
    if (indexed) return withIndex(folder, (git) => work(partialDraft(git, indexed)));
    return withIndexCopy(folder, async (git) => work(wholeDraft(git, await git.fields(LIST_ENTRIES))));
  };

  const withChanges: Snapshots["withChanges"] = async (folder, work) => {
    const scan = await large.scan(folder);
    if (scan) return withIndex(folder, (git) => work(partialDraft(git, scan), [...scan.deleted, ...scan.written]));
    const listing = ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "--deduplicate"];
    return withIndexCopy(folder, async (git) => work(wholeDraft(git, []), await git.fields(listing)));
  };

  const withSnapshot: Snapshots["withSnapshot"] = async (folder, exclude, work) => {
    const scan = await large.scan(folder);
    const partial = scan && (await withIndex(folder, (git) => partialSnapshot(git, scan, exclude)));
    if (partial) return work(partial);
    return withIndexCopy(folder, async (git) => work(await wholeSnapshot(git, gitIn(folder), folder, exclude)));
  };

  return {
    gitIn,
    withIndexCopy,
    withDraft,
    withChanges,
    forget: large.forget,
    isLarge: large.knows,
    withSnapshot,
    withIndex: (root, work) => withIndex(checkoutAt(root), work),
    tree: (folder, exclude) => withSnapshot(folder, exclude, async ({ tree }) => tree),
    async uncommittedFiles(folder) {
      const scan = await large.scan(folder);
      return scan?.uncommitted ?? (await gitIn(folder).fields(STATUS)).map((entry) => entry.slice(3));
    },
  };
}
