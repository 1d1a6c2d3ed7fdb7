import type { CheckResult } from "../../contracts/execution.ts";
import { messageOf } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Original, revisionsOf } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, Work } from "../context.ts";
import { findOriginal, type Need, needOf, obtainOriginal } from "./originals.ts";
import { putBackOutput, renewSetUp, runSetupAgain } from "./renewal.ts";
import { runSetup, runWatchedSetup } from "./setup.ts";

// How any worktree gets its set-up: a session's, a spare, a trial's or the queue's. While a backlog runs that is a copy,
// and otherwise, or where a copy would not do, the command runs.

/** Gives whether it did. */
async function copy(deps: CheckDeps, { shelf, session }: Need, kept: Original, paths = kept.written): Promise<boolean> {
  const { copies, setUps } = deps.projects;
  try {
    await copies.copy(kept, session, paths, () => shelf.kept.includes(kept));
  } catch (error) {
    deps.logger.info(`Could not copy the set-up to ${session.workspace.path}: ${messageOf(error)}`);
    return false;
  }
  const { read, kinds, written } = kept;
  setUps.noteOutcome(session, { footprint: { read, kinds, written }, origin: "copy", putAside: [] });
  return true;
}

/** For a session's new worktree. It throws if the set-up fails. */
export async function setUpWorktree(deps: CheckDeps, work: Work, session: Session, command: string): Promise<void> {
  const { base, checkpoint } = revisionsOf(session);
  const need = needOf(deps, work, session, command);
  deps.projects.setUps.begin(session);
  work.recorder.event({ type: "run.phase", data: { phase: "setup" } });
  // A worktree that is made again has an agent's work in it, which must not become others' set-up.
  const isPristine = checkpoint === base;
  const kept =
    need && (await (isPristine ? obtainOriginal(deps, work, need, base) : findOriginal(deps, need, checkpoint)));
  if (kept && (await copy(deps, need, kept))) work.recorder.notice("setup_copied", say("commands.setupCopied"));
  else await runWatchedSetup(deps, work, session, command);
  await deps.projects.setUps.noteProducts(session);
}

/** A failure in a trial counts as evidence, so it gets only a copy that is known to work. */
export async function setUpTrial(deps: CheckDeps, work: Work, trial: Session, command: string): Promise<void> {
  const need = needOf(deps, work, trial, command);
  const kept = need?.shelf.canCopy.get(command) && (await findOriginal(deps, need, revisionsOf(trial).base));
  if (!need || !kept || !(await copy(deps, need, kept))) await runSetup(deps, work, trial, command);
}

/** A task whose checks have passed seldom needs its copy again, and a night has many tasks. */
export async function putAsideSetUp({ projects, sharedSetUps }: CheckDeps, session: Session): Promise<void> {
  const shelf = sharedSetUps.shelfOf(session.project);
  const { origin } = projects.setUps.outcomeOf(session);
  if (shelf && origin !== "own") await projects.setUps.putAside(session);
}

/** Call it before anything runs in a worktree that was set up earlier. It throws if the set-up fails. */
export async function bringBackSetUp(deps: CheckDeps, work: Work, session: Session): Promise<void> {
  const { setUps, workspaces } = deps.projects;
  const { putAside } = setUps.outcomeOf(session);
  const command = work.policy.config.setup;
  if (putAside.length === 0 || !command) return;
  const need = needOf(deps, work, session, command);
  const kept = need && (await findOriginal(deps, need, await workspaces.currentTree(session)));
  if (!kept || !(await copy(deps, need, kept, putAside))) await runSetupAgain(deps, work, session, command);
}

/**
 * A set-up can make things that no copy has, and only checks that pass show that it did not. Until they have, a failure
 * on a copy is tried again on a set-up of the worktree's own.
 */
export async function doubtingCopy<Check extends { result: CheckResult }>(
  deps: CheckDeps,
  work: Work,
  session: Session,
  runChecks: () => Promise<Check[]>,
): Promise<Check[]> {
  const allPass = (checks: Check[]): boolean => checks.every(({ result }) => result.passed);
  const first = await runChecks();
  const canCopy = deps.sharedSetUps.shelfOf(session.project)?.canCopy ?? new Map<string, boolean>();
  const command = work.policy.config.setup;
  if (!command || canCopy.get(command) || deps.projects.setUps.outcomeOf(session).origin !== "copy") return first;
  if (allPass(first)) {
    if (!canCopy.has(command)) canCopy.set(command, true);
    return first;
  }

  work.recorder.notice("setup_again", say("commands.copyInDoubt"));
  const renewal = await renewSetUp(deps, work, session, command);
  work.recorder.event({ type: "run.phase", data: { phase: "checks" } });
  const second = renewal.result.exitCode === 0 ? await runChecks() : first;
  await putBackOutput(deps, session, renewal);
  if (allPass(second) && !canCopy.has(command)) canCopy.set(command, false);
  return second;
}
