import type { Limiter } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import type { AutomationDeps } from "../models.ts";
import type { Ledger } from "./deciding/ledger.ts";
import type { TaskStore } from "./store.ts";

/** What everything about one project's backlog works with. */
export interface BacklogContext {
  deps: AutomationDeps;
  store: TaskStore;
  /** Rebuilds of the staging branch, accepts and drops take turns. */
  inTurn: Limiter;
  /** So do the decisions that a person did not wait for. */
  deciding: Limiter;
  decisions: Ledger;
  /** The service is stopping, and leaves the decisions that wait to the next one. */
  isClosing: boolean;
  /** Turns for the removals of tasks' worktrees, which a list must not wait long for. */
  releasing: Limiter;
  /** The start that is working through the backlog now. One that a redo made does `only` the tasks that were redone. */
  start: { id: string; only: Set<string> | undefined; isEnding: boolean } | undefined;
  /** The tasks that it is working on. */
  atWork: Map<string, { controller: AbortController; done: Promise<void> }>;
  /** The queue is waiting for some of them, to check them together. */
  isGathering: boolean;
  /** The staged files, when they last passed the base branch's own tests. */
  rechecked: string | undefined;
  /** The work on the plan, while an agent answers or the checks are tried. */
  planning: { controller: AbortController; done: Promise<void> } | undefined;
  /** Requests about the plan take turns. */
  planTurn: Limiter;
  /** The commits that have a task's ref, once those have been read. */
  marked: Promise<Set<string>> | undefined;
  /** What git has said about this tip of the base branch: by commit, its own that is the same change, or null. */
  answers: { baseTip: string; onBase: Map<string, string | null> };
}

/** Whoever asked for a step that runs checks. */
export interface Asker {
  env: Environment;
  signal: AbortSignal;
}

export async function tipOf({ deps, store }: BacklogContext, branch: string | null): Promise<string> {
  return branch ? deps.projects.trees(store.project).lookUp(`refs/heads/${branch}`) : "";
}
