import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { createKeyedLock } from "../../core/concurrency.ts";
import { listSteps, NO_MODE, type Range, type Step, withoutAttribute } from "../git/diffs.ts";
import { createDiskView, type DiskView } from "../git/disk-view.ts";
import type { Draft } from "../git/drafts.ts";
import { GITLINK_MODE, putEntries, removeEntries } from "../git/index-entries.ts";
import { commonDirOf, type WorkingFolder } from "../git/layout.ts";
import { mergeTrees } from "../git/merge.ts";
import { untouchedAmong } from "../git/object-ids.ts";
import { coveredBy, joinFields, quotePath } from "../git/paths.ts";
import type { Git, GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { removalsFirst } from "../git/trees.ts";
import { explainConflict, filesInTheWay, outsideSparseCheckout, wouldOverwrite } from "./obstacles.ts";
import { stageFiles, stagingFolderFor } from "./staging.ts";
import { syncSubmodules } from "./submodules.ts";
import { swapFiles } from "./swap.ts";

export interface MergeRequest extends Range {
  /** From the content of files, as git stores it, to the exact bytes that they had. See `exactBytes`. */
  verbatim?: Range | undefined;
  /** The folder has just been checked out at `from`, so its files need not be read. */
  isFresh?: boolean;
  /** Wants `resultingTree`. That takes a look at all files, which then runs while the merge is planned. */
  namesResult?: boolean;
}

/** A merge that is known to succeed, and has touched no file yet. */
export interface PlannedMerge {
  /** The folder's tracked files on either side, read from disk only where the merge touches them. */
  range: Range;
  steps: Step[];
  id: string;
  /** Give it to `finishSwap` or `rollBackSwap` afterwards. */
  staging: string;
  write(): Promise<void>;
  /** The objects that hold files exactly as they are now, where git's conversion of line ends would lose that. */
  exactBytes(): Promise<Step[]>;
  /** Names the tree that the whole folder will hold, without storing it. Empty when that is not known. */
  resultingTree: Promise<string>;
}

/** Every change to the files of a checkout or a worktree is a three-way merge of a range into them. */
export interface FileMerges {
  /** Refuses a conflict, and else calls `perform`, while no other merge is made in the folder. */
  merge<T>(folder: WorkingFolder, request: MergeRequest, perform: (planned: PlannedMerge) => Promise<T>): Promise<T>;
  /** The paths that a merge of the range would change cleanly, and those that would conflict. */
  compare(folder: WorkingFolder, range: Range): Promise<{ lacking: string[]; conflicts: string[] }>;
}

interface Attempt extends Draft {
  folder: WorkingFolder;
  disk: DiskView;
}

const isSubmodule = ({ mode, previousMode }: Step): boolean => mode === GITLINK_MODE || previousMode === GITLINK_MODE;

/** Makes the index hold these paths as they are on disk. */
async function readFromDisk(attempt: Attempt, paths: readonly string[]): Promise<void> {
  const { git, folder, disk, unusual, include, entriesAt } = attempt;
  await include(paths);
  const wanted = new Set(paths);
  const marked = unusual.filter(({ path }) => wanted.has(path));
  const notOnDisk = marked.filter(({ path, mode, skipped }) => mode === GITLINK_MODE || (skipped && !disk.entry(path)));
  for (const { path } of notOnDisk) wanted.delete(path);
  const isFile = (path: string): boolean => Boolean(disk.entry(path)?.isFile() || disk.entry(path)?.isSymbolicLink());
  const files = [...wanted].filter(isFile);
  const gone = [...wanted].filter((path) => !isFile(path));
  const untouched = await untouchedAmong(folder.path, await entriesAt(files));
  const known = new Set(untouched.map(({ path }) => path));
  const changed = files.filter((path) => !known.has(path));

  await putEntries(git, [...marked.filter(({ path, unmerged }) => unmerged || wanted.has(path)), ...untouched]);
  await removeEntries(git, gone);
  if (changed.length > 0) {
    await git.run(["update-index", "--add", "--replace", "-z", "--stdin"], { input: joinFields(changed) });
  }
}

/** Reads only the files that the merge touches. It can turn out to touch more, as when the user renamed one. */
async function mergeWithDisk(attempt: Attempt, range: Range) {
  const { git, unusual } = attempt;
  const read = new Set<string>();
  const unmerged = unusual.filter((entry) => entry.unmerged);
  let unread = [...(await listSteps(git, range)), ...unmerged].map(({ path }) => path);
  for (;;) {
    await readFromDisk(attempt, unread);
    for (const path of unread) read.add(path);
    const ours = await attempt.tree();
    const { tree, conflicts } = await mergeTrees(git, { base: range.from, ours, theirs: range.to });
    const steps = await listSteps(git, { from: ours, to: tree });
    unread = [...conflicts, ...steps.map(({ path }) => path)].filter((path) => !read.has(path));
    if (unread.length === 0) return { ours, tree, steps, conflicts };
  }
}

async function takeAsItIs({ git, include }: Attempt, range: Range) {
  const steps = await listSteps(git, range);
  await include(steps.map(({ path }) => path));
  return { ours: range.from, tree: range.to, steps, conflicts: [] };
}

async function exactBytes({ git, disk }: Attempt, steps: readonly Step[]): Promise<Step[]> {
  const files = steps.map(({ path }) => path).filter((path) => disk.entry(path)?.isFile());
  // A filter gives its file back by itself, and may be there to keep those very bytes out of the repository.
  const unfiltered = await withoutAttribute(git, "filter", files);
  if (unfiltered.length === 0) return [];
  const input = unfiltered.map((path) => `${quotePath(path)}\n`).join("");
  const objects = (await git.read(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input })).split("\n");
  const exact = new Map(unfiltered.map((path, index) => [path, objects[index]]));
  return steps.flatMap((step) => {
    const object = exact.get(step.path) ?? step.previous;
    return object === step.previous ? [] : { ...step, mode: step.previousMode, object };
  });
}

