import type { Revisions } from "../../contracts/workspace.ts";
import { operationIn } from "../git/layout.ts";
import { isAncestor, lookUp, sessionRef } from "../git/refs.ts";
import type { Git } from "../git/runner.ts";
import type { Trees } from "../git/trees.ts";
import { folderOf, revisionsOf, type WorkspaceOwner } from "./owner.ts";

/** A session's commits, and what was reviewed of it, each as it would be on another base. */
export interface Rebased {
  revisions: Revisions;
  reviewed: string | null;
}

/** The branch that a name stands for. For a commit, that is a branch that holds it, the checked-out one first. */
export async function branchNamedBy(git: Git, name: string): Promise<string> {
  const query = ["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name];
  const branch = /^refs\/(?:heads|remotes)\/(.+)/.exec(await git.read(query, { allow: [1, 128] }))?.[1];
  if (branch) return branch;
  const listing = ["for-each-ref", "--sort=-HEAD", "--format=%(refname:lstrip=2)", "refs/heads"];
  for (const relation of ["--points-at", "--contains"]) {
    const names = (await git.read([...listing, `${relation}=${name}`], { allow: [128, 129] })).split("\n");
    const found = names.find((candidate) => candidate && !/^giga[/-]/.test(candidate));
    if (found) return found;
  }
  return name;
}

/** The newer commit of the base branch that the worktree was rebased onto or merged with, if there is one. */
export async function newerBase(git: Git, inWorktree: Git, owner: WorkspaceOwner, ownCommit: string | null) {
  const { base } = revisionsOf(owner);
  const { baseBranch } = owner.workspace;
  const head = await lookUp(inWorktree, "HEAD");
  // A rebase can still be aborted. And a commit of ours that the base branch has taken in stays the session's change.
  if (!baseBranch || !head || head === base || head === ownCommit) return undefined;
  if (operationIn(folderOf(owner)) === "rebase") return undefined;
  const tips = await Promise.all([baseBranch, `${baseBranch}@{upstream}`].map((name) => lookUp(git, name)));
  const known = tips.filter(Boolean);
  if (known.length === 0) return undefined;
  const shared = await git.read(["merge-base", head, ...known], { allow: [1] });
  return shared && shared !== base && (await isAncestor(git, base, shared)) ? shared : undefined;
}

/** A point of a session's history that stood on `from`, on top of `to`. A file that conflicts is taken from `to`. */
async function carryOver(trees: Trees, owner: WorkspaceOwner, commit: string, from: string, to: string) {
  if (commit === from) return to;
  const { tree } = await trees.mergePreferring("theirs", { base: from, ours: commit, theirs: to });
  return trees.save(sessionRef(owner.id, `carried/${to}/${commit}`), tree, [commit, to]);
}

export async function rebaseOnto(trees: Trees, owner: WorkspaceOwner, base: string): Promise<Rebased> {
  const old = revisionsOf(owner);
  const { reviewed } = owner.workspace;
  // Points that were the same commit must stay so, since that is how "nothing was applied" is known.
  const carried = new Map<string, string>();
  async function carry(commit: string): Promise<string> {
    const moved = carried.get(commit) ?? (await carryOver(trees, owner, commit, old.base, base));
    carried.set(commit, moved);
    return moved;
  }
  const start = await carry(old.start);
  const mergeBase = await carry(old.mergeBase);
  const checkpoint = await carry(old.checkpoint);
  return { revisions: { base, start, mergeBase, checkpoint }, reviewed: reviewed && (await carry(reviewed)) };
}
