import { atLevel } from "../../../../src/contracts/finding-words.ts";
import type { Task, TaskReport } from "../../../../src/contracts/tasks.ts";

const TO_DECIDE = ["held", "toLook", "needsYou", "staged", "failed"] as const;
const OTHERS = ["deciding", "inReview", "paused", "unfinished", "accepted"] as const;

type Group = (typeof TO_DECIDE | typeof OTHERS)[number];

export const isDeciding = ({ decision }: Task): boolean => decision?.error === null;

/** It asks nothing more of a person. */
export const isDecided = (task: Task): boolean => isDeciding(task) || ["accepted", "dropped"].includes(task.status);

/** The report's tasks in its order, each once. A task does not change its place because its diff has been seen. */
export function groupsOf(report: TaskReport): [Group, Task[]][] {
  const { held, needsYou, failed, paused, unfinished, accepted } = report;
  const inReview = report.staged.filter(({ pullRequest }) => pullRequest?.state === "OPEN" && !pullRequest.problem);
  const staged = report.staged.filter((task) => !inReview.includes(task));
  const toLook = staged
    .filter(({ findings }) => atLevel(findings, "hold", "look").length > 0)
    .toSorted((one, other) => one.createdAt.localeCompare(other.createdAt) || one.id.localeCompare(other.id));
  const deciding = [held, needsYou, report.staged, failed, paused, unfinished].flat().filter(isDeciding);
  const lists = { held, toLook, needsYou, staged, failed, deciding, inReview, paused, unfinished, accepted };
  const placed = new Set<string>();
  return [...TO_DECIDE, ...OTHERS].map((group) => {
    const fits = (task: Task) =>
      isDeciding(task) === (group === "deciding") && !placed.has(task.id) && placed.add(task.id);
    return [group, lists[group].filter(fits)];
  });
}

/** Those that wait for a person's word. One that only stands behind another does not. */
export const toDecide = (report: TaskReport): Task[] =>
  groupsOf(report)
    .filter(([group]) => TO_DECIDE.some((open) => open === group))
    .flatMap(([, tasks]) => tasks.filter(({ blockedBy }) => !blockedBy));

/** The tasks that are linked to this one, directly or not, and are neither closed nor decided. */
export function openRelatives(tasks: readonly Task[], id: string, side: "earlier" | "later"): Task[] {
  const open = tasks.filter((task) => task.status !== "accepted" && task.status !== "dropped");
  const reached = new Set([id]);
  for (const known of reached) {
    const earlier = () => open.find((task) => task.id === known)?.after ?? [];
    const later = () => open.flatMap((task) => (task.after.includes(known) ? task.id : []));
    for (const other of side === "earlier" ? earlier() : later()) reached.add(other);
  }
  return open.filter((task) => task.id !== id && reached.has(task.id) && !isDeciding(task));
}
