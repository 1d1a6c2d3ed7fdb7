import { execFile } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { gitDirOf, indexFileOf } from "../git/layout.ts";
import { updateRefs } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { stampLocalFiles } from "../workspace/local-files.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import { submodulesIn, syncSubmodules } from "../workspace/submodules.ts";
import type { Trash } from "../workspace/trash.ts";
import { privateFolderOf } from "../workspace/worktrees.ts";
import { fits, Provenance, type Recipe } from "./provenance.ts";
import { readOutcome, readRecord, writeRecord } from "./records.ts";
import { Stamps, savedHomeOf, sweep, takeStock } from "./sweeping.ts";

// A worktree that is kept for later, as a spare or the landing queue's, is sealed once it is set up. It is used again
// only as the seal describes it. The seal is written last, so a worktree that a crash cut short has none.

const SEAL_FILE = "gigaloom-seal.json";
const STAMPS_FILE = "gigaloom-seal-stamps.json";

const Seal = Provenance.extend({
  localFiles: z.array(z.string()),
  port: z.int().nullable(),
  submodules: z.string().describe("Their paths and commits when the stamps were taken"),
  hasEdits: z.boolean().describe("The set-up left something that a diff would show, and that has to stay"),
});
export type Seal = z.infer<typeof Seal>;

export interface Reused {
  seal: Seal;
  missingSubmodules: string[];
}

/** Each works on the owner's base commit. */
export interface Seals {
  /** Call it before the worktree is made. It gives the function that seals it. */
  prepare(root: string, key: string): Promise<(owner: WorkspaceOwner, hasEdits: boolean) => Promise<void>>;
  /** For a worktree that has only been moved since it was sealed. */
  renew(owner: WorkspaceOwner, seal: Seal): void;
  has(owner: WorkspaceOwner): boolean;
  /** Whether its set-up still holds, and it stands at the base already. */
  isCurrent(owner: WorkspaceOwner, recipe: Recipe): Promise<boolean>;
  /** Leaves the worktree to whoever works in it. */
  remove(owner: WorkspaceOwner): Promise<void>;
  /** Undoes what set-up did to the tracked files and the branch. */
  dropEdits(owner: WorkspaceOwner): Promise<void>;
  /** Leaves the commit's files and the set-up's, and nothing else. Gives nothing if the worktree has to be made anew. */
  reuse(owner: WorkspaceOwner, recipe: Recipe, branch: string | null): Promise<Reused | undefined>;
}

const recordOf = (owner: WorkspaceOwner, name: string): string => join(gitDirOf(folderOf(owner)), name);

function readSeal(owner: WorkspaceOwner): Seal | undefined {
  const isWorktree = existsSync(join(owner.workspace.path, ".git"));
  return isWorktree ? Seal.safeParse(readRecord(owner, SEAL_FILE)).data : undefined;
}

/** Much quicker than a sweep. A new hard link, as pnpm and uv make, is no change to a file. */
async function hasChangedSinceSeal(owner: WorkspaceOwner): Promise<boolean> {
  const { path } = owner.workspace;
  const seal = recordOf(owner, SEAL_FILE);
  const changed = ["-cnewer", seal, "(", "!", "-type", "f", "-o", "-links", "1", "-o", "-newer", seal, ")"];
  const places = [indexFileOf(folderOf(owner)), path, privateFolderOf(path)].filter(existsSync);
  const { stdout } = await promisify(execFile)("find", [...places, ...changed, "-print", "-quit"]);
  return stdout !== "";
}

export function createSeals(gitAt: GitAt, snapshots: Snapshots, trash: Trash): Seals {
  const gitIn = (owner: WorkspaceOwner) => snapshots.gitIn(folderOf(owner));

  const holds = (owner: WorkspaceOwner, seal: Seal, recipe: Recipe): Promise<boolean> =>
    fits(gitAt(owner.project), owner.project, seal, recipe, revisionsOf(owner).checkpoint);

  /** A check may have checked out another branch, which a plain reset would then move. */
  async function checkOut(owner: WorkspaceOwner, how: "--force" | "--no-overwrite-ignore"): Promise<void> {
    await gitIn(owner).run(["checkout", "--quiet", how, "--detach", revisionsOf(owner).base]);
  }

  /** Gives the submodules that stay empty. */
  async function finishMove(owner: WorkspaceOwner, branch: string | null): Promise<string[]> {
    const git = gitIn(owner);
    if (branch) {
      await updateRefs(git, [`update refs/heads/${branch} ${revisionsOf(owner).base}`]);
      await git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    }
    return syncSubmodules(gitAt(owner.project), folderOf(owner), await submodulesIn(git, owner.workspace.path));
  }

  async function submodulesOf(owner: WorkspaceOwner): Promise<string> {
    const submodules = await submodulesIn(gitIn(owner), owner.workspace.path);
    return submodules.map(({ path, object }) => `${object} ${path}`).join("\n");
  }

  /** Gives whether it could. */
  async function putRight(owner: WorkspaceOwner, seal: Seal): Promise<boolean> {
    await checkOut(owner, "--force");
    if ((await submodulesOf(owner)) !== seal.submodules) return false;
    return sweep(gitIn(owner), trash, owner.workspace.path, Stamps.parse(readRecord(owner, STAMPS_FILE)));
  }

  async function reuse(owner: WorkspaceOwner, recipe: Recipe, branch: string | null): Promise<Reused | undefined> {
    const seal = readSeal(owner);
    if (!seal) return undefined;
    const [isFit, isTouched] = await Promise.all([holds(owner, seal, recipe), hasChangedSinceSeal(owner)]);
    if (!isFit || (isTouched && seal.hasEdits)) return undefined;
    if (isTouched && !(await putRight(owner, seal))) return undefined;
    if (!isTouched && seal.commit !== revisionsOf(owner).base) await checkOut(owner, "--no-overwrite-ignore");
    return { seal, missingSubmodules: await finishMove(owner, branch) };
  }

  return {
    has: (owner) => readSeal(owner) !== undefined,
    renew: (owner, seal) => writeRecord(owner, SEAL_FILE, seal),
    // Whatever a check or a crash did to a worktree, making it anew mends it.
    reuse: (owner, recipe, branch) => reuse(owner, recipe, branch).catch(() => undefined),
    async isCurrent(owner, recipe) {
      const seal = readSeal(owner);
      return seal?.commit === revisionsOf(owner).base && holds(owner, seal, recipe);
    },
    async dropEdits(owner) {
      await checkOut(owner, "--force");
      await finishMove(owner, folderOf(owner).branch);
    },
    async prepare(root, key) {
      const localStamp = await stampLocalFiles(gitAt(root), root);
      return async (owner, hasEdits) => {
        const { path, localFiles, port } = owner.workspace;
        const made = { ...readOutcome(owner).footprint, key, commit: revisionsOf(owner).base, localStamp };
        writeRecord(owner, STAMPS_FILE, await takeStock(gitIn(owner), path));
        writeRecord(owner, SEAL_FILE, { ...made, localFiles, port, hasEdits, submodules: await submodulesOf(owner) });
      };
    },
    async remove(owner) {
      for (const name of [SEAL_FILE, STAMPS_FILE]) rmSync(recordOf(owner, name));
      await trash.take(savedHomeOf(owner.workspace.path));
    },
  };
}
