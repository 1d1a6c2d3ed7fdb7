import type { RunResult } from "../../contracts/execution.ts";
import { type Checkpoint, filesOf, rebaseOnto, revisionsOf } from "../../projects/api.ts";
import { type Session, totalsOf } from "../../sessions/api.ts";
import type { ExecutionDeps } from "../context.ts";

/** A run's record lists no more than this. Its diff has them all. */
export const MAX_LISTED_FILES = 10_000;

type Deps = Pick<ExecutionDeps, "projects" | "sessions">;

/** Once the worktree is rebased onto a newer base branch, or merged with it, the change is measured from there. */
export async function followBase({ projects, sessions }: Deps, session: Session): Promise<Session> {
  const base = await projects.workspaces.newerBase(session, session.published.commit);
  if (!base) return session;
  const rebased = await rebaseOnto(projects.trees(session.project), session, base);
  return sessions.change(session.id, { type: "rebased", at: revisionsOf(session), ...rebased });
}

/** Makes a checkpoint the session's latest. */
export async function recordCheckpoint(
  { projects, sessions }: Deps,
  session: Session,
  { commit, tree, changes }: Checkpoint,
  conflicts?: string[],
): Promise<Pick<RunResult, "changedFiles" | "checkpoint">> {
  const { mergeBase, checkpoint: before } = revisionsOf(session);
  const pending =
    mergeBase === before ? changes : await projects.trees(session.project).changes({ from: mergeBase, to: commit });
  const content = { tree, pending: totalsOf(filesOf(pending)) };
  sessions.change(session.id, { type: "saved", checkpoint: commit, content, conflicts });
  return { changedFiles: filesOf(changes.slice(0, MAX_LISTED_FILES)), checkpoint: { before, after: commit } };
}
