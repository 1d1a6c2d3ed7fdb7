import { dirname, join, relative, sep } from "node:path";
import { entriesOf } from "../../../core/files.ts";
import { isInside } from "../../../core/paths.ts";
import type { Grant, Link } from "../models.ts";
import type { ReadGit } from "../worktree-guards.ts";
import type { View } from "./view.ts";

// Inside, the checkout's path leads to the worktree. So an editable install, a linked package or any other
// road back to the checkout ends at the session's code. Of the checkout itself, only untracked files can be shown.

async function listFiles(git: ReadGit, checkout: string, path: string, ...flags: string[]): Promise<string[]> {
  const listing = await git(["-C", checkout, "--literal-pathspecs", "ls-files", "-z", ...flags, "--", path]);
  return listing.split("\0").slice(0, -1);
}

const holdsSource = async (git: ReadGit, checkout: string, path: string): Promise<boolean> =>
  isInside(checkout, path) && (await listFiles(git, checkout, path)).length > 0;

/** For what the user has named: each grant in the checkout, cut down to what git does not track there. */
export async function untrackedPart({ grants, links }: View, checkout: string, git: ReadGit): Promise<View> {
  const parts = grants.map(async (grant): Promise<Grant[]> => {
    if (!(await holdsSource(git, checkout, grant.path))) return [grant];
    const untracked = await listFiles(git, checkout, grant.path, "--others", "--directory");
    return untracked.map((path) => ({ ...grant, path: join(checkout, path).replace(/\/$/, "") }));
  });
  return { grants: (await Promise.all(parts)).flat(), links };
}

/** For what was only found: a virtualenv in the checkout stays, but no folder of the project's source, or above it. */
export async function withoutSource({ grants, links }: View, checkout: string, git: ReadGit): Promise<View> {
  const isSource = await Promise.all(
    grants.map(({ path }) => isInside(path, checkout) || holdsSource(git, checkout, path)),
  );
  return { grants: grants.filter((_, index) => !isSource[index]), links };
}

/** Links from the checkout's entries to the worktree's, around the paths that are `taken` by something else. */
export function linksToWorktree(checkout: string, worktree: string, taken: readonly string[]): Link[] {
  const below = taken.filter((path) => path !== checkout && isInside(checkout, path));
  return entriesOf(worktree).flatMap((entry) => {
    const path = join(checkout, entry.name);
    const target = join(worktree, entry.name);
    if (!below.some((one) => isInside(path, one))) return { path, target };
    return below.includes(path) || !entry.isDirectory() ? [] : linksToWorktree(path, target, below);
  });
}

/** A project reaches its neighbours as `../NAME`. So those that are shown also lie beside the worktree. */
export function linksToNeighbours(checkout: string, worktree: string, shown: readonly string[]): Link[] {
  const around = dirname(checkout);
  const neighbours = shown.filter((path) => path !== around && isInside(around, path) && !isInside(checkout, path));
  const names = new Set(neighbours.map((path) => relative(around, path).split(sep)[0] ?? ""));
  return [...names].map((name) => ({ path: join(dirname(worktree), name), target: join(around, name) }));
}
