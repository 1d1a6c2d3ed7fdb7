import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { listOf, quoteLines } from "../../core/text.ts";
import { lookAt } from "../look.ts";
import { recoverFilesOf } from "../recovery.ts";
import { conflictPrompt, updateFromBase } from "../updating.ts";
import { freezeChange, landingOnBranch } from "./freezing.ts";
import { branchRef, type Entry, type LandingDeps, rebuildRef } from "./models.ts";
import type { Store } from "./store.ts";

export function canRepair({ sessions }: LandingDeps, { sessionId, repairs, fixAttempts }: Entry): boolean {
  return repairs < fixAttempts && sessions.latestTurn(sessionId) !== undefined;
}

function failurePrompt({ onto, checks, fault }: Entry): string {
  const reports = checks
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `The output of \`${command}\` ends:\n\n${quoteLines(output.trim())}`);
  return [
    `Your work now stands on the latest ${onto}, and could not land there. ${fault?.message ?? ""}`,
    ...reports,
    `Fix the cause. Keep what is on ${onto} working, and do not weaken the checks or the tests.`,
  ].join("\n\n");
}

function tipOf({ projects }: LandingDeps, { project, onto, rebuildId }: Entry): Promise<string> {
  return projects.trees(project).lookUp(rebuildId ? rebuildRef(rebuildId) : branchRef(onto));
}

/** Puts the session on the branch's tip, and says what is wrong there, if anything is. */
async function handBack(deps: LandingDeps, entry: Entry): Promise<string | undefined> {
  const { sessionId, onto } = entry;
  const commit = await tipOf(deps, entry);
  const conflicts = await deps.execution.sessions.whileIdle(sessionId, async () => {
    await recoverFilesOf(deps, sessionId);
    const known = (await lookAt(deps, deps.sessions.get(sessionId))).session;
    // Markers that an earlier attempt left come first.
    if (known.workspace.conflicts.length > 0) return known.workspace.conflicts;
    return (await updateFromBase(deps, known, { from: onto, commit, resolve: true })).conflicts;
  });
  if (conflicts.length === 0 && entry.conflicts.length > 0) return undefined;
  return conflicts.length > 0 ? conflictPrompt({ from: onto, conflicts }) : failurePrompt(entry);
}

async function repairTurn(deps: LandingDeps, store: Store, entry: Entry, env: Environment, signal: AbortSignal) {
  const { id, sessionId } = entry;
  const { runs } = deps.execution;
  const key = `${id} repair ${entry.repairs}`;
  const prompt = runs.attemptsOf(key)[0]?.prompt ?? (await handBack(deps, entry));
  if (!prompt) return undefined;
  const { timeoutSeconds, maxTokens, maxCostUsd } = deps.sessions.latestTurn(sessionId)?.settings ?? {};
  // A check's output is no request of the user's, so an `@word` in it names no file.
  const turn = {
    prompt,
    sessionId,
    env,
    mode: "edit" as const,
    noInput: entry.noInput,
    literal: true,
    fixAttempts: 0,
    timeoutSeconds,
    maxTokens,
    maxCostUsd,
  };
  return runs.ensure(key, { turn }, { signal, onRun: (run) => store.change(id, { repairRunId: run.id }) });
}

function giveUp(store: Store, entry: Entry, { message, remedy }: Pick<GigaError, "message" | "remedy">): void {
  const error = { code: entry.fault?.code ?? "conflict", message: `${entry.fault?.message} ${message}`, remedy };
  store.finish(entry.id, { status: entry.conflicts.length > 0 ? "conflict" : "failed", error });
}

function needsReview({ sessionId, onto }: Entry): GigaError {
  return new GigaError("stale_review", {
    message: "Its agent repaired it, so it is no longer what you reviewed.",
    remedy: `\`giga diff ${sessionId}\` shows what differs. Then \`giga land ${sessionId} --onto ${onto}\`.`,
  });
}

/** Takes what the agent made of it back into the queue, or holds it for review. */
async function takeRepair(deps: LandingDeps, store: Store, entry: Entry, signal: AbortSignal): Promise<void> {
  const { id, sessionId } = entry;
  const look = await lookAt(deps, deps.sessions.get(sessionId));
  const { conflicts, allReviewed, reviewedDigest, path } = look.session.workspace;
  const earlier = await landingOnBranch(store, look.trees, sessionId, await tipOf(deps, entry));
  const change = conflicts.length === 0 ? await freezeChange(deps, look, id, earlier) : undefined;
  signal.throwIfAborted();

  if (conflicts.length > 0 && canRepair(deps, entry)) {
    store.change(id, { repairs: entry.repairs + 1, repairRunId: null });
  } else if (conflicts.length > 0) {
    const remedy = `Resolve them in ${path}, then land it again.`;
    giveUp(store, entry, { message: `Its agent left conflict markers in ${listOf(conflicts, 20)}.`, remedy });
  } else if (!change) {
    const remedy = `\`giga rewind ${sessionId}\` takes that turn back.`;
    giveUp(store, entry, { message: "Its agent's repair left nothing of the change.", remedy });
  } else if (!entry.unreviewed && (entry.isPinned || reviewedDigest !== null) && !allReviewed) {
    store.finish(id, { status: "needs-review", change, reviewed: false, error: needsReview(entry).toJSON() });
  } else {
    const reviewed = entry.reviewed && allReviewed;
    store.change(id, { status: "queued", change, reviewed, fault: null, conflicts: [], place: store.lastPlace() });
  }
}

/** Sees a landing that is `repairing` through to its next status. After a restart it is called again. */
export async function repair(deps: LandingDeps, store: Store, id: string, env: Environment, signal: AbortSignal) {
  try {
    while (store.get(id).status === "repairing") {
      const entry = store.get(id);
      const run = await repairTurn(deps, store, entry, env, signal);
      // The queue's own checks decide, so a check that failed in the session is no reason to stop.
      if (run?.error && run.error.code !== "check_failed") {
        return giveUp(store, entry, { ...run.error, message: `Its agent could not repair it: ${run.error.message}` });
      }
      await deps.execution.sessions.whileIdle(entry.sessionId, () => takeRepair(deps, store, entry, signal));
    }
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof GigaError)) throw error;
    giveUp(store, store.get(id), {
      message: `It could not go back to its agent: ${error.message}`,
      remedy: error.remedy,
    });
  }
}
