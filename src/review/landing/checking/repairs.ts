import { BLOCKING_FAULTS } from "../../../contracts/limits.ts";
import type { Environment } from "../../../core/environment.ts";
import { type ErrorBody, GigaError } from "../../../core/errors.ts";
import { type Advice, say } from "../../../core/messages/say.ts";
import { listOf, quoteLines } from "../../../core/text.ts";
import { conflictPrompt, updateFromBase } from "../../editing/updating.ts";
import { lookAt } from "../../look.ts";
import { recoverFilesOf } from "../../writing/recovery.ts";
import { freezeChange, knownSecrets, landingOnBranch, refuseSecrets } from "../admission/freezing.ts";
import { messageFor, repairKey } from "../admission/messages.ts";
import { takeFormatting } from "../arriving/formatting.ts";
import type { Entry } from "../lifecycle.ts";
import { branchRef, type LandingDeps, rebuildRef } from "../models.ts";
import type { Store } from "../store.ts";

function failurePrompt({ onto, evidence }: Entry, fault: ErrorBody): string {
  const reports = evidence.checks
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `The output of \`${command}\` ends:\n\n${quoteLines(output.trim())}`);
  return [
    `Your work now stands on the latest ${onto}, and could not land there. ${fault.message}`,
    ...reports,
    `Fix the cause. Keep what is on ${onto} working, and do not weaken the checks or the tests.`,
  ].join("\n\n");
}

function refusalPrompt(about: "files" | "message", { message }: Entry, fault: ErrorBody): string {
  const report = `Your work could not be committed.\n\n${quoteLines(fault.message)}`;
  if (about === "files") return `${report}\n\nFix the cause. Do not weaken or skip the hooks.`;
  return [
    report,
    `The message was:\n\n${quoteLines(message)}`,
    "Change no file. End your answer with a whole message that the hook accepts, in a fenced block whose language is `commit`.",
  ].join("\n\n");
}

function tipOf({ projects }: LandingDeps, { project, onto, rebuildId }: Entry): Promise<string> {
  return projects.trees(project).lookUp(rebuildId ? rebuildRef(rebuildId) : branchRef(onto));
}

/** Puts the session on the branch's tip, and says what is wrong there, if anything is. */
async function handBack(
  deps: LandingDeps,
  entry: Entry,
  fault: ErrorBody,
  refused?: "files" | "message",
): Promise<string | undefined> {
  if (refused === "message") return refusalPrompt(refused, entry, fault);
  const { sessionId, onto } = entry;
  const commit = await tipOf(deps, entry);
  const conflicts = await deps.execution.sessions.whileIdle(sessionId, async () => {
    await recoverFilesOf(deps, sessionId);
    const known = (await lookAt(deps, deps.sessions.get(sessionId))).session;
    // Markers that an earlier attempt left come first.
    if (known.workspace.conflicts.length > 0) return known.workspace.conflicts;
    return (await updateFromBase(deps, known, { from: onto, commit, resolve: true })).conflicts;
  });
  if (conflicts.length === 0 && entry.evidence.conflicts.length > 0) return undefined;
  if (conflicts.length > 0) return conflictPrompt({ from: onto, conflicts });
  return refused ? refusalPrompt(refused, entry, fault) : failurePrompt(entry, fault);
}

async function repairTurn(deps: LandingDeps, store: Store, entry: Entry, env: Environment, signal: AbortSignal) {
  const { id, sessionId, state } = entry;
  if (state.is !== "repairing" || state.edits) return undefined;
  const { runs } = deps.execution;
  const key = repairKey(id, entry.repairs);
  const prompt = runs.attemptsOf(key)[0]?.prompt ?? (await handBack(deps, entry, state.fault, state.refused));
  if (!prompt) return undefined;
  const { timeoutSeconds, turnSeconds, checkSeconds, setupSeconds, maxTokens, maxCostUsd } =
    deps.sessions.latestTurn(sessionId)?.settings ?? {};
  // A check's output is no request of the user's, so an `@word` in it names no file.
  const turn = {
    prompt,
    sessionId,
    env,
    mode: "edit" as const,
    noInput: entry.noInput,
    literal: true,
    fixAttempts: 0,
    isRepair: true,
    timeoutSeconds,
    turnSeconds,
    checkSeconds,
    setupSeconds,
    maxTokens,
    maxCostUsd,
  };
  return runs.ensure(
    key,
    { turn },
    { signal, onRun: (run) => store.signal(id, { type: "repair-began", runId: run.id }) },
  );
}

/** Takes what the agent made of it back into the queue, or holds it for review. */
async function takeRepair(deps: LandingDeps, store: Store, entry: Entry, env: Environment, signal: AbortSignal) {
  const { id, sessionId, state, subject } = entry;
  if (state.is === "repairing" && state.edits) {
    await recoverFilesOf(deps, sessionId);
    await takeFormatting(deps, entry, state.edits, await tipOf(deps, entry));
  }
  const look = await lookAt(deps, deps.sessions.get(sessionId));
  const { conflicts, allReviewed, reviewedDigest, path } = look.session.workspace;
  const earlier = await landingOnBranch(store, look.trees, sessionId, await tipOf(deps, entry));
  const change = conflicts.length === 0 ? await freezeChange(deps, look, id, earlier) : undefined;
  if (change && !entry.allowSecrets)
    await refuseSecrets(deps, look, change, await knownSecrets(deps, entry.project, env));
  const message = await messageFor(deps, store, look.session, { subject, env });
  signal.throwIfAborted();

  if (conflicts.length > 0) {
    store.signal(id, { type: "markers-left", why: say("landing.markersLeft", { paths: listOf(conflicts, 20), path }) });
  } else if (change) {
    const review = { isReviewed: allReviewed, wasShown: reviewedDigest !== null };
    store.signal(id, { type: "repaired", change, message, ...review, place: store.lastPlace() });
  } else {
    store.signal(id, { type: "give-up", why: say("landing.repairLeftNothing", { sessionId }) });
  }
}

/** Sees a landing that is `repairing` through to its next status. After a restart it is called again. */
export async function repair(deps: LandingDeps, store: Store, id: string, env: Environment, signal: AbortSignal) {
  const giveUp = (why: Advice): void => void store.signal(id, { type: "give-up", why });
  try {
    while (store.get(id).state.is === "repairing") {
      const entry = store.get(id);
      const run = await repairTurn(deps, store, entry, env, signal);
      if (run?.error && BLOCKING_FAULTS.has(run.error.code)) {
        return void store.signal(id, { type: "block", error: run.error });
      }
      // The queue's own checks decide, so a check that failed in the session is no reason to stop.
      if (run?.error && run.error.code !== "check_failed") {
        return giveUp(say("landing.repairFailed", { cause: run.error }));
      }
      await deps.execution.sessions.whileIdle(entry.sessionId, () => takeRepair(deps, store, entry, env, signal));
    }
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof GigaError)) throw error;
    if (BLOCKING_FAULTS.has(error.code)) return void store.signal(id, { type: "block", error: error.toJSON() });
    giveUp(say("landing.repairNotStarted", { cause: error }));
  }
}
