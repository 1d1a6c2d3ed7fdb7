import { execFile } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { createKeyedLock } from "../../core/concurrency.ts";
import { constantError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { findWorktreeGitDir, gitDirOf, type WorkingFolder } from "../git/layout.ts";
import { lookUp, updateRefs } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { usableBranchName } from "../workspace/branch-names.ts";
import type { FileMerges } from "../workspace/file-merges.ts";
import { type CreatedWorkspace, replaceFiles } from "../workspace/lifecycle.ts";
import { stampLocalFiles } from "../workspace/local-files.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import { submodulesIn, syncSubmodules } from "../workspace/submodules.ts";
import { fits, Provenance, type Recipe } from "./provenance.ts";
import { readOutcome } from "./records.ts";

// A spare worktree counts only while it has a seal. That is written last, and removed before anything in the worktree
// is changed, so one that a crash cut short has none. It lies in git's folder, which no sandboxed command can write.
const SEAL_FILE = "gigaloom-spare.json";

const SETUP_COMMITTED = constantError("setup_failed", () => say("git.setupMovedSpare"));

const Seal = Provenance.extend({
  localFiles: z.array(z.string()),
  port: z.int().nullable(),
  isClean: z.boolean().describe("The set-up left nothing that a diff would show"),
});
type Seal = z.infer<typeof Seal>;

/** Worktrees that were set up ahead of need. A spare has no branch until a session takes it. */
export interface SpareWorktrees {
  /** Makes the owner's worktree a spare once `setUp` has made it. `setUp` gives the owner as it then is. */
  make(root: string, key: string, setUp: () => Promise<WorkspaceOwner>): Promise<void>;
  isSealed(owner: WorkspaceOwner): boolean;
  /** Moves the spare to the owner's base. False when it has to be made anew. */
  advance(owner: WorkspaceOwner, recipe: Recipe): Promise<boolean>;
  /** Makes the spare at the owner's path that owner's worktree. Gives nothing when there is none, or it is unfit. */
  adopt(owner: WorkspaceOwner, recipe: Recipe): Promise<CreatedWorkspace | undefined>;
}

interface Tools {
  gitAt: GitAt;
  snapshots: Snapshots;
  merges: FileMerges;
}

const sealFileOf = (folder: WorkingFolder): string => join(gitDirOf(folder), SEAL_FILE);

function readSeal(folder: WorkingFolder): Seal | undefined {
  if (!existsSync(join(folder.path, ".git")) || !findWorktreeGitDir(folder)) return undefined;
  return Seal.safeParse(parseJson(readTextIfPresent(sealFileOf(folder)) ?? "")).data;
}

/** Looks at every file, the set-up's too. A new hard link, as pnpm and uv make, is no change to a file. */
async function isUntouched(folder: WorkingFolder): Promise<boolean> {
  const seal = sealFileOf(folder);
  const changed = ["-cnewer", seal, "(", "-links", "1", "-o", "-newer", seal, ")"];
  const places = [folder.path, join(gitDirOf(folder), "index")];
  const { stdout } = await promisify(execFile)("find", [...places, ...changed, "-print", "-quit"]);
  return stdout === "";
}

export function createSpareWorktrees({ gitAt, snapshots, merges }: Tools): SpareWorktrees {
  const oneAtATime = createKeyedLock();

  const suits = (owner: WorkspaceOwner, seal: Seal, recipe: Recipe): Promise<boolean> =>
    fits(gitAt(owner.project), owner.project, seal, recipe, revisionsOf(owner).checkpoint);

  /** Breaks the seal, and gives the submodules that stay empty. What set-up changed in tracked files is kept. */
  async function moveToBase(owner: WorkspaceOwner, seal: Seal): Promise<string[]> {
    const folder = folderOf(owner);
    const { base } = revisionsOf(owner);
    const git = snapshots.gitIn(folder);
    rmSync(sealFileOf(folder));
    if (seal.commit !== base) await git.run(["checkout", "--quiet", "--no-overwrite-ignore", "--detach", base]);
    return syncSubmodules(gitAt(owner.project), folder, await submodulesIn(git, folder.path));
  }

  async function writeSeal(folder: WorkingFolder, seal: Omit<Seal, "isClean">): Promise<void> {
    const tree = await snapshots.tree(folder, seal.localFiles);
    const isClean = tree === (await lookUp(gitAt(folder.root), `${seal.commit}^{tree}`));
    writeFileSync(sealFileOf(folder), JSON.stringify({ ...seal, isClean }));
  }

  async function advance(owner: WorkspaceOwner, recipe: Recipe): Promise<boolean> {
    const folder = folderOf(owner);
    const commit = revisionsOf(owner).base;
    const seal = readSeal(folder);
    if (!seal || !(await suits(owner, seal, recipe))) return false;
    if (seal.commit === commit) return true;
    if (!(await isUntouched(folder))) return false;
    await moveToBase(owner, seal);
    await writeSeal(folder, { ...seal, commit });
    return true;
  }

  async function adopt(owner: WorkspaceOwner, recipe: Recipe): Promise<CreatedWorkspace | undefined> {
    const folder = folderOf(owner);
    const { base, checkpoint } = revisionsOf(owner);
    const seal = readSeal(folder);
    if (!seal) return undefined;
    const verdicts = await Promise.all([suits(owner, seal, recipe), isUntouched(folder)]);
    if (verdicts.includes(false)) return undefined;
    const git = snapshots.gitIn(folder);
    const [missingSubmodules, branch] = await Promise.all([
      moveToBase(owner, seal),
      usableBranchName(git, folder.branch),
    ]);
    await updateRefs(git, [`update refs/heads/${branch} ${base}`]);
    await git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    if (checkpoint !== base) await replaceFiles(merges, owner, { from: base, to: checkpoint });
    const addedFiles = !seal.isClean || seal.commit !== checkpoint;
    return { made: { branch, localFiles: seal.localFiles, port: seal.port }, addedFiles, missingSubmodules };
  }

  // Whatever went wrong with a spare, making the worktree anew mends it.
  return {
    advance: (owner, recipe) => oneAtATime(owner.id, () => advance(owner, recipe)).catch(() => false),
    adopt: (owner, recipe) => oneAtATime(owner.id, () => adopt(owner, recipe)).catch(() => undefined),
    isSealed: (owner) => existsSync(owner.project) && readSeal(folderOf(owner)) !== undefined,
    async make(root, key, setUp) {
      const localStamp = await stampLocalFiles(gitAt(root), root);
      const owner = await setUp();
      const folder = folderOf(owner);
      const git = snapshots.gitIn(folder);
      const commit = revisionsOf(owner).base;
      if ((await lookUp(git, "HEAD")) !== commit) throw SETUP_COMMITTED;
      await git.run(["update-ref", "--no-deref", "HEAD", commit]);
      await updateRefs(git, [`delete refs/heads/${folder.branch}`]);
      const { localFiles, port } = owner.workspace;
      await writeSeal(folder, { ...readOutcome(owner).footprint, key, commit, localStamp, localFiles, port });
    },
  };
}
