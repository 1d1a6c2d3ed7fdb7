import { createKeyedLock } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import type { Change, Range } from "../git/diffs.ts";
import { filesInTheWay, mergeTrees } from "../git/merge.ts";
import { type Snapshots, saveToRef } from "../git/snapshots.ts";

export interface Landed {
  /** Commits that hold the checkout's content on either side of the merge. */
  before: string;
  after: string;
  changes: Change[];
}

/** Makes a range's change to the user's checkout as unstaged edits. Gives nothing when it is already there. */
export type MergeIntoCheckout = (root: string, range: Range, undoRef: string) => Promise<Landed | undefined>;

function conflictIn(root: string, files: readonly string[], why: string): GigaError {
  return new GigaError("merge_conflict", {
    message: `Nothing was changed in ${root}, because ${why}: ${listOf(files, 50)}.`,
    remedy:
      "Put your version of those files aside and try again, or take only the others with `giga apply -- PATH...`.",
  });
}

export function createCheckoutMerger(snapshots: Snapshots): MergeIntoCheckout {
  const withCheckout = createKeyedLock();
  return (root, { from, to }, undoRef) =>
    withCheckout(root, () =>
      snapshots.withSnapshot(root, [], async (ours, git) => {
        const merged = await mergeTrees(git, { base: from, ours, theirs: to });
        if ("conflicts" in merged) throw conflictIn(root, merged.conflicts, "your edits conflict with the change in");
        if (merged.changes.length === 0) return undefined;
        const ignored = filesInTheWay(root, merged.changes);
        if (ignored.length > 0) throw conflictIn(root, ignored, "the change would overwrite ignored files");

        const before = await saveToRef(git, undoRef, ours, []);
        const after = await saveToRef(git, `${undoRef}-after`, merged.tree, [before]);
        // Checks every file against the snapshot before it writes any, so an edit made meanwhile stops it.
        await git.run(["read-tree", "-m", "-u", ours, merged.tree]);
        return { before, after, changes: merged.changes };
      }),
    );
}
