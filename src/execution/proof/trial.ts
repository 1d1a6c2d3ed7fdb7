import { derivedId, newId } from "../../core/ids.ts";
import { secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { JobContext, RunDeps } from "../context.ts";
import { runSetup } from "../preparation/setup.ts";
import { runInWorkspace } from "../processes/workspace.ts";

type Deps = Pick<RunDeps, "projects" | "clock">;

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

/** It is recorded as a command, since a failure here says nothing against the session's files. */
async function passes(deps: RunDeps, job: JobContext, trial: Session, command: string): Promise<boolean> {
  const { recorder } = job;
  const id = newId("call");
  recorder.event({ type: "run.phase", data: { phase: "command" } });
  recorder.fromAgent({ type: "tool.started", data: { id, kind: "command", target: command } });
  const { exitCode } = await runInWorkspace(deps, job, trial, command, {
    onOutput: (text) => recorder.piece("tool.output", id, text),
  });
  const status = exitCode === 0 ? "succeeded" : "failed";
  recorder.fromAgent({ type: "tool.finished", data: { id, status, exitCode } });
  return exitCode === 0;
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

/** Sets up a fresh worktree of the commit and runs the checks there, until one fails. Gives that one. */
export function firstFailure(
  deps: RunDeps,
  job: JobContext,
  { session, commit, checks }: { session: Session; commit: string; checks: readonly string[] },
): Promise<string | undefined> {
  return withTrial(deps, session, commit, async (trial) => {
    job.recorder.hide(secretsInLocalFiles(trial.workspace.path, trial.workspace.localFiles));
    const { setup } = job.policy.config;
    if (setup) await runSetup(deps, job, trial, setup);
    for (const command of checks) {
      if (!(await passes(deps, job, trial, command))) return command;
    }
    return undefined;
  });
}
