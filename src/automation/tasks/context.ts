import type { Limiter } from "../../core/concurrency.ts";
import type { AutomationDeps } from "../models.ts";
import type { TaskStore } from "./store.ts";

/** What everything about one project's backlog works with. */
export interface BacklogContext {
  deps: AutomationDeps;
  store: TaskStore;
  /** Rebuilds of the staging branch, accepts and drops take turns. */
  inTurn: Limiter;
  /** The start that is working through the backlog now. One that a redo made does `only` the tasks that were redone. */
  start: { id: string; only: Set<string> | undefined; isEnding: boolean } | undefined;
  /** The tasks that it is working on. */
  atWork: Map<string, { controller: AbortController; done: Promise<void> }>;
}
