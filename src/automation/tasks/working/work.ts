import type { Run, RunRequest } from "../../../contracts/execution.ts";
import { BLOCKING_FAULTS, PASSED_LIMITS } from "../../../contracts/limits.ts";
import { timestamp } from "../../../core/clock.ts";
import { type ErrorBody, toGigaError } from "../../../core/errors.ts";
import { adviceIn, advised, joined, type MessageId, say } from "../../../core/messages/say.ts";
import { keepEnd, truncate } from "../../../core/text.ts";
import type { BacklogContext } from "../context.ts";
import { type TaskRecord, type TaskSignal, turnKeyOf } from "../lifecycle.ts";
import { limitsFor, settingsFor } from "../settings.ts";
import { type Assignment, hasSession, land } from "./landing.ts";
import { endWork } from "./stopping.ts";

// One task goes through a turn of its agent, and then, unless its findings hold it, the landing queue. Each step can be
// asked for again, so after a restart the same functions go on from the task's state.

const MAX_ANSWER_LENGTH = 1000;

/** A task goes on at the next start, and not by a command for its run. */
const ADVICE_FOR_RUNS: readonly MessageId[] = ["runs.thenRetry", "agents.retryOrHandOver", "agents.waitOrHandOver"];

function block(error: ErrorBody): TaskSignal {
  const own = adviceIn(error).filter(({ id }) => !ADVICE_FOR_RUNS.some((other) => other === id));
  return { type: "block", error: { code: error.code, ...advised(error, ...own, say("tasks.thenStart")) } };
}

export const blockOrFail = (error: ErrorBody): TaskSignal =>
  BLOCKING_FAULTS.has(error.code) ? block(error) : { type: "fail", error };

/** Until its agent has the prompt, nothing of the task's own has run. */
const hadBegun = (context: BacklogContext, run: Run): boolean =>
  context.deps.execution.runs.courseOf(run).some((phase) => phase === "turn" || phase === "checks");

function endingOfFailed(context: BacklogContext, id: string, run: Run, error: ErrorBody): TaskSignal {
  if (BLOCKING_FAULTS.has(error.code) || (error.code !== "canceled" && !hadBegun(context, run))) return block(error);
  const own = PASSED_LIMITS.has(error.code) ? adviceIn(error) : [];
  return { type: "fail", error: { code: error.code, ...advised(error, ...own, say("tasks.tryAgain", { id })) } };
}

function requestFor({ context, shared }: Assignment, task: TaskRecord, feedback: string | null): RunRequest {
  const chosen = settingsFor(task.settings, shared);
  const settings = {
    ...chosen,
    ...limitsFor(context, chosen),
    timeoutSeconds: null,
    mode: "edit" as const,
    prove: true,
  };
  if (task.sessionId && hasSession(context, task)) {
    // An @word in a check's output or in an issue names no file of the user's.
    const literal = feedback === null ? settings.literal : true;
    return { ...settings, literal, sessionId: task.sessionId, prompt: feedback ?? task.prompt };
  }
  const prompt = [task.prompt, feedback].filter(Boolean).join("\n\n");
  const base = `refs/heads/${context.store.backlog().onto}`;
  return { ...settings, prompt, base, cwd: task.project, title: task.title };
}

/** Choices may be listed under it. */
function endsWithQuestion(answer: string): boolean {
  const lastSaid = answer.split("\n").findLast((line) => line.includes("?") || !/^\s*(([-*]|\d+[.)]) |$)/.test(line));
  return /[?？][\s*_`"')]*$/.test(keepEnd(lastSaid ?? "", 20));
}

function changedNothing({ id }: TaskRecord, { text }: Run): ErrorBody {
  const answer = truncate(text.trim(), MAX_ANSWER_LENGTH);
  if (endsWithQuestion(text)) {
    const question = keepEnd(text.trim(), MAX_ANSWER_LENGTH);
    return { code: "needs_answer", ...say("limits.onlyAsked", { task: id, question }) };
  }
  const what = answer ? say("tasks.onlyAnswered", { answer }) : say("tasks.changedNothing");
  return { code: "agent_failed", ...joined([what, say("tasks.tellMore", { id })]) };
}

async function takeTurn(assignment: Assignment, task: TaskRecord, feedback: string | null): Promise<TaskSignal> {
  const { context, id, env, signal } = assignment;
  const { deps, store } = context;
  if (deps.execution.runs.attemptsOf(turnKeyOf(task)).length === 0) await deps.execution.guard.requireRoom(signal);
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
  if (run.error?.code === "held") return { type: "changed" };
  // The queue's checks decide, since a check can also fail by chance, or on the branch itself.
  if (run.error && run.error.code !== "check_failed") return endingOfFailed(context, id, run, run.error);
  const { changes, changeState } = deps.sessions.get(run.sessionId);
  const isUnchanged = task.versions.length > 0 ? changeState === "landed" : changes.files === 0;
  return isUnchanged ? { type: "unchanged", error: changedNothing(task, run) } : { type: "changed" };
}

/** Takes a task as far as it goes. When `signal` aborts, it returns and leaves the task as it is. */
export async function workOn(assignment: Assignment): Promise<void> {
  const { context, id, signal } = assignment;
  const { deps, store } = context;
  try {
    for (let task = store.get(id); ; task = store.get(id)) {
      const { state } = task;
      signal.throwIfAborted();
      if (state.is === "working") endWork(context, id, await takeTurn(assignment, task, state.feedback));
      else if (state.is === "landing") endWork(context, id, ...(await land(assignment, task, state.landingId)));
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
}
