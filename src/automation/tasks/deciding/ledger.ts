import * as z from "zod";
import { ErrorDetail } from "../../../contracts/serialization.ts";
import { Decision } from "../../../contracts/tasks.ts";
import type { Records } from "../../../runtime/api.ts";

const KIND = "decisions";

/** What a person decided about one task, and how that task stood then. */
const Decided = z.object({
  ...Decision.omit({ tasks: true, expect: true }).shape,
  id: z.string().describe("The same for the tasks of one decision"),
  task: z.string(),
  key: z.string(),
  attempt: z.int(),
  version: z.string().optional().describe("The landing that brought its latest commit"),
  tree: z.string().optional().describe("The files of a held task, which has no commit yet"),
  credentials: z.string(),
  error: ErrorDetail.nullable().describe("Why it came to nothing"),
});
export type Decided = z.infer<typeof Decided>;

const Stored = z.object({ project: z.string(), entries: z.array(Decided) });

/** One project's decisions that wait or came to nothing, at most one for a task. */
export interface Ledger {
  on(task: string): Decided | undefined;
  /** Oldest first, with those that are being carried out. */
  waiting(): Decided[];
  /** Stores `added` in the place of what it had on these tasks. */
  replace(tasks: readonly string[], added: readonly Decided[]): void;
}

const isWaiting = ({ error }: Decided): boolean => error === null;

export function projectsWithWaitingDecisions(records: Records): string[] {
  const all = records.list(KIND, { limit: 10_000 }).map((value) => Stored.parse(value));
  return all.flatMap(({ project, entries }) => (entries.some(isWaiting) ? project : []));
}

export function openLedger(records: Records, project: string): Ledger {
  const byTask = (entries: Decided[]) => new Map(entries.map((entry) => [entry.task, entry]));
  let known = byTask(Stored.optional().parse(records.get(KIND, project))?.entries ?? []);
  return {
    on: (task) => known.get(task),
    waiting: () => [...known.values()].filter(isWaiting),
    replace(tasks, added) {
      const replaced = new Set(tasks);
      const entries = [...[...known.values()].filter(({ task }) => !replaced.has(task)), ...added];
      records.put(KIND, project, { project, active: false }, { project, entries });
      known = byTask(entries);
    },
  };
}
