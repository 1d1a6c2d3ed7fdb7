import type { Run, RunRequest } from "../../../contracts/execution.ts";
import type { TaskSettings } from "../../../contracts/tasks.ts";
import { timestamp } from "../../../core/clock.ts";
import { type ErrorBody, toGigaError } from "../../../core/errors.ts";
import { truncate } from "../../../core/text.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { errorOfLanding, landingsEnded } from "../landings.ts";
import { type TaskRecord, type TaskSignal, turnKeyOf } from "../lifecycle.ts";
import { BLOCKING_FAULTS } from "../models.ts";
import { settingsFor } from "../settings.ts";
import { markCommits } from "../staging/marks.ts";
import { endWork } from "./stopping.ts";

// One task goes through a turn of its agent, then the landing queue, then the proof of its tests. Each step can be
// asked for again, so after a restart the same functions go on from the task's state.

const MAX_ANSWER_LENGTH = 1000;

export interface Assignment extends Asker {
  context: BacklogContext;
  id: string;
  /** The settings that the backlog was started with. */
  shared: TaskSettings;
}

function hasSession({ deps }: BacklogContext, { sessionId }: TaskRecord): boolean {
  const state = deps.sessions.session(sessionId ?? "")?.workspace.state;
  return state !== undefined && state !== "discarded";
}

export function blockOrFail(error: ErrorBody): TaskSignal {
  if (!BLOCKING_FAULTS.has(error.code)) return { type: "fail", error };
  const remedy = `${error.remedy.replace(/ ?Then run `giga retry`\./, "")} Then run \`giga task start\`.`;
  return { type: "block", error: { ...error, remedy } };
}

function requestFor({ context, shared }: Assignment, task: TaskRecord, feedback: string | null): RunRequest {
  const settings = { ...settingsFor(task.settings, shared), mode: "edit" as const };
  if (task.sessionId && hasSession(context, task)) {
    // An @word in a check's output or in an issue names no file of the user's.
    const literal = feedback === null ? settings.literal : true;
    return { ...settings, literal, sessionId: task.sessionId, prompt: feedback ?? task.prompt };
  }
  const prompt = [task.prompt, feedback].filter(Boolean).join("\n\n");
  const base = `refs/heads/${context.store.backlog().onto}`;
  return { ...settings, prompt, base, cwd: task.project, title: task.title };
}

function changedNothing({ id }: TaskRecord, { text }: Run): ErrorBody {
  const answer = truncate(text.trim(), MAX_ANSWER_LENGTH);
  return {
    code: "agent_failed",
    message: answer ? `Its agent changed nothing, and answered: ${answer}` : "Its agent changed nothing.",
    remedy: `\`giga task redo ${id} "…"\` tells it more.`,
  };
}

async function takeTurn(assignment: Assignment, task: TaskRecord, feedback: string | null): Promise<TaskSignal> {
  const { context, id, env, signal } = assignment;
  const { deps, store } = context;
  const turn = { ...requestFor(assignment, task, feedback), env, variables: {} };
  const run = await deps.execution.runs.ensure(
    turnKeyOf(task),
    { turn },
    {
      signal,
      stoppedAt: timestamp(deps.clock),
      onRun: ({ sessionId }) => store.signal(id, { type: "began", sessionId }),
    },
  );
  // The queue's checks decide, since a check can also fail by chance, or on the branch itself.
  if (run.error && run.error.code !== "check_failed") {
    const remedy = BLOCKING_FAULTS.has(run.error.code) ? run.error.remedy : `\`giga task redo ${id}\` tries again.`;
    return blockOrFail({ ...run.error, remedy });
  }
  const { changes, changeState } = deps.sessions.get(run.sessionId);
  const isUnchanged = task.versions.length > 0 ? changeState === "landed" : changes.files === 0;
  return isUnchanged ? { type: "unchanged", error: changedNothing(task, run) } : { type: "changed" };
}

async function land({ context, env, signal, shared }: Assignment, task: TaskRecord, id: string): Promise<TaskSignal> {
  const { deps, store } = context;
  if (!deps.landings.find(id) && !hasSession(context, task)) return { type: "session-lost" };
  const sessionId = task.sessionId ?? "";
  const { onto, base } = store.backlog();
  const { checks, fixAttempts = 0 } = settingsFor(task.settings, shared);
  const hasUsedItsAttempts = fixAttempts === 0 || deps.sessions.latestTurn(sessionId)?.error?.code === "check_failed";
  const queued = await deps.landings.add({
    id,
    changes: [{ sessionId, subject: task.subject }],
    onto,
    follows: base ?? undefined,
    env,
    checks: shared.checks && checks,
    // Whoever redoes a task wants its agent to see the conflict.
    fixAttempts: task.isRedo ? Math.max(1, fixAttempts) : fixAttempts,
    repairsOnlyConflicts: hasUsedItsAttempts,
    unreviewed: true,
    confirmed: true,
  });
  const [landing = deps.landings.get(id)] = await landingsEnded(deps, queued, signal);
  const { status, commit } = landing;
  if (!commit) return { type: status === "blocked" ? "block" : "fail", error: errorOfLanding(task.id, landing) };
  // The next look at the branches tries again.
  await markCommits(context, [{ task, landings: [landing] }]).catch(() => {});
  return { type: "landed", commit };
}

/** A proof that cannot be had leaves `tests` open, and the task staged. */
async function prove({ context: { deps, store }, id, env, signal }: Assignment): Promise<void> {
  const sessionId = store.get(id).sessionId ?? "";
  try {
    const checks = deps.sessions.latestTurn(sessionId)?.settings.checks ?? [];
    const proof = await deps.execution.commands.prove({ sessionId, env, checks, noInput: true }, signal);
    deps.sessions.update(sessionId, { seenRunId: proof.run.id });
    store.signal(id, { type: "proved", proof });
  } catch (error) {
    if (!signal.aborted) deps.logger.error(`Could not prove the tests of the task ${id}`, error);
  }
}

export const needsProof = ({ sessionId, tests, state }: TaskRecord): boolean =>
  sessionId !== null && tests === null && (state.is === "staged" || state.is === "accepted");

/** Takes a task as far as it goes. When `signal` aborts, it returns and leaves the task as it is. */
export async function workOn(assignment: Assignment): Promise<void> {
  const { context, id, signal } = assignment;
  const { deps, store } = context;
  try {
    for (let task = store.get(id); ; task = store.get(id)) {
      const { state } = task;
      signal.throwIfAborted();
      if (state.is === "working") endWork(context, id, await takeTurn(assignment, task, state.feedback));
      else if (state.is === "landing") endWork(context, id, await land(assignment, task, state.landingId));
      else break;
    }
  } catch (thrown) {
    if (signal.aborted) return;
    const error = toGigaError(thrown);
    // The service is stopping, and the next one goes on from here.
    if (error.code === "service_unavailable") throw error;
    if (error.code === "internal") deps.logger.error(`The task ${id} hit a bug`, thrown);
    endWork(context, id, blockOrFail(error.toJSON()));
  }
  if (needsProof(store.get(id))) await prove(assignment);
}
