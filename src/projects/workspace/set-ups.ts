import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { parseJson } from "../../core/json-codec.ts";
import type { Range } from "../git/diffs.ts";
import { findWorktreeGitDir, gitDirOf } from "../git/layout.ts";
import type { Git, GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import {
  type CheckProducts,
  noteCheckProducts,
  readBaseline,
  readCheckProducts,
  saveBaselineAfterSetup,
} from "./left-out.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "./owner.ts";
import type { Trash } from "./trash.ts";

/** Empty while the first set-up runs, and then the tree that the latest one left. */
const markOf = (owner: WorkspaceOwner): string => join(gitDirOf(folderOf(owner)), "gigaloom-set-up");

/** It lies in git's folder, which no sandboxed command can write. */
const TERMS_FILE = "gigaloom-set-up-terms.json";

/** How set-up was run, which is how teardown will be. */
const SetUpTerms = z.object({
  sessionId: z.string().describe("Whose log has its output. For a trial's worktree, that is not the owner"),
  isSandboxed: z.boolean(),
  port: z.int().nullable(),
});
export type SetUpTerms = z.infer<typeof SetUpTerms>;

function termsOf(owner: WorkspaceOwner): SetUpTerms | undefined {
  const gitDir = existsSync(owner.workspace.path) && existsSync(owner.project) && findWorktreeGitDir(folderOf(owner));
  return gitDir ? SetUpTerms.safeParse(parseJson(readTextIfPresent(join(gitDir, TERMS_FILE)) ?? "")).data : undefined;
}

/** What is known of the set-up command's work in a worktree. */
export interface SetUps {
  begin(owner: WorkspaceOwner): void;
  /** Call it before the command starts, since one that fails or is cut short may have started something too. */
  noteTerms(owner: WorkspaceOwner, terms: SetUpTerms): void;
  /** Nothing for a worktree that is gone, or was never set up. */
  termsOf(owner: WorkspaceOwner): SetUpTerms | undefined;
  /** Notes what the checks have written, so that it is not named as left out. Gives what was not known yet. */
  noteCheckProducts(owner: WorkspaceOwner, products: CheckProducts): CheckProducts;
  checkProducts(owner: WorkspaceOwner): CheckProducts;
  /** Whether the first set-up failed or was cut short. */
  isHalfDone(owner: WorkspaceOwner): boolean;
  /** Notes what the first set-up has made, so that it is not named as left out. */
  noteProducts(owner: WorkspaceOwner): Promise<void>;
  finish(owner: WorkspaceOwner, tree: string): void;
  /** Whether one of the set-up's inputs differs in this tree. */
  isStale(owner: WorkspaceOwner, tree: string, inputs: readonly string[]): Promise<boolean>;
  /** Removes the ignored folders that the first set-up made. False when there are none. */
  removeProducts(owner: WorkspaceOwner): Promise<boolean>;
}

/** Whether a file that matches one of the globs differs. A glob without a slash matches in any folder. */
export async function inputsDiffer(git: Git, { from, to }: Range, inputs: readonly string[]): Promise<boolean> {
  if (inputs.length === 0 || from === to) return false;
  const globs = inputs.map((glob) => `:(glob)${glob.includes("/") ? glob : `**/${glob}`}`);
  const compare = ["diff-tree", "-r", "--quiet", from, to, "--", ...globs];
  return (await git.run(compare, { allow: [1, 128] })).code !== 0;
}

export function createSetUps(gitAt: GitAt, snapshots: Snapshots, trash: Trash): SetUps {
  return {
    begin: (owner) => writeFileSync(markOf(owner), ""),
    termsOf,
    noteTerms: (owner, terms) => writeAtomically(join(gitDirOf(folderOf(owner)), TERMS_FILE), JSON.stringify(terms)),
    noteCheckProducts: (owner, products) => noteCheckProducts(folderOf(owner), products),
    checkProducts: (owner) => readCheckProducts(folderOf(owner)),
    isHalfDone: (owner) => readTextIfPresent(markOf(owner)) === "",
    noteProducts: (owner) => saveBaselineAfterSetup(snapshots.gitIn(folderOf(owner)), folderOf(owner)),
    finish: (owner, tree) => writeFileSync(markOf(owner), tree),
    isStale(owner, tree, inputs) {
      const from = readTextIfPresent(markOf(owner)) || revisionsOf(owner).start;
      return inputsDiffer(gitAt(owner.project), { from, to: tree }, inputs);
    },
    async removeProducts(owner) {
      const folder = folderOf(owner);
      const flags = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
      const ignored = await snapshots.gitIn(folder).fields(["ls-files", ...flags]);
      const made = readBaseline(folder).filter((path) => path.endsWith("/") && ignored.includes(path));
      const products = made.filter((path) => !owner.workspace.localFiles.some((file) => file.startsWith(path)));
      for (const path of products) await trash.take(join(folder.path, path.slice(0, -1)));
      return products.length > 0;
    },
  };
}
