import type { Run, RunRequest } from "../../contracts/execution.ts";
import type { Landing } from "../../contracts/landing.ts";
import type { TaskSettings } from "../../contracts/tasks.ts";
import type { Environment } from "../../core/environment.ts";
import { type ErrorBody, toGigaError } from "../../core/errors.ts";
import { truncate } from "../../core/text.ts";
import type { BacklogContext } from "./context.ts";
import { landingsEnded } from "./landings.ts";
import { HINDRANCES, type TaskRecord } from "./models.ts";
import { settingsFor } from "./settings.ts";
import { errorOfLanding } from "./standing.ts";
import { fixesBeforeCrash, summarize } from "./summary.ts";

// One task goes through a turn of its agent, then the landing queue, then the proof of its tests. Its record says how
// far it is, so after a restart the same functions go on from there.

const MAX_ANSWER_LENGTH = 1000;

export interface Assignment extends BacklogContext {
  id: string;
  env: Environment;
  signal: AbortSignal;
  /** The settings that the backlog was started with. */
  shared: TaskSettings;
}

const keyOf = ({ project, id, attempt, step }: TaskRecord): string => `task ${project} ${id} ${step} ${attempt}`;

/** Clears what belongs to one attempt, so that the next has a key of its own. */
export function nextAttempt({ attempt }: TaskRecord): Partial<TaskRecord> {
  return { attempt: attempt + 1, request: null, runId: null, landingId: null };
}

function hasSession({ deps }: BacklogContext, { sessionId }: TaskRecord): boolean {
  const state = deps.sessions.session(sessionId ?? "")?.workspace.state;
  return state !== undefined && state !== "discarded";
}

function end(context: BacklogContext, id: string, ending: Partial<TaskRecord>): void {
  const { deps, store } = context;
  const task = store.get(id);
  const lastRunId = deps.sessions.session(task.sessionId ?? "")?.lastRunId;
  // The report speaks for all tasks, so their runs do not each ask for attention.
  if (task.sessionId && lastRunId) deps.sessions.update(task.sessionId, { seenRunId: lastRunId });
  store.change(id, { ...nextAttempt(task), work: summarize(deps, task), ...ending });
}

function fail(context: BacklogContext, id: string, error: ErrorBody): void {
  if (HINDRANCES.has(error.code)) {
    const remedy = `${error.remedy.replace(/ ?Then run `giga retry`\./, "")} Then run \`giga task start\`.`;
    end(context, id, { state: "blocked", error: { ...error, remedy } });
  } else {
    end(context, id, { state: "failed", feedback: null, error });
  }
}

function requestFor(assignment: Assignment, task: TaskRecord): RunRequest {
  const { deps, store, shared } = assignment;
  const settings = { ...settingsFor(task.settings, shared), mode: "edit" as const };
  if (task.sessionId && hasSession(assignment, task)) {
    // An @word in a check's output or in an issue names no file of the user's.
    const literal = task.feedback === null ? settings.literal : true;
    const fixAttempts = Math.max(0, (settings.fixAttempts ?? 0) - fixesBeforeCrash(deps, task.sessionId));
    return { ...settings, literal, fixAttempts, sessionId: task.sessionId, prompt: task.feedback ?? task.prompt };
  }
  const prompt = [task.prompt, task.feedback].filter(Boolean).join("\n\n");
  return { ...settings, prompt, base: `refs/heads/${store.backlog().onto}`, cwd: task.project, title: task.title };
}

/** A turn that a crash cut short is taken again, in the same session. */
async function turnOf(assignment: Assignment): Promise<Run> {
  const { deps, store, id, env, signal } = assignment;
  for (;;) {
    let task = store.get(id);
    if (!task.runId) {
      const request = task.request ?? requestFor(assignment, task);
      signal.throwIfAborted();
      store.change(id, { request });
      const { id: runId, sessionId } = await deps.execution.runs.start({ ...request, env, variables: {} }, keyOf(task));
      task = store.change(id, { runId, sessionId, request: null });
    }
    const run = await deps.execution.runs.finished(task.runId ?? "", signal);
    if (run.status !== "interrupted") return run;
    signal.throwIfAborted();
    store.change(id, nextAttempt(store.get(id)));
  }
}

function changedNothing({ id }: TaskRecord, { text }: Run): ErrorBody {
  const answer = truncate(text.trim(), MAX_ANSWER_LENGTH);
  return {
    code: "agent_failed",
    message: answer ? `Its agent changed nothing, and answered: ${answer}` : "Its agent changed nothing.",
    remedy: `\`giga task redo ${id} "…"\` tells it more.`,
  };
}

