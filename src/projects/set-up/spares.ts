import { createKeyedLock } from "../../core/concurrency.ts";
import { constantError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { lookUp, updateRefs } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { usableBranchName } from "../workspace/branch-names.ts";
import type { FileMerges } from "../workspace/file-merges.ts";
import { type CreatedWorkspace, replaceFiles } from "../workspace/lifecycle.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import type { Recipe } from "./provenance.ts";
import type { Seals } from "./seals.ts";

const SETUP_COMMITTED = constantError("setup_failed", () => say("git.setupMovedSpare"));

/** Sealed worktrees that wait for a session. A spare has no branch until one takes it. */
export interface SpareWorktrees {
  /** Makes the owner's worktree a spare once `setUp` has made it. `setUp` gives the owner as it then is. */
  make(root: string, key: string, setUp: () => Promise<WorkspaceOwner>): Promise<void>;
  /** Moves the spare to the owner's base. False when it has to be made anew. */
  advance(owner: WorkspaceOwner, recipe: Recipe): Promise<boolean>;
  /** Makes the spare at the owner's path that owner's worktree. Gives nothing when there is none, or it is unfit. */
  adopt(owner: WorkspaceOwner, recipe: Recipe): Promise<CreatedWorkspace | undefined>;
}

interface Tools {
  gitAt: GitAt;
  snapshots: Snapshots;
  merges: FileMerges;
  seals: Seals;
}

export function createSpareWorktrees({ gitAt, snapshots, merges, seals }: Tools): SpareWorktrees {
  const oneAtATime = createKeyedLock();

  async function hasEdits(owner: WorkspaceOwner, localFiles: string[]): Promise<boolean> {
    const tree = await snapshots.tree(folderOf(owner), localFiles);
    return tree !== (await lookUp(gitAt(owner.project), `${revisionsOf(owner).base}^{tree}`));
  }

  async function advance(owner: WorkspaceOwner, recipe: Recipe): Promise<boolean> {
    if (await seals.isCurrent(owner, recipe)) return true;
    const { seal } = (await seals.reuse(owner, recipe, null)) ?? {};
    if (!seal) return false;
    const commit = revisionsOf(owner).base;
    seals.renew(owner, { ...seal, commit, hasEdits: await hasEdits(owner, seal.localFiles) });
    return true;
  }

  async function adopt(owner: WorkspaceOwner, recipe: Recipe): Promise<CreatedWorkspace | undefined> {
    if (!seals.has(owner)) return undefined;
    const { base, checkpoint } = revisionsOf(owner);
    const branch = await usableBranchName(gitAt(owner.project), folderOf(owner).branch);
    const reused = await seals.reuse(owner, recipe, branch);
    if (!reused) return undefined;
    const { seal, missingSubmodules } = reused;
    await seals.remove(owner);
    if (checkpoint !== base) await replaceFiles(merges, owner, { from: base, to: checkpoint });
    const addedFiles = seal.hasEdits || seal.commit !== checkpoint;
    return { made: { branch, localFiles: seal.localFiles, port: seal.port }, addedFiles, missingSubmodules };
  }

  // Whatever went wrong with a spare, making the worktree anew mends it.
  return {
    advance: (owner, recipe) => oneAtATime(owner.id, () => advance(owner, recipe)).catch(() => false),
    adopt: (owner, recipe) => oneAtATime(owner.id, () => adopt(owner, recipe)).catch(() => undefined),
    async make(root, key, setUp) {
      const seal = await seals.prepare(root, key);
      const owner = await setUp();
      const folder = folderOf(owner);
      const git = snapshots.gitIn(folder);
      const commit = revisionsOf(owner).base;
      if ((await lookUp(git, "HEAD")) !== commit) throw SETUP_COMMITTED;
      await git.run(["update-ref", "--no-deref", "HEAD", commit]);
      await updateRefs(git, [`delete refs/heads/${folder.branch}`]);
      await seal(owner, await hasEdits(owner, owner.workspace.localFiles));
    },
  };
}
