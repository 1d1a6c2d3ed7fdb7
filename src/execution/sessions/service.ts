import type { KeyedLock } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import type { Message } from "../../core/messages/say.ts";
import { say, word } from "../../core/messages/say.ts";
import type { WorkspaceOwner } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { candidatesFor, locate, type Place, type Purpose } from "../admission/targets.ts";
import { type CleanUpDeps, cleanUp, type FreedSpace, type SessionCleanUp } from "./clean-up.ts";
import { type ForkOptions, forkSession } from "./forking.ts";
import { type Deleted, deleteSession, putAway, release, vacate } from "./removal.ts";
import { type TeardownDeps, tearDown } from "./teardown.ts";
import { requireNoTerminal, type TerminalDeps } from "./terminals.ts";

type Deps = CleanUpDeps & TeardownDeps & Pick<TerminalDeps, "inTerminal">;

/** Finds the session that a folder means, and works on one between its runs. */
export interface SessionControl {
  locate(cwd: string): Promise<Place>;
  candidates(cwd: string, purpose: Purpose): Promise<Session[]>;
  fork(sessionId: string, options: ForkOptions): Promise<Session>;
  /** Refuses while the session has unfinished runs, and admits none until `work` is done. */
  whileIdle<T>(sessionId: string, work: (session: Session) => Promise<T>): Promise<T>;
  /** Ends the agent process that was kept warm for the session. */
  releaseAgent(sessionId: string): Promise<void>;
  /** Ends that and the preview, before the worktree goes. */
  vacate(sessionId: string): Promise<void>;
  /** Archives a session, and removes its worktree and branch. Its change stays in a ref, for diff and apply. */
  archive(sessionId: string): Promise<void>;
  remove(sessionId: string): Promise<Deleted>;
  /** Removes the worktree and branch of a session that is done with, and leaves one ref. Gives how teardown failed. */
  release(sessionId: string, commitsToKeep: readonly string[]): Promise<Message | null>;
  /** For whoever is about to remove the worktree. */
  tearDown(owner: WorkspaceOwner): Promise<Message | null>;
  cleanUp(options: SessionCleanUp): Promise<FreedSpace>;
}

function idleSession(deps: Deps, sessionId: string): Session {
  requireNoTerminal(deps, sessionId);
  const [job] = deps.runtime.jobs(sessionId);
  if (!job) return deps.sessions.get(sessionId);
  throw new GigaError("session_busy", say("runs.sessionBusy", { status: word(job.status), runId: job.runId }));
}

export function createSessionControl(deps: Deps, lock: KeyedLock): SessionControl {
  const whileIdle: SessionControl["whileIdle"] = (sessionId, work) =>
    lock(sessionId, () => work(idleSession(deps, sessionId)));
  return {
    whileIdle,
    locate: (cwd) => locate(deps, cwd),
    candidates: async (cwd, purpose) => candidatesFor(deps, await locate(deps, cwd), purpose),
    fork: (sessionId, options) => whileIdle(sessionId, (source) => forkSession(deps, source, options)),
    releaseAgent: deps.warmAgents.release,
    vacate: (sessionId) => vacate(deps, sessionId),
    archive: (sessionId) =>
      whileIdle(sessionId, async (session) => {
        await vacate(deps, sessionId);
        await putAway(deps, session, { keepBranch: false });
        deps.sessions.update(sessionId, { archived: true });
      }),
    remove: (sessionId) =>
      whileIdle(sessionId, async (session) => {
        await vacate(deps, sessionId);
        return deleteSession(deps, session);
      }),
    release: (sessionId, commits) =>
      whileIdle(sessionId, async (session) => {
        await vacate(deps, sessionId);
        return release(deps, session, commits);
      }),
    tearDown: (owner) => tearDown(deps, owner),
    cleanUp: (options) => cleanUp(deps, whileIdle, options),
  };
}
