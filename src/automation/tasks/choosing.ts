import type { TaskRecord } from "./models.ts";

export type Candidate = Pick<TaskRecord, "id" | "after" | "state" | "step" | "isDropping">;

export interface Room<Task> {
  /** How many more agents may work now. */
  slots: number;
  /** Whether its agent would only wait at a usage limit. */
  isPaused(task: Task): boolean;
}

const isDone = (task: Candidate | undefined): boolean =>
  (task?.state === "staged" && !task.isDropping) || task?.state === "accepted";

/** The tasks to start now, oldest first. One that needs only its landing takes no slot. */
export function tasksToStart<Task extends Candidate>(tasks: readonly Task[], { slots, isPaused }: Room<Task>): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const ready = tasks.filter(
    ({ state, isDropping, after }) => state === "todo" && !isDropping && after.every((id) => isDone(byId.get(id))),
  );
  const turns = ready.filter((task) => task.step === "turn" && !isPaused(task));
  return [...ready.filter(({ step }) => step === "land"), ...turns.slice(0, Math.max(0, slots))];
}
