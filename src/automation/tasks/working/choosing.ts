import { blockedBy } from "../graph.ts";
import { nextStepOf, type TaskRecord } from "../lifecycle.ts";

/** How much disk a night may take beyond one copy of the set-up for each slot. */
const SPARE_BYTES = 250 * 2 ** 20;

/** How many tasks may give their slot to the next while their checks and trials run. Each has a copy of the set-up. */
export function slotsToLend(parallel: number, bytesOfCopy: number): number {
  return parallel === 1 ? 0 : Math.min(parallel, Math.floor(SPARE_BYTES / bytesOfCopy));
}

export interface Room {
  /** How many more agents may work now. */
  slots: number;
  /** Whether its agent would only wait at a usage limit. */
  isPaused(task: TaskRecord): boolean;
}

/** The tasks to start now, oldest first. One that needs only its landing takes no slot. */
export function tasksToStart(tasks: readonly TaskRecord[], { slots, isPaused }: Room): TaskRecord[] {
  const idsOf = (...states: TaskRecord["state"]["is"][]): string[] =>
    tasks.filter(({ state }) => states.includes(state.is)).map(({ id }) => id);
  const done = new Set(idsOf("staged", "accepted"));
  const dropping = idsOf("dropping");
  const doomed = dropping.length > 0 ? blockedBy(tasks, dropping) : new Map();
  const ready = tasks.filter(
    ({ id, state, after }) => state.is === "todo" && !doomed.has(id) && after.every((earlier) => done.has(earlier)),
  );
  const turns = ready.filter((task) => nextStepOf(task).kind === "turn" && !isPaused(task));
  return [...ready.filter((task) => nextStepOf(task).kind === "land"), ...turns.slice(0, Math.max(0, slots))];
}
