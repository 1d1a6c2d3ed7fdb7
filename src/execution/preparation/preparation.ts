import { existsSync } from "node:fs";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { type CreatedWorkspace, pathsIn, revisionsOf, secretsInLocalFiles } from "../../projects/api.ts";
import { type Session, workspaceToMake } from "../../sessions/api.ts";
import type { CheckDeps, JobContext } from "../context.ts";
import { followBase } from "../finalization/checkpoints.ts";
import { recipeOf } from "./recipe.ts";
import { bringBackSetUp, setUpWorktree } from "./setting-up.ts";

type WorkspaceDeps = Pick<CheckDeps, "projects" | "sessions">;

/** For a session that has no worktree on disk. */
const wasLost = ({ workspace }: Session): boolean => workspace.state === "ready" || workspace.state === "created";

/** A lost worktree is recorded as gone first. If making it is cut short, its folder must not pass for the session's files. */
export function makeWorktree({ projects, sessions }: WorkspaceDeps, session: Session): Promise<CreatedWorkspace> {
  if (wasLost(session)) sessions.change(session.id, { type: "putAway" });
  return projects.workspaces.create({ ...session, workspace: workspaceToMake(session) });
}

/** Takes the spare that admission gave the session, if it is still fit, and otherwise makes a worktree. */
async function adoptOrCreate(deps: CheckDeps, run: JobContext, session: Session) {
  const isNew = session.workspace.state === "planned";
  const spare = isNew ? await deps.projects.spares.adopt(session, recipeOf(run)) : undefined;
  if (spare) run.recorder.notice("spare_worktree", say("runs.spareWorktree"));
  return { ...(spare ?? (await makeWorktree(deps, session))), isSetUp: spare !== undefined };
}

async function createWorktree(deps: CheckDeps, run: JobContext, session: Session) {
  const { sessions, warmAgents } = deps;
  const { state, revisions } = session.workspace;
  // An agent that is still warm has the deleted folder as its working directory.
  await warmAgents.release(session.id);
  if (wasLost(session)) {
    run.recorder.notice("worktree_restored", say("runs.worktreeRemade"));
  }
  const startsClean = state === "planned" && revisions?.checkpoint === revisions?.base;
  // A worker's copy of the project has no files of the user's.
  const mayLeaveOut = startsClean && !run.fromHub;
  const [{ made, addedFiles, missingSubmodules, isSetUp }, uncommitted] = await Promise.all([
    adoptOrCreate(deps, run, session),
    mayLeaveOut ? run.uncommittedAtStart() : [],
  ]);
  // These are read from the checkout, so the agent does not miss them.
  const leftOut = uncommitted.filter((path) => !path.startsWith(".giga/"));
  if (leftOut.length > 0) {
    run.recorder.notice(
      "uncommitted_left_out",
      say("runs.uncommittedLeftOut", { count: leftOut.length, files: listOf(leftOut, 3) }),
    );
  }
  if (missingSubmodules.length > 0) {
    run.recorder.notice("submodule_missing", say("runs.submodulesEmpty", { submodules: listOf(missingSubmodules) }));
  }
  const { startedIn } = session.workspace;
  if (startedIn && state === "planned") {
    run.recorder.notice("started_in_subfolder", say("runs.worksAtRoot", { folder: startedIn }));
  }
  return { session: sessions.change(session.id, { type: "created", made }), addedFiles, isSetUp };
}

/** Saves what set-up or the user has changed, so that it does not count as this run's work. */
async function markStart(deps: CheckDeps, run: JobContext, known: Session, isSetup: boolean): Promise<Session> {
  const { workspaces, setUps } = deps.projects;
  const [tree, session] = await Promise.all([workspaces.currentTree(known), isSetup ? known : followBase(deps, known)]);
  const { start, checkpoint } = revisionsOf(session);
  const { commit, changes } = await workspaces.checkpoint(session, `before/${run.runId}`, checkpoint, tree);
  if (isSetup) setUps.finish(session, tree, pathsIn(changes));
  // What set-up adds to an untouched worktree is no part of the session's change either.
  const isUntouched = isSetup && checkpoint === start;
  return deps.sessions.change(
    session.id,
    isUntouched ? { type: "started", commit } : { type: "saved", checkpoint: commit },
  );
}

/** What a failed set-up has left could make the next one fail, or pass. So it gets a new worktree. */
async function withoutHalfDoneSetup(deps: CheckDeps, run: JobContext, session: Session): Promise<Session> {
  const { workspaces, setUps } = deps.projects;
  const { workspace } = session;
  if (workspace.state !== "created" || !workspaces.exists(workspace) || !setUps.isHalfDone(session)) return session;
  const { commit } = await workspaces.checkpoint(session, "failed-set-up", revisionsOf(session).checkpoint);
  run.recorder.notice("setup_afresh", say("runs.setupUnfinished", { commit }));
  const gone = deps.sessions.change(session.id, { type: "putAway" });
  await workspaces.remove(gone, { keepBranch: true, since: deps.clock.now() });
  return gone;
}

/** Makes the session's workspace usable. Each step is recorded, so one that was cut short is done again. */
export async function prepareWorkspace(deps: CheckDeps, run: JobContext): Promise<Session> {
  let session = deps.sessions.get(run.sessionId);
  let untouched = false;
  let isSetUp = false;
  run.recorder.event({ type: "run.phase", data: { phase: "workspace" } });
  if (!existsSync(session.project)) {
    throw new GigaError("not_found", say("runs.projectFolderGone", { project: session.project }));
  }
  session = await withoutHalfDoneSetup(deps, run, session);
  if (session.workspace.kind === "worktree" && !deps.projects.workspaces.exists(session.workspace)) {
    const made = await createWorktree(deps, run, session);
    session = made.session;
    untouched = !made.addedFiles;
    isSetUp = made.isSetUp;
  }
  run.recorder.hide(secretsInLocalFiles(session.workspace.path, session.workspace.localFiles));

  const isFresh = session.workspace.state === "created";
  const command = isFresh && !isSetUp ? run.policy.config.setup : undefined;
  if (command) await setUpWorktree(deps, run, session, command);
  else await bringBackSetUp(deps, run, session);
  if (session.workspace.revisions && (command || !untouched)) session = await markStart(deps, run, session, isFresh);
  return deps.sessions.change(session.id, { type: "ready" });
}

/** Makes the worktree if it is missing, for a step that needs the files on disk. */
export async function withWorktree(deps: WorkspaceDeps, session: Session): Promise<Session> {
  if (session.workspace.kind !== "worktree" || deps.projects.workspaces.exists(session.workspace)) return session;
  const { made } = await makeWorktree(deps, session);
  return deps.sessions.change(session.id, { type: "created", made });
}