async function takeTurn(assignment: Assignment): Promise<void> {
  const { deps, store, id } = assignment;
  const run = await turnOf(assignment);
  const task = store.get(id);
  const { changes, changeState } = deps.sessions.get(run.sessionId);
  // The queue's checks decide, since a check can also fail by chance, or on the branch itself.
  if (run.error && run.error.code !== "check_failed") {
    const remedy = HINDRANCES.has(run.error.code) ? run.error.remedy : `\`giga task redo ${id}\` tries again.`;
    return fail(assignment, id, { ...run.error, remedy });
  }
  if (changeState === "landed" && task.pieces.length > 0) {
    return end(assignment, id, { state: "staged", step: "land", feedback: null, error: changedNothing(task, run) });
  }
  if (changes.files === 0 && task.pieces.length === 0) return fail(assignment, id, changedNothing(task, run));
  store.change(id, { ...nextAttempt(task), step: "land", feedback: null });
}

function recordLanded(context: BacklogContext, task: TaskRecord, { id, commit }: Landing): void {
  end(context, task.id, { state: "staged", commit, error: null, tests: null, pieces: [...task.pieces, id] });
}

async function queueLanding({ deps, store, env, shared }: Assignment, task: TaskRecord): Promise<string> {
  const sessionId = task.sessionId ?? "";
  const settings = settingsFor(task.settings, shared);
  const hasUsedItsAttempts = deps.sessions.latestTurn(sessionId)?.error?.code === "check_failed";
  const [landing] = await deps.landings.add({
    changes: [{ sessionId }],
    onto: store.backlog().onto,
    env,
    checks: shared.checks && settings.checks,
    fixAttempts: settings.fixAttempts,
    repairsOnlyConflicts: hasUsedItsAttempts,
    unreviewed: true,
    confirmed: true,
    idempotencyKey: keyOf(task),
  });
  return store.change(task.id, { landingId: landing?.id ?? null }).landingId ?? "";
}

async function land(assignment: Assignment): Promise<void> {
  const { deps, store, id, signal } = assignment;
  const landingId = store.get(id).landingId ?? (await queueLanding(assignment, store.get(id)));
  const [landing] = await landingsEnded(deps, [{ id: landingId }], signal);
  if (!landing) return;
  const task = store.get(id);
  if (landing.status === "landed") return recordLanded(assignment, task, landing);
  const error = errorOfLanding(task, landing);
  end(assignment, id, { state: landing.status === "blocked" ? "blocked" : "failed", error });
}

/** A proof that cannot be had leaves `tests` open, and the task staged. */
async function prove({ deps, store, id, env, signal }: Assignment): Promise<void> {
  const { sessionId } = store.get(id);
  if (!sessionId) return;
  try {
    const checks = deps.sessions.latestTurn(sessionId)?.settings.checks ?? [];
    const { tests, touched, run } = await deps.execution.commands.prove(
      { sessionId, env, checks, noInput: true },
      signal,
    );
    deps.sessions.update(sessionId, { seenRunId: run.id });
    const { work } = store.get(id);
    store.change(id, { tests, work: work && { ...work, touched } });
  } catch (error) {
    if (!signal.aborted) deps.logger.error(`Could not prove the tests of the task ${id}`, error);
  }
}

export const needsProof = ({ pieces, tests, state }: TaskRecord): boolean =>
  pieces.length > 0 && tests === null && (state === "staged" || state === "accepted");

/** Takes a task as far as it goes. When `signal` aborts, it returns and leaves the task as it is. */
export async function workOn(assignment: Assignment): Promise<void> {
  const { store, id, signal } = assignment;
  const isAt = (step: TaskRecord["step"]): boolean => store.get(id).state === "running" && store.get(id).step === step;
  try {
    if (isAt("land") && !hasSession(assignment, store.get(id))) store.change(id, { step: "turn" });
    if (isAt("turn")) await takeTurn(assignment);
    signal.throwIfAborted();
    if (isAt("land")) await land(assignment);
  } catch (thrown) {
    if (signal.aborted) return;
    const error = toGigaError(thrown);
    // The service is stopping, and the next one goes on from here.
    if (error.code === "service_unavailable") throw error;
    if (error.code === "internal") assignment.deps.logger.error(`The task ${id} hit a bug`, thrown);
    fail(assignment, id, error.toJSON());
  }
  if (needsProof(store.get(id))) await prove(assignment);
}

/** Stops the work on a task, and keeps its session for the next start. One that has just landed is staged. */
export async function putBack(context: BacklogContext, id: string): Promise<void> {
  const { deps, store, atWork } = context;
  atWork.get(id)?.controller.abort();
  await atWork.get(id)?.done;
  const { state, step, sessionId, runId } = store.get(id);
  if (state !== "running") return;
  if (runId && deps.runtime.job(runId)) await deps.execution.controls.cancel(deps.execution.runs.get(runId));

  const latestLanding = (): Landing | undefined =>
    step === "land" && sessionId ? deps.landings.list({ sessionId, limit: 1 })[0] : undefined;
  const queued = latestLanding();
  // It can land while the cancel waits, and is then refused.
  if (queued && !queued.finishedAt) await deps.landings.cancel(queued.id).catch(() => {});
  const landing = latestLanding();
  const task = store.get(id);
  const hasLanded = landing?.status === "landed" && !landing.sourceId && !task.pieces.includes(landing.id);
  if (hasLanded) recordLanded(context, task, landing);
  else end(context, id, { state: "todo" });
}
