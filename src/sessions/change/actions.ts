import type { ChangeActions, Offer } from "../../contracts/workspace.ts";
import { type ChangeRequest, decide } from "./decide.ts";
import { type SessionChange, stateOf } from "./state.ts";

export interface Surroundings {
  isWorking: boolean;
  isInLandingQueue: boolean;
}

/** The steps worth offering: those that `decide` allows, and that have something to do. */
export function actionsOf(change: SessionChange, { isWorking, isInLandingQueue }: Surroundings): ChangeActions {
  const { workspace, changes, published } = change;
  const state = stateOf(change);
  const isCommitted = published.commit !== null && published.digest === (workspace.digest ?? published.digest);

  function offer(request: ChangeRequest, ...objections: (string | false)[]): Offer {
    const refusal = decide(change, request);
    const refused = refusal?.code === "merge_conflict" ? "Its conflicts are not resolved." : refusal?.message;
    const reason = [isWorking && "The agent is still working.", refused, ...objections].find(Boolean) || null;
    return { available: reason === null, reason };
  }

  function undo(request: ChangeRequest, undoId: string | null | undefined): Offer {
    if (!undoId || decide(change, request)) return offer(request, "There is nothing to undo.");
    return { ...offer(request), undoId };
  }

  const latestEdit = (kind: string): string | undefined =>
    workspace.edits.findLast((edit) => edit.kind === kind)?.before;
  const uncommitted = !isCommitted && "Commit first.";
  return {
    apply: offer(
      "apply",
      workspace.kind === "in-place" && "It is already in your checkout.",
      changes.files === 0 && "Nothing to apply.",
    ),
    land: offer(
      "land",
      isInLandingQueue && "It is in the landing queue.",
      state === "landed" && "It has landed.",
      state === "none" && "There are no changes.",
    ),
    commit: offer(
      "commit",
      isCommitted && !published.partial && "It is committed.",
      changes.files === 0 && !workspace.lastApply && "There are no changes.",
    ),
    push: offer("push", uncommitted, published.pushed === published.commit && "It is pushed."),
    pr: offer("push", published.pullRequest !== null && "It has a pull request already.", uncommitted),
    update: offer("update"),
    drop: offer("drop", changes.files === 0 && "There are no changes."),
    discard: offer("discard", state === "discarded" && "This session's change was discarded."),
    restore: offer("restore"),
    undoApply: undo("undoApply", workspace.lastApply?.before),
    undoCommit: undo("undoCommit", published.commit),
    undoDrop: undo("drop", latestEdit("drop")),
    undoRewind: undo("rewind", latestEdit("rewind")),
  };
}
