import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, gitDirOf, type WorkingFolder } from "../git/layout.ts";

/** Git's own entries, which it shares between worktrees or keeps apart by itself, and ours. */
const NOT_A_FILTERS =
  /^([A-Z_]+|.*\.(lock|new|pid|log)|objects|refs|reftable|logs|hooks|info|branches|remotes|modules|worktrees|lfs|config(\..*)?|description|index|sharedindex\..*|packed-refs|shallow|commondir|gitdir|locked|rr-cache|sequencer|rebase-.*|fsmonitor.*|gigaloom.*)$/;

/** A filter such as git-crypt keeps its key in the checkout's git folder, and would look for it in the worktree's. */
export function shareFilterState(worktree: WorkingFolder): void {
  const source = gitDirOf(checkoutAt(worktree.root));
  const target = gitDirOf(worktree);
  for (const name of readdirSync(source)) {
    if (!NOT_A_FILTERS.test(name) && !existsSync(join(target, name))) {
      symlinkSync(join(source, name), join(target, name));
    }
  }
}
