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

export interface Checkout {
  /**
   * Makes a range's change to the user's checkout as unstaged edits. Gives nothing when it is already there.
   * `perform` is given the plan and the one step that touches files.
   */
  merge(
    root: string,
    range: Range,
    undoRef: string,
    perform: (planned: Landed, write: () => Promise<unknown>) => Promise<void>,
  ): Promise<Landed | undefined>;
  /** Whether the checkout has all of the range's change. */
  holds(root: string, range: Range): Promise<boolean>;
}

function conflictIn(root: string, files: readonly string[], why: string): GigaError {
  return new GigaError("merge_conflict", {
    message: `Nothing was changed in ${root}, because ${why}: ${listOf(files, 50)}.`,
    remedy:
      "Put your version of those files aside and try again, or take only the others with `giga apply -- PATH...`.",
  });
}

export function createCheckout(snapshots: Snapshots): Checkout {
  const withCheckout = createKeyedLock();
  const merge: Checkout["merge"] = (root, { from, to }, undoRef, perform) =>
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
        const planned = { before, after, changes: merged.changes };
        await perform(planned, () => git.run(["read-tree", "-m", "-u", ours, merged.tree]));
        return planned;
      }),
    );

  const holds: Checkout["holds"] = (root, { from, to }) =>
    snapshots.withSnapshot(root, [], async (ours, git) => {
      const merged = await mergeTrees(git, { base: from, ours, theirs: to });
      return "changes" in merged && merged.changes.length === 0;
    });
  return { merge, holds };
}
