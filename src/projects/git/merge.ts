import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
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

/** Git finds the base through history, so each side is a commit whose only parent is the base. */
async function mergeSiblings(git: Git, sides: readonly string[]): Promise<Merged> {
  const merge = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...sides];
  const [tree, ...conflicted] = await git.fields(merge, { allow: [1, USAGE_ERROR] });
  if (!tree) {
    throw new GigaError("git_missing", say("git.tooOldToMerge"));
  }
  return { tree, conflicts: [...new Set(conflicted.map((path) => path.replace(SET_ASIDE, "")))] };
}

/** Their tree, if ours is still the base's. That is the usual case, and one git command tells it where a merge takes four. */
async function fastForward(git: Git, sides: Sides): Promise<string | undefined> {
  const names = [sides.base, sides.ours, sides.theirs].map((side) => `${side}^{tree}`);
  const { code, stdout } = await git.run(["rev-parse", ...names], { allow: [128] });
  const [base, ours, theirs] = stdout.split("\n");
  return code === 0 && ours === base ? theirs : undefined;
}

/** Merges three trees without touching any file. */
export async function mergeTrees(git: Git, { base, ours, theirs }: Sides): Promise<Merged> {
  const tree = await fastForward(git, { base, ours, theirs });
  if (tree) return { tree, conflicts: [] };
  const root = await commitTree(git, base, [], "base");
  const sides = await Promise.all([commitTree(git, ours, [root], "ours"), commitTree(git, theirs, [root], "theirs")]);
  return mergeSiblings(git, sides);
}

/** The same in half the steps, where their side is a commit with one parent, and that parent is the base. */
export async function pickCommit(git: Git, commit: string, onto: string): Promise<Merged> {
  return mergeSiblings(git, [await commitTree(git, onto, [`${commit}^`], "ours"), commit]);
}
