import { GigaError } from "../../core/errors.ts";
import { commitTree } from "./refs.ts";
import type { Git } from "./runner.ts";

const USAGE_ERROR = 129;

/** Where a file meets a folder, git keeps the file under its name with the side's commit appended. */
export const SET_ASIDE = /~[0-9a-f]{40,64}$/;

export interface Sides {
  base: string;
  ours: string;
  theirs: string;
}

export interface Merged {
  /** Holds conflict markers where there are conflicts. */
  tree: string;
  conflicts: string[];
}

/** Merges three trees without touching any file. */
export async function mergeTrees(git: Git, { base, ours, theirs }: Sides): Promise<Merged> {
  // Git finds the base through history, so each side gets a commit whose only parent is the base.
  const root = await commitTree(git, base, [], "base");
  const sides = await Promise.all([commitTree(git, ours, [root], "ours"), commitTree(git, theirs, [root], "theirs")]);
  const merge = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...sides];
  const [tree, ...conflicted] = await git.fields(merge, { allow: [1, USAGE_ERROR] });
  if (!tree) {
    throw new GigaError("git_missing", {
      message: "This git is too old to merge.",
      remedy: "Install git 2.38 or newer.",
    });
  }
  return { tree, conflicts: [...new Set(conflicted.map((path) => path.replace(SET_ASIDE, "")))] };
}
