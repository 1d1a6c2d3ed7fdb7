import type { ChangeActions, Offer } from "../../contracts/workspace.ts";
import { type Message, say } from "../../core/messages/say.ts";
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
  const isCommitted = published.commit !== null && published.digest === workspace.digest;

  function offer(request: ChangeRequest, ...objections: (Message | false)[]): Offer {
    const refusal = decide(change, request);
    const refused = refusal?.code === "merge_conflict" ? say("offers.unresolvedConflicts") : refusal?.toJSON();
    const reason = [isWorking && say("offers.agentWorking"), refused, ...objections].find(Boolean) || null;
    return { available: reason === null, reason };
  }

  function undo(request: ChangeRequest, undoId: string | null | undefined): Offer {
    if (!undoId || decide(change, request)) return offer(request, say("offers.nothingToUndo"));
    return { ...offer(request), undoId };
  }

  const latestEdit = (kind: string): string | undefined =>
    workspace.edits.findLast((edit) => edit.kind === kind)?.before;
  const uncommitted = !isCommitted && say("offers.commitFirst");
  return {
    apply: offer(
      "apply",
      workspace.kind === "in-place" && say("offers.inCheckout"),
      changes.files === 0 && say("offers.nothingToApply"),
    ),
    land: offer(
      "land",
      isInLandingQueue && say("offers.inQueue"),
      state === "landed" && say("offers.landed"),
      state === "none" && say("offers.noChanges"),
    ),
    commit: offer(
      "commit",
      isCommitted && !published.partial && say("offers.committed"),
      changes.files === 0 && !workspace.lastApply && say("offers.noChanges"),
    ),
    push: offer("push", uncommitted, published.pushed === published.commit && say("offers.pushed")),
    pr: offer("push", published.pullRequest !== null && say("offers.hasPullRequest"), uncommitted),
    update: offer("update"),
    drop: offer("drop", changes.files === 0 && say("offers.noChanges")),
    discard: offer("discard", state === "discarded" && say("sessions.discarded", { sessionId: change.id })),
    restore: offer("restore"),
    undoApply: undo("undoApply", workspace.lastApply?.before),
    undoCommit: undo("undoCommit", published.commit),
    undoDrop: undo("drop", latestEdit("drop")),
    undoRewind: undo("rewind", latestEdit("rewind")),
  };
}
