import { deferred, settlesWithin } from "../../../core/concurrency.ts";
import type { BacklogContext } from "../context.ts";
import { turnKeyOf } from "../lifecycle.ts";

const LEAST_PATIENCE_MS = 2000;

/** Its agent has finished, and its change is not yet in the queue. */
function isOnItsWay(context: BacklogContext, id: string): boolean {
  const { deps, store } = context;
  const task = store.get(id);
  if (task.state.is === "landing") return !deps.landings.find(task.state.landingId);
  const run = task.state.is === "working" && deps.execution.runs.attemptsOf(turnKeyOf(task)).at(-1);
  if (!run || run.status === "waiting") return false;
  const phases = deps.execution.runs.courseOf(run);
  return phases.lastIndexOf("checks") > phases.lastIndexOf("turn");
}

/**
 * Call it before a task's change is queued. The queue then waits a little for the tasks whose agents have finished too,
 * so that one round of checks serves them all.
 */
export function gather(context: BacklogContext, id: string): void {
  if (context.isGathering) return;
  const { deps, store } = context;
  const expected = [...context.atWork.keys()].filter((other) => other !== id && isOnItsWay(context, other));
  if (expected.length === 0) return;

  const arrived = deferred();
  function look(): void {
    if (![id, ...expected].some((one) => isOnItsWay(context, one))) arrived.resolve();
  }
  const stops = [store.watch(look), deps.landings.watch(look)];
  const { project, onto, rehearsal } = store.backlog();
  // Each has its own checks and a trial before it.
  const patience = LEAST_PATIENCE_MS + 2 * (rehearsal?.checksMs ?? 0);
  context.isGathering = true;
  const gathered = settlesWithin(arrived.promise, patience).then(() => {
    for (const stop of stops) stop();
    context.isGathering = false;
  });
  deps.landings.waitFor(project, onto, gathered);
}
