import type { CommandRequest, Run } from "../../../contracts/execution.ts";
import type { Profile } from "../../../contracts/permissions.ts";
import type { Environment } from "../../../core/environment.ts";
import { derivedId } from "../../../core/ids.ts";
import { say } from "../../../core/messages/say.ts";
import { inputsOf, setupKeyOf, withWorktree } from "../../../execution/api.ts";
import { revisionsOf } from "../../../projects/api.ts";
import { CANCELED } from "../../../runtime/api.ts";
import type { Session } from "../../../sessions/api.ts";
import { keyOf, type LandingDeps, type Target } from "../models.ts";

// Each branch's queue has one worktree, which belongs to a session of its own. So its set-up, checks and hooks are
// ordinary commands: they have a log, can be watched and canceled, and run in the sandbox when the profile says so.

/** How the commands for some changes are run. */
export interface Conditions extends Target {
  env: Environment;
  permissions: Profile;
  noInput: boolean;
  /** For each check. */
  timeoutSeconds: number;
  setupSeconds?: number;
  signal: AbortSignal;
  onStart?(run: Run): void;
}

export const queueSessionId = (target: Target): string => derivedId("ses", `landing queue\n${keyOf(target)}`);

export function setupKey({ projects }: LandingDeps, { project }: Target, permissions: Profile): string {
  return setupKeyOf(projects.trust.policyOf(project).config.setup, permissions);
}

async function ensureSession({ sessions, projects }: LandingDeps, target: Target, commit: string): Promise<string> {
  const sessionId = queueSessionId(target);
  if (sessions.session(sessionId)) return sessionId;
  const { project, onto } = target;
  const title = `Landing queue for ${onto}`;
  const planned = await projects.workspaces.plan(await projects.resolve(project), { sessionId, title, base: commit });
  const workspace = { ...planned, baseBranch: null };
  return sessions.create({ id: sessionId, title, project, workspace, archived: true, purpose: "queue" }).id;
}

function standAt({ sessions }: LandingDeps, session: Session, commit: string): Session {
  const revisions = { base: commit, start: commit, mergeBase: commit, checkpoint: commit };
  return sessions.change(session.id, { type: "rebased", at: revisionsOf(session), revisions, reviewed: null });
}

export async function runCommand(deps: LandingDeps, conditions: Conditions, request: CommandRequest): Promise<Run> {
  const { env, permissions, noInput, timeoutSeconds, setupSeconds, signal } = conditions;
  signal.throwIfAborted();
  const sessionId = queueSessionId(conditions);
  const common = { sessionId, env, permissions, noInput, checkSeconds: timeoutSeconds, setupSeconds, step: true };
  const run = await deps.execution.commands.start({ ...request, ...common });
  try {
    conditions.onStart?.(run);
    return await deps.execution.runs.finished(run.id, signal);
  } catch (error) {
    await deps.runtime.cancel(run.id, CANCELED);
    throw error;
  }
}

/** Gives the run of a set-up that failed. */
async function makeAnew(deps: LandingDeps, conditions: Conditions, commit: string): Promise<Run | undefined> {
  const { projects, sessions, execution } = deps;
  const sessionId = queueSessionId(conditions);
  const seal = await projects.seals.prepare(conditions.project, setupKey(deps, conditions, conditions.permissions));
  await execution.sessions.whileIdle(sessionId, async (known) => {
    const session = standAt(deps, known, commit);
    await projects.workspaces.remove(session, { keepBranch: false, since: deps.clock.now() });
    await withWorktree(deps, session);
  });
  if (projects.trust.policyOf(conditions.project).config.setup) {
    const run = await runCommand(deps, conditions, { label: say("landing.setupLabel"), checks: [] });
    if (run.error) return run;
  }
  await execution.sessions.whileIdle(sessionId, async (session) => {
    // A set-up may rewrite a lock file, and what is checked must be the commit.
    await projects.seals.dropEdits(standAt(deps, session, commit));
    await seal(sessions.change(sessionId, { type: "ready" }), false);
  });
  return undefined;
}

/** Makes the worktree hold the commit, what set-up made, and nothing else. Gives the run of a set-up that failed. */
export async function checkOut(
  deps: LandingDeps,
  conditions: Conditions,
  commit: string,
  { anew = false } = {},
): Promise<Run | undefined> {
  const { projects, execution } = deps;
  const sessionId = await ensureSession(deps, conditions, commit);
  if (anew) return makeAnew(deps, conditions, commit);
  const { config } = projects.trust.policyOf(conditions.project);
  const recipe = { key: setupKey(deps, conditions, conditions.permissions), ...inputsOf(config) };
  const wasReused = await execution.sessions.whileIdle(sessionId, (session) =>
    projects.seals.reuse(standAt(deps, session, commit), recipe, session.workspace.branch),
  );
  return wasReused ? undefined : makeAnew(deps, conditions, commit);
}
