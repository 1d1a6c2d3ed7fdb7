import { noticeOf } from "../../contracts/events.ts";
import { timestamp } from "../../core/clock.ts";
import { whyOf } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { keepEnd } from "../../core/text.ts";
import { readProjectConfig, type SetUpTerms, type WorkspaceOwner } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, ExecutionDeps } from "../context.ts";
import { isSandboxed, runUnattended } from "../processes/hooks.ts";
import { setUpOwner } from "../processes/workspace.ts";
import { removeScratch } from "../sandbox/scratch.ts";
import { sessionFolderOf } from "../sandbox/session-state.ts";
import { SPARE_TITLE } from "../spares/ledger.ts";

export type TeardownDeps = CheckDeps & Pick<ExecutionDeps, "serviceEnvironment">;

const TEARDOWN_SECONDS = 120;
const SHOWN_OUTPUT_LENGTH = 1000;

/** Gives how the command failed, if it did. */
async function runIn(deps: TeardownDeps, session: Session, owner: WorkspaceOwner, terms: SetUpTerms, command: string) {
  // After a restart the caller's environment is gone, and a database is still better stopped than left.
  const env = deps.environments.of(setUpOwner(owner)) ?? (await deps.serviceEnvironment());
  const confined = terms.isSandboxed || (session.purpose === "work" && isSandboxed(deps, session));
  const place = { ...session, id: owner.id, workspace: { ...owner.workspace, port: terms.port } };
  const signal = AbortSignal.timeout(TEARDOWN_SECONDS * 1000);
  try {
    const { exitCode, tail } = await runUnattended(deps, session, place, command, { env, signal, confined });
    const output = keepEnd(tail, SHOWN_OUTPUT_LENGTH);
    return exitCode === 0 ? null : say("tidying.teardownExited", { exitCode, output });
  } catch (error) {
    if (signal.aborted) return say("tidying.teardownTimedOut", { seconds: TEARDOWN_SECONDS });
    throw error;
  }
}

/** A spare has no session, and gets one for as long as this takes. */
async function runFor(deps: TeardownDeps, owner: WorkspaceOwner, terms: SetUpTerms, command: string) {
  const { sessions } = deps;
  const known = sessions.session(terms.sessionId);
  const session = known ?? sessions.create({ ...owner, title: SPARE_TITLE, archived: true, purpose: "spare" });
  try {
    return await runIn(deps, session, owner, terms, command);
  } finally {
    if (!known) sessions.remove(session.id);
  }
}

async function failureOf(deps: TeardownDeps, owner: WorkspaceOwner, terms: SetUpTerms): Promise<Message | null> {
  try {
    const { teardown } = deps.projects.trust.policyOf(owner.project).config;
    if (teardown) return await runFor(deps, owner, terms, teardown);
    return readProjectConfig(owner.project).teardown ? say("tidying.teardownUntrusted") : null;
  } catch (error) {
    return say("tidying.teardownNotRun", { cause: whyOf(error) });
  }
}

/**
 * Ends what a worktree has outside its folder, just before that goes: whatever set-up started, and its sandbox's files.
 * Its content is saved by then, so a failure loses nothing and stops nothing. Gives the words for one.
 */
export async function tearDown(deps: TeardownDeps, owner: WorkspaceOwner): Promise<Message | null> {
  const { sessions, projects, logger } = deps;
  const terms = projects.setUps.termsOf(owner);
  const failure = terms && (await failureOf(deps, owner, terms));
  deps.environments.release(setUpOwner(owner));
  await removeScratch(sessionFolderOf(deps.folder, owner.id).root, logger);
  if (!terms || !failure) return null;

  const { sessionId } = terms;
  const message = say("tidying.mayStillRun", { sessionId: owner.id, cause: failure });
  logger.info(message.message);
  if (sessions.session(sessionId)) {
    sessions.append({ sessionId, runId: null, time: timestamp(deps.clock), ...noticeOf("teardown_failed", message) });
  }
  return message;
}
