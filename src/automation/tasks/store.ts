import { isDeepStrictEqual } from "node:util";
import { createChanges } from "../../core/changes.ts";
import { theOnly } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { Records } from "../../runtime/api.ts";
import { TaskRecord, type TaskSignal, transition } from "./lifecycle.ts";
import { Backlog } from "./models.ts";

/** One project's tasks. The service is their only writer, so they are read from storage once. */
export interface TaskStore {
  project: string;
  /** Oldest first. */
  all(): TaskRecord[];
  find(id: string): TaskRecord | undefined;
  /** Takes an id or a unique prefix. */
  get(typed: string): TaskRecord;
  add(tasks: readonly TaskRecord[]): void;
  /** Applies the signals that fit, in order, and stores the result once. */
  signal(id: string, ...signals: TaskSignal[]): TaskRecord;
  delete(id: string): void;
  /** Stores all that `work` changes, or none of it. */
  transaction(work: () => void): void;
  backlog(): Backlog;
  saveBacklog(backlog: Backlog): void;
  /** Tells those who watch of a change that is stored elsewhere, or not at all. */
  tell(): void;
  watch(listener: () => void): () => void;
}

export function projectsWithTasks(records: Records): string[] {
  const table = records.table("tasks", TaskRecord.pick({ project: true, id: true }), (task) => task);
  return [...new Set(table.list({}).map(({ project }) => project))];
}

export function openTaskStore(records: Records, project: string): TaskStore {
  const table = records.table("tasks", TaskRecord, ({ id }) => ({ project, id }));
  const backlogs = records.table("backlogs", Backlog, () => ({ project }));
  const changes = createChanges();
  const load = () =>
    new Map(
      table
        .list({ project })
        .reverse()
        .map((task) => [task.id, task]),
    );
  let tasks = load();
  let isTelling = false;

  /** Once for all the changes of one step, and only when they are stored. */
  function tell(): void {
    if (isTelling) return;
    isTelling = true;
    queueMicrotask(() => {
      isTelling = false;
      changes.tell();
    });
  }

  function get(typed: string): TaskRecord {
    const exact = tasks.get(typed.normalize("NFC"));
    if (exact) return exact;
    const matches = typed ? [...tasks.values()].filter(({ id }) => id.startsWith(typed)) : [];
    const ids = matches.map(({ id }) => id);
    return theOnly(matches, (isAmbiguous) =>
      isAmbiguous ? say("tasks.ambiguous", { typed, tasks: listOf(ids, 5) }) : say("tasks.unknown", { typed }),
    );
  }

  function put(task: TaskRecord): void {
    table.put(task);
    tasks.set(task.id, task);
    tell();
  }

  function transaction(work: () => void): void {
    try {
      records.transaction(work);
    } catch (error) {
      tasks = load();
      throw error;
    }
  }

  return {
    project,
    get,
    tell,
    transaction,
    all: () => [...tasks.values()],
    find: (id) => tasks.get(id),
    add: (added) => transaction(() => added.forEach(put)),
    signal(id, ...signals) {
      const before = get(id);
      const after = signals.reduce((task, signal) => transition(task, signal) ?? task, before);
      if (!isDeepStrictEqual(after, before)) put(after);
      return get(id);
    },
    delete(id) {
      table.delete({ project, id });
      tasks.delete(id);
      tell();
    },
    backlog: () => backlogs.find({ project }) ?? Backlog.parse({ project }),
    saveBacklog(backlog) {
      backlogs.put(backlog);
      tell();
    },
    watch: changes.watch,
  };
}
