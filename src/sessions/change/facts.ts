import type { Warning } from "../../contracts/warnings.ts";
import type { Edit, Landed, LastApply, Revisions, Totals } from "../../contracts/workspace.ts";

/** A session's files, as git has measured them. */
export interface Content {
  tree: string;
  /** What is not applied. */
  pending: Totals;
}

export interface MadeWorktree {
  branch: string;
  localFiles: string[];
  port: number | null;
}

/** Everything that can happen to a session's change. */
export type Fact =
  | { type: "created"; made: MadeWorktree }
  | { type: "ready" }
  /** The worktree is removed, and the next run makes it again from the checkpoint. */
  | { type: "putAway"; parkedTip?: string | null }
  /** The change is measured from here on, as after set-up. */
  | { type: "started"; commit: string }
  | { type: "saved"; checkpoint: string; content?: Content; conflicts?: string[] | undefined }
  /** A look at the files. It took time, so it is ignored if the revisions have moved from `at`. */
  | { type: "noticed"; at: Revisions; content: Content; conflicts: string[]; allReviewed: boolean }
  | { type: "shown"; digest: string; reviewed: string; allReviewed: boolean }
  | {
      type: "rebased";
      at: Revisions;
      revisions: Revisions;
      reviewed: string | null;
      conflicts?: string[];
      branch?: string;
    }
  | {
      type: "edited";
      edit: Edit;
      rewound: string[];
      hasMarkers: boolean;
      reviewed: Pick<Edit, "reviewed" | "reviewedDigest">;
    }
  | { type: "editUndone"; edit: Edit; checkpoint: string }
  | { type: "applied"; mergeBase: string; pending: Totals; lastApply: LastApply | null }
  | { type: "collided"; digest: string }
  | { type: "committed"; commit: string; digest: string; partial: boolean; parent: string | null }
  | { type: "commitUndone" }
  | { type: "pushed"; commit: string }
  | { type: "proposed"; url: string }
  | { type: "landed"; landed: Landed | null }
  | { type: "discarded"; commit: string; tip: string | null }
  | { type: "restored"; made: MadeWorktree; checkpoint: string; content: Content }
  /** The files of the step that is recorded with this are all in place. */
  | { type: "written"; id: string }
  | { type: "recovered"; warnings: Warning[] };
