import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "../../core/files.ts";
import type { Range } from "../git/diffs.ts";
import { gitDirOf } from "../git/layout.ts";
import type { Git, GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import { readBaseline, saveBaselineAfterSetup } from "./left-out.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "./owner.ts";
import type { Trash } from "./trash.ts";

/** Empty while the first set-up runs, and then the tree that the latest one left. */
const markOf = (owner: WorkspaceOwner): string => join(gitDirOf(folderOf(owner)), "gigaloom-set-up");

/** What is known of the set-up command's work in a worktree. */
export interface SetUps {
  begin(owner: WorkspaceOwner): void;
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
