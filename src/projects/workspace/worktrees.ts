import { mkdirSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createKeyedLock } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { GITLINK_MODE } from "../git/index-entries.ts";
import { commonDirOf, findWorktreeGitDir, type WorkingFolder } from "../git/layout.ts";
import { lookUp, updateRefs } from "../git/refs.ts";
import { type Git, type GitAt, isLocked } from "../git/runner.ts";
import type { Snapshot, Snapshots } from "../git/snapshots.ts";
import { usableBranchName } from "./branch-names.ts";
import { prepareFilters } from "./filters.ts";
import { forgetSubmodules, submodulesIn, syncSubmodules, workInSubmodule } from "./submodules.ts";
import type { Trash } from "./trash.ts";

export interface Worktree extends WorkingFolder {
  branch: string;
}

export interface MadeWorktree {
  branch: string;
  /** The commit that is checked out. */
  tip: string;
  /** Submodules that stay empty, because their commit is not on this machine. */
  missingSubmodules: string[];
}

export interface Worktrees {
  /** Makes the worktree anew. Its branch starts at `start`, unless it is still there from before. */
  create(worktree: Worktree, start: string): Promise<MadeWorktree>;
  /** Removes whatever is left of it, saved or not. Safe to repeat after a crash. */
  remove(worktree: Worktree): Promise<void>;
  /** Leaves a branch that the user has checked out elsewhere. `since` is when a crashed attempt began. */
  removeBranch(worktree: Worktree, since: number): Promise<void>;
}

/** What a worktree's processes keep outside it, such as their private home. It lives as long as the worktree. */
export const privateFolderOf = (worktree: string): string => `${worktree}.private`;

/** Refuses to go on where removing the worktree would lose work that no ref of the project can hold. */
export async function requireSavable(git: Git, folder: WorkingFolder, snapshot: Snapshot, base: string): Promise<void> {
  const submodules = snapshot.unusual.filter(({ mode }) => mode === GITLINK_MODE);
  const inSubmodules = await Promise.all(submodules.map(({ path }) => workInSubmodule(git, folder, path, base)));
  const unsaved = [...(await snapshot.nestedRepositories()), ...inSubmodules.flat()];
  if (unsaved.length === 0) return;
  throw new GigaError("conflict", say("git.nestedWorkUnsaved", { unsaved: listOf(unsaved), path: folder.path }));
}

/** Deleting any ref locks `packed-refs`, and a git that is killed then would block the user's git for good. */
function releasePackedRefs(root: string, since: number): boolean {
  const lock = join(commonDirOf(root), "packed-refs.lock");
  const takenAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (takenAt === undefined || takenAt < since - 1000) return false;
  for (const leftover of [join(dirname(lock), "packed-refs.new"), lock]) rmSync(leftover, { force: true });
  return true;
}

export function createWorktrees(gitAt: GitAt, snapshots: Snapshots, trash: Trash): Worktrees {
  // Git's list of worktrees is not safe under concurrent change. Checking out files is, so that stays outside.
  const withRegistry = createKeyedLock();

  async function remove(worktree: Worktree): Promise<void> {
    const { root, path } = worktree;
    await trash.take(privateFolderOf(path));
    await trash.take(path);
    await snapshots.forget(worktree);
    await withRegistry(root, async () => {
      await forgetSubmodules(gitAt(root), worktree);
      const gitDir = findWorktreeGitDir(worktree);
      if (gitDir) await rm(gitDir, { recursive: true, force: true });
    });
  }

  async function register(worktree: Worktree, start: string): Promise<Pick<MadeWorktree, "branch" | "tip">> {
    const { root, path, branch } = worktree;
    const git = gitAt(root);
    // Without --force, git reads every other worktree once more, to see whether it has the branch.
    const add = (args: string[], allow: number[] = []) =>
      withRegistry(root, () => git.run(["worktree", "add", "--quiet", "--no-checkout", "--force", ...args], { allow }));
    mkdirSync(dirname(path), { recursive: true });
    if ((await add(["--no-track", "-b", branch, path, start], [128, 255])).code === 0) return { branch, tip: start };

    // Either an earlier attempt left the branch, or its name cannot be used.
    await remove(worktree);
    const name = await usableBranchName(git, branch);
    const tip = (await lookUp(git, `refs/heads/${name}`)) || start;
    await updateRefs(git, [`update refs/heads/${name} ${tip}`]);
    await add([path, name]);
    return { branch: name, tip };
  }

  return {
    remove,
    async create(worktree, start) {
      await trash.take(privateFolderOf(worktree.path));
      const { branch, tip } = await register(worktree, start);
      await prepareFilters(gitAt(worktree.root), worktree);
      const git = snapshots.gitIn(worktree);
      await git.run(["read-tree", "--reset", "-u", tip]);
      const submodules = await submodulesIn(git, worktree.path);
      const missingSubmodules = await withRegistry(worktree.root, () =>
        syncSubmodules(gitAt(worktree.root), worktree, submodules),
      );
      return { branch, tip, missingSubmodules };
    },
    removeBranch: ({ root, branch }, since) =>
      withRegistry(root, async () => {
        const git = gitAt(root);
        const ref = `refs/heads/${branch}`;
        if (await git.read(["for-each-ref", "--format=%(worktreepath)", ref])) return;
        await updateRefs(git, [`delete ${ref}`]).catch(async (error) => {
          if (!isLocked(error) || !releasePackedRefs(root, since)) throw error;
          await updateRefs(git, [`delete ${ref}`]);
        });
      }),
  };
}