async function verbatimFiles(git: Git, range: Range | undefined, steps: readonly Step[]): Promise<Map<string, string>> {
  const wanted = new Map(steps.map(({ path, object }) => [path, object]));
  const known = range ? await listSteps(git, range) : [];
  const restored = known.filter(({ path, previous }) => wanted.get(path) === previous);
  return new Map(restored.map(({ path, object }) => [path, object]));
}

/** The user's other files are hashed and not stored, and the trees go to a folder that is thrown away. */
function resultingTree(
  snapshots: Snapshots,
  scratch: string,
  folder: WorkingFolder,
  merging: Promise<{ steps: Step[] }>,
): Promise<string> {
  return snapshots.withChanges(folder, async ({ git, include, tree }, changed) => {
    const { steps } = await merging;
    const objects = join(scratch, randomUUID());
    mkdirSync(objects);
    try {
      const others = changed.filter((path) => !path.endsWith("/"));
      await include([...others, ...steps.map(({ path }) => path)]);
      const update = ["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"];
      const { code } = await git.run(update, { input: joinFields(others), allow: [128] });
      // A file that cannot be read is no reason to refuse the merge. The tree is then unknown.
      if (code !== 0) return "";
      await putEntries(git, removalsFirst(steps));
      const shared = quotePath(join(commonDirOf(folder.root), "objects"));
      return await tree(git.with({ GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: shared }));
    } finally {
      await rm(objects, { recursive: true, force: true });
    }
  });
}

export function createFileMerges(gitAt: GitAt, snapshots: Snapshots, scratch: string): FileMerges {
  const withFolder = createKeyedLock();

  function attempt<T>(folder: WorkingFolder, work: (attempt: Attempt) => Promise<T>): Promise<T> {
    return withFolder(folder.path, () =>
      snapshots.withDraft(folder, (draft) => work({ ...draft, folder, disk: createDiskView(folder.path) })),
    );
  }

  /** Our next snapshot starts from a worktree's real index, which would hide ignored files and those outside its cone. */
  async function showToGit({ folder, unusual }: Attempt, steps: readonly Step[]): Promise<void> {
    const git = snapshots.gitIn(folder);
    const added = steps.filter(({ previousMode }) => previousMode === NO_MODE).map(({ path }) => path);
    const input = joinFields(added);
    const ignored =
      added.length > 0 ? await git.fields(["check-ignore", "-z", "--stdin"], { input, allow: [1, 128] }) : [];
    const hidden = new Set([...ignored, ...unusual.map(({ path }) => path)]);
    await putEntries(git, removalsFirst(steps.filter((step) => hidden.has(step.path) || isSubmodule(step))));
  }

  async function plan(current: Attempt, request: MergeRequest): Promise<PlannedMerge> {
    const { folder, git, disk, unusual } = current;
    const merging = (request.isFresh ? takeAsItIs : mergeWithDisk)(current, request);
    const result = request.namesResult ? resultingTree(snapshots, scratch, folder, merging) : Promise.resolve("");
    // Nobody waits for it when the merge is refused.
    result.catch(() => {});
    const { ours, tree, steps, conflicts } = await merging;
    if (conflicts.length > 0) throw await explainConflict(snapshots.gitIn(folder), folder.path, { ours, conflicts });
    const files = steps.filter((step) => !isSubmodule(step));
    const obstacles = filesInTheWay(disk, files);
    if (obstacles.length > 0) throw wouldOverwrite(folder.path, obstacles);
    const isCheckout = folder.path === folder.root;
    const skipped = new Set(unusual.filter((entry) => entry.skipped).map(({ path }) => path));
    const outside = files.map(({ path }) => path).filter((path) => skipped.has(path) && !disk.entry(path));
    if (isCheckout && outside.length > 0) throw outsideSparseCheckout(folder.path, outside);

    const id = randomUUID();
    const staging = stagingFolderFor(folder, id);
    async function write(): Promise<void> {
      const arriving = files.filter(({ mode }) => mode !== NO_MODE);
      const leaving = files.filter(({ path, mode }) => mode === NO_MODE && disk.entry(path)).map(({ path }) => path);
      await putEntries(git, removalsFirst(steps));
      const verbatim = await verbatimFiles(git, request.verbatim, arriving);
      await stageFiles({ git, staging, arriving, verbatim, seen: disk });
      await swapFiles({
        folder: folder.path,
        staging,
        leaving,
        arriving: arriving.map(({ path }) => path),
        seen: disk,
      });
      if (isCheckout) return;
      await showToGit(current, steps);
      await syncSubmodules(
        gitAt(folder.root),
        folder,
        steps.filter(({ mode }) => mode === GITLINK_MODE),
      );
    }
    return {
      range: { from: ours, to: tree },
      steps,
      id,
      staging,
      write,
      exactBytes: () => exactBytes(current, files),
      resultingTree: result,
    };
  }

  return {
    merge: (folder, request, perform) => attempt(folder, async (current) => perform(await plan(current, request))),
    compare: (folder, range) =>
      attempt(folder, async (current) => {
        const { steps, conflicts } = await mergeWithDisk(current, range);
        const isConflicted = coveredBy(conflicts);
        return { lacking: steps.map(({ path }) => path).filter((path) => !isConflicted(path)), conflicts };
      }),
  };
}
