import { type Deleted, discardWorktree } from "../../execution/api.ts";
import { filesOf, revisionsOf } from "../../projects/api.ts";
import { requireAllowed, type Session, totalsOf } from "../../sessions/api.ts";
import { type ReviewDeps, tellSession } from "../models.ts";
import { undoEdit } from "./edits.ts";

/** Saves the worktree to a ref and removes it. A follow-up starts again from what was applied. */
export async function discardChange(deps: ReviewDeps, session: Session): Promise<Deleted> {
  requireAllowed(session, "discard");
  await deps.execution.sessions.vacate(session.id);
  return discardWorktree(deps, session);
}

/** Brings back a discarded worktree with its branch and its review. If there is none, the latest drop. */
export async function restoreChange(deps: ReviewDeps, session: Session): Promise<Session> {
  const { projects, sessions } = deps;
  const { id, project, workspace, published } = session;
  if (workspace.state !== "discarded" && workspace.edits.some(({ kind }) => kind === "drop")) {
    await undoEdit(deps, session, "drop");
    return sessions.get(id);
  }
  requireAllowed(session, "restore");
  const checkpoint = workspace.discarded ?? "";
  const revisions = { ...revisionsOf(session), checkpoint };
  // The branch may have been deleted before the discard.
  const tip = workspace.discardedTip ?? published.commit;
  const { made } = await projects.workspaces.create({ ...session, workspace: { ...workspace, revisions } }, tip);
  const trees = projects.trees(project);
  const tree = await trees.lookUp(`${checkpoint}^{tree}`);
  const pending = totalsOf(filesOf(await trees.changes({ from: revisions.mergeBase, to: tree })));
  sessions.change(id, { type: "restored", made, checkpoint, content: { tree, pending } });
  tellSession(deps, id, { type: "change.restored", data: {} });
  return sessions.get(id);
}
