import { GigaError, refusal } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { SessionChange } from "./state.ts";

type Rule = (change: SessionChange) => GigaError | undefined;

const notDiscarded: Rule = ({ id, workspace }) =>
  workspace.state === "discarded" ? refusal(say("sessions.discarded", { sessionId: id })) : undefined;

const hasBranch: Rule = ({ workspace }) =>
  workspace.kind === "in-place" || !workspace.branch ? refusal(say("sessions.inPlaceHasNoBranch")) : undefined;

const hasWorktree: Rule = ({ id, workspace }) =>
  workspace.kind === "in-place" ? refusal(say("sessions.inPlaceEditsMixed", { sessionId: id })) : undefined;

const resolved: Rule = ({ id, workspace }) =>
  workspace.conflicts.length > 0
    ? new GigaError(
        "merge_conflict",
        say("sessions.conflictsUnresolved", {
          conflicts: listOf(workspace.conflicts, 20),
          sessionId: id,
          path: workspace.path,
        }),
      )
    : undefined;

const wasApplied: Rule = ({ workspace }) => (workspace.lastApply ? undefined : refusal(say("sessions.noApplyToUndo")));

const hasLocalCommit: Rule = ({ published }) => {
  if (!published.previous) {
    return refusal(say("sessions.noCommitToUndo"));
  }
  if (published.pushed !== published.commit) return undefined;
  return refusal(say("sessions.commitWasPushed"));
};

const isDiscarded: Rule = ({ id, workspace }) => {
  if (workspace.state === "discarded" && workspace.discarded) return undefined;
  const remedy = workspace.discarded ? say("sessions.earlierDiscardKept", { id }) : say("sessions.nothingToRestore");
  return refusal(joined([say("sessions.notDiscarded"), remedy]));
};

const RULES = {
  apply: [notDiscarded, resolved],
  undoApply: [wasApplied],
  commit: [notDiscarded, hasBranch, resolved],
  undoCommit: [notDiscarded, hasLocalCommit],
  push: [notDiscarded, hasBranch, resolved],
  land: [notDiscarded, hasBranch, resolved],
  preview: [notDiscarded, hasBranch],
  update: [notDiscarded, hasBranch],
  rewind: [notDiscarded],
  drop: [notDiscarded, hasWorktree],
  discard: [hasWorktree],
  restore: [isDiscarded],
} satisfies Record<string, Rule[]>;

export type ChangeRequest = keyof typeof RULES;

/** Why a request cannot be granted as the change stands, or nothing when it can. */
export function decide(change: SessionChange, request: ChangeRequest): GigaError | undefined {
  return RULES[request].map((rule) => rule(change)).find(Boolean);
}

export function requireAllowed(change: SessionChange, request: ChangeRequest): void {
  const refusal = decide(change, request);
  if (refusal) throw refusal;
}
