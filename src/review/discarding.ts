import { existsSync } from "node:fs";
import { GigaError } from "../core/errors.ts";
import { totalsOf } from "../execution/api.ts";
import { revisionsOf, sessionRef } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import type { Discarded, ReviewDeps } from "./models.ts";
import { tellSession } from "./models.ts";

/** Saves the worktree to a ref and removes it. A follow-up starts again from what was applied. */
export async function discardChange(deps: ReviewDeps, session: Session): Promise<Discarded> {
  const { projects, sessions, execution } = deps;
  const { id, project, workspace } = session;
  if (workspace.kind === "in-place") {
    throw new GigaError("conflict", {
      message: "This session worked in your own checkout, where your edits cannot be told from the agent's.",
      remedy: `\`giga diff ${id}\` shows what changed. Take back what you do not want with git.`,
    });
  }
  if (workspace.state === "discarded") return { sessionId: id, project, ref: sessionRef(id, "discarded") };
  await execution.sessions.releaseAgent(id);
  const revisions = revisionsOf(session);
  const ref = await projects.workspaces.remove(session, {
    onSaved: (discarded) =>
      sessions.update(id, {
        changes: totalsOf([]),
        workspace: {
          state: "discarded",
          discarded,
          reviewedDigest: null,
          revisions: { ...revisions, checkpoint: revisions.mergeBase },
        },
      }),
  });
  tellSession(deps, id, { type: "change.discarded", data: { ref } });
  return { sessionId: id, project, ref };
}

export async function restoreChange(deps: ReviewDeps, session: Session): Promise<Session> {
  const { projects, sessions } = deps;
  const { id, project, workspace } = session;
  if (workspace.state !== "discarded" || !workspace.discarded) {
    throw new GigaError("conflict", {
      message: "This session's worktree is not discarded.",
      remedy: workspace.discarded
        ? `What was discarded earlier is in ${sessionRef(id, "discarded")}.`
        : "There is nothing to restore.",
    });
  }
  const revisions = { ...revisionsOf(session), checkpoint: workspace.discarded };
  const { created } = await projects.workspaces.create({ ...session, workspace: { ...workspace, revisions } });
  const pending = await projects.changes(project, { from: revisions.mergeBase, to: revisions.checkpoint });
  sessions.update(id, { changes: totalsOf(pending.map(({ file }) => file)), workspace: { ...created, revisions } });
  tellSession(deps, id, { type: "change.restored", data: {} });
  return sessions.get(id);
}

/** Deletes the conversation for good. The worktree's content stays in a ref, or on disk if the project is gone. */
export async function deleteSession(deps: ReviewDeps, session: Session): Promise<Discarded> {
  const { id, project, workspace } = session;
  await deps.execution.sessions.releaseAgent(id);
  const canSave = workspace.kind === "worktree" && existsSync(project);
  const result = canSave ? await discardChange(deps, session) : { sessionId: id, project, ref: null };
  deps.runtime.forgetSession(id);
  deps.sessions.remove(id);
  return result;
}
