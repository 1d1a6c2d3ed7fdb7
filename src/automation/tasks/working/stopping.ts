import type { BacklogContext } from "../context.ts";
import { isAtWork, type TaskRecord, type TaskSignal, turnKeyOf } from "../lifecycle.ts";
import { measure } from "../reporting/summary.ts";

/** Ends the work on a task with these signals, and notes what its session has made and used. */
export function endWork({ deps, store }: BacklogContext, id: string, ...signals: TaskSignal[]): TaskRecord {
  const task = store.get(id);
  const lastRunId = deps.sessions.session(task.sessionId ?? "")?.lastRunId;
  // The report speaks for all tasks, so their runs do not each ask for attention.
  if (task.sessionId && lastRunId) deps.sessions.update(task.sessionId, { seenRunId: lastRunId });
  return store.signal(id, { type: "measured", measures: measure(deps, task) }, ...signals);
}

/** Cancels a task's run or its landing, and says how that left it. */
async function cancelStep({ deps }: BacklogContext, task: TaskRecord): Promise<TaskSignal> {
  const { state } = task;
  if (state.is !== "landing") {
    const run = deps.execution.runs.attemptsOf(turnKeyOf(task)).at(-1);
    if (run && !run.finishedAt) await deps.execution.controls.cancel(run);
    return { type: "stop" };
  }
  // It can land while the cancel waits, and is then refused.
  if (deps.landings.find(state.landingId)?.finishedAt === null) {
    await deps.landings.cancel(state.landingId).catch(() => {});
  }
  const landing = deps.landings.find(state.landingId);
  return landing?.status === "landed" ? { type: "landed", commit: landing.commit } : { type: "stop" };
}

/**
 * Stops the work on a task, and keeps its session for the next start. One that has just landed is staged.
 * The signals in `then` are applied in the same step, before a start can take the task up again.
 */
export async function putBack(context: BacklogContext, id: string, ...then: TaskSignal[]): Promise<void> {
  const { store, atWork } = context;
  for (let work = atWork.get(id); work; work = atWork.get(id)) {
    work.controller.abort();
    await work.done;
  }
  const task = store.get(id);
  if (isAtWork(task)) endWork(context, id, await cancelStep(context, task), ...then);
  else store.signal(id, ...then);
}
