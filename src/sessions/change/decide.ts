import { GigaError, refusal } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import type { SessionChange } from "./state.ts";

type Rule = (change: SessionChange) => GigaError | undefined;

const notDiscarded: Rule = ({ id, workspace }) =>
  workspace.state === "discarded"
    ? refusal("This session's change was discarded.", `\`giga discard ${id} --undo\` brings it back.`)
    : undefined;

const hasBranch: Rule = ({ workspace }) =>
  workspace.kind === "in-place" || !workspace.branch
    ? refusal("This session worked in your own checkout, and has no branch of its own.", "Commit and push with git.")
    : undefined;

const hasWorktree: Rule = ({ id, workspace }) =>
  workspace.kind === "in-place"
    ? refusal(
        "This session worked in your own checkout, where your edits cannot be told from the agent's.",
        `\`giga diff ${id}\` shows what changed. Take back what you do not want with git.`,
      )
    : undefined;

const resolved: Rule = ({ id, workspace }) =>
  workspace.conflicts.length > 0
    ? new GigaError("merge_conflict", {
        message: `Nothing was done, because conflicts are not resolved in ${listOf(workspace.conflicts, 20)}.`,
        remedy: `Ask the agent with \`giga run --session ${id} "Resolve the conflicts"\`, or edit them in ${workspace.path}.`,
      })
    : undefined;

const wasApplied: Rule = ({ workspace }) =>
  workspace.lastApply
    ? undefined
    : refusal("This session has no apply to undo.", "Only its latest apply can be undone.");

const hasLocalCommit: Rule = ({ published }) => {
  if (!published.previous) {
    return refusal("This session has no commit to undo.", "Only its latest commit can be undone.");
  }
  if (published.pushed !== published.commit) return undefined;
  return refusal("That commit was pushed, and GigaLoom never rewrites a remote's history.", "Revert it with git.");
};

const isDiscarded: Rule = ({ id, workspace }) => {
  if (workspace.state === "discarded" && workspace.discarded) return undefined;
  const remedy = workspace.discarded
    ? `What was discarded earlier is in refs/gigaloom/${id}/discarded.`
    : "There is nothing to restore.";
  return refusal("This session's worktree is not discarded.", remedy);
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
