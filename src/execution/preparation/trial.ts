import { derivedId } from "../../core/ids.ts";
import type { Session } from "../../sessions/api.ts";
import type { ExecutionDeps } from "../context.ts";

type Deps = Pick<ExecutionDeps, "projects" | "clock">;

// Each trial has a worktree of its own. So the session's files are never at risk, and nothing that was built from the
// whole change can make a check pass.

/** The session as it would be in the trial's worktree. It is never stored. */
async function planTrial({ projects }: Deps, session: Session, commit: string): Promise<Session> {
  const id = derivedId("ses", `proof\n${session.id}`);
  const project = { root: session.project, isRepository: true, head: commit, branch: null };
  return { ...session, id, workspace: await projects.workspaces.plan(project, { sessionId: id, title: "proof" }) };
}

/** Safe to repeat, and to call when there was no trial. */
export async function removeTrial(deps: Deps, session: Session): Promise<void> {
  const trial = await planTrial(deps, session, "HEAD");
  await deps.projects.workspaces.remove(trial, { keepBranch: false, since: deps.clock.now() });
}

/** Gives `work` a fresh worktree of the commit, which is not yet set up. */
export async function withTrial<T>(
  deps: Deps,
  session: Session,
  commit: string,
  work: (trial: Session) => Promise<T>,
): Promise<T> {
  await removeTrial(deps, session);
  try {
    const planned = await planTrial(deps, session, commit);
    const { made } = await deps.projects.workspaces.create(planned);
    return await work({ ...planned, workspace: { ...planned.workspace, ...made, state: "ready" } });
  } finally {
    await removeTrial(deps, session);
  }
}
