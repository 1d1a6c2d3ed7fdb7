import { MAX_TASKS } from "../../contracts/tasks.ts";
import { GigaError } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import type { Records } from "../../runtime/api.ts";
import { Backlog, TaskRecord } from "./models.ts";

/** One project's tasks. The service is their only writer, so they are read from storage once. */
export interface TaskStore {
  project: string;
  /** Oldest first. */
  all(): TaskRecord[];
  find(id: string): TaskRecord | undefined;
  /** Takes an id or a unique prefix. */
  get(typed: string): TaskRecord;
  /** Stores all of them or none. */
  save(tasks: readonly TaskRecord[]): void;
  change(id: string, changes: Partial<TaskRecord>): TaskRecord;
  backlog(): Backlog;
  changeBacklog(changes: Partial<Backlog>): Backlog;
  watch(listener: () => void): () => void;
}

function notOneTask(typed: string, matches: string[]): GigaError {
  if (matches.length > 1) {
    return new GigaError("ambiguous_id", {
      message: `${typed} is the start of several tasks: ${listOf(matches, 5)}.`,
      remedy: "Give more of the name.",
    });
  }
  return new GigaError("not_found", {
    message: `This project has no task named ${typed}.`,
    remedy: "`giga task list` shows its tasks.",
  });
}

export function openTaskStore(records: Records, project: string): TaskStore {
  const stored = records.list("task", { project, limit: MAX_TASKS }).map((record) => TaskRecord.parse(record));
  const tasks = new Map(stored.reverse().map((task) => [task.id, task]));
  const listeners = new Set<() => void>();

  function tell(): void {
    for (const listener of listeners) queueMicrotask(listener);
  }

  function get(typed: string): TaskRecord {
    const exact = tasks.get(typed.normalize("NFC"));
    if (exact) return exact;
    const matches = typed ? [...tasks.values()].filter(({ id }) => id.startsWith(typed)) : [];
    if (matches[0] && matches.length === 1) return matches[0];
    throw notOneTask(
      typed,
      matches.map(({ id }) => id),
    );
  }

  function save(changed: readonly TaskRecord[]): void {
    if (changed.length === 0) return;
    records.transaction(() => {
      for (const task of changed) records.put("task", `${project} ${task.id}`, { project, active: false }, task);
    });
    for (const task of changed) tasks.set(task.id, task);
    tell();
  }

  const backlog = (): Backlog => Backlog.parse(records.get("backlog", project) ?? {});

  return {
    project,
    get,
    save,
    backlog,
    all: () => [...tasks.values()],
    find: (id) => tasks.get(id),
    change(id, changes) {
      const task = { ...get(id), ...changes };
      save([task]);
      return task;
    },
    changeBacklog(changes) {
      const changed = { ...backlog(), ...changes };
      records.put("backlog", project, { project, active: false }, changed);
      tell();
      return changed;
    },
    watch(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
