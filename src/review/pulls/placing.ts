import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { rebaseOnto, revisionsOf, sessionRef } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { changeFiles } from "../editing/edits.ts";
import { lookAt } from "../look.ts";
import type { ReviewDeps } from "../models.ts";
import { planCommit } from "../publishing/plan.ts";
import { headOf, type PullRecord } from "./record.ts";

/** A repair publishes all of its session. So that may hold nothing that a person has not yet sent. */
export async function requireNothingUnsent(deps: ReviewDeps, known: Session, record: PullRecord): Promise<void> {
  const look = await lookAt(deps, known);
  if (record.tasks.length > 0 && look.session.changeState === "landed") return;
  const { isMade, parent } = await planCommit(deps, look, []);
  if (isMade && (await look.trees.isAncestor(parent, headOf(record)))) return;
  const id = record.tasks.length > 0 ? "forges.taskHasMore" : "forges.sessionHasMore";
  throw new GigaError("stale_review", say(id, { sessionId: known.id, task: record.tasks[0] }));
}

interface Place {
  head: string;
  /**
   * The session's base branch from now on. Left on the staging branch, its base would follow that again, and a merge would
   * then take back what is staged there.
   */
  branch: string;
  baseTip: string;
}

/**
 * Gives a session the files and the commits of its pull request. A task's stands on the staging branch until then, among
 * other tasks' work, and CI has seen none of that.
 */
export async function placeOnHead(deps: ReviewDeps, known: Session, place: Place): Promise<void> {
  const { head, branch, baseTip } = place;
  const { session, trees, tree } = await lookAt(deps, known);
  const isAtHead = (await trees.lookUp(`refs/heads/${session.workspace.branch}`)) === head;
  if (isAtHead && (session.workspace.baseBranch ?? branch) === branch) return;
  const at = revisionsOf(session);
  const base = await trees.sharedAncestor(head, baseTip);
  const { revisions, reviewed } = await rebaseOnto(trees, session, base);
  // The start has what set-up wrote, which stays.
  const { tree: files } = await trees.mergePreferring("theirs", { base, ours: revisions.start, theirs: head });
  const before = await trees.save(sessionRef(session.id, `before-update/${head}`), tree, [at.checkpoint]);
  const checkpoint = await trees.save(sessionRef(session.id, `updated/${head}`), files, [before, head]);
  await changeFiles(
    deps,
    session,
    { from: tree, to: files },
    {
      step: "giga pr --follow",
      fact: { type: "rebased", at, revisions: { ...revisions, checkpoint }, reviewed, conflicts: [], branch },
      event: { type: "change.updated", data: { from: head.slice(0, 12), conflicts: [] } },
    },
  );
  await deps.projects.branches.moveTo(deps.sessions.get(session.id), head);
}
