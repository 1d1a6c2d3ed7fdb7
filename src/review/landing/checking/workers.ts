import { setTimeout as sleep } from "node:timers/promises";
import type { KeyedLock } from "../../../core/concurrency.ts";
import type { Environment } from "../../../core/environment.ts";
import { constantError, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { CANCELED } from "../../../runtime/api.ts";
import { moveEffect } from "../arriving/moving.ts";
import { pushLanded } from "../arriving/pushing.ts";
import { endRebuild, openRebuild } from "../arriving/rebuilding.ts";
import { type Entry, isWaiting } from "../lifecycle.ts";
import { branchRef, keyOf, type LandingDeps, type Target, worktreeKeyOf } from "../models.ts";
import type { Store } from "../store.ts";
import { askForHost } from "./asking.ts";
import { type LaneContext, openLane } from "./branch-lane.ts";
import { advance } from "./lane.ts";
import { repair } from "./repairs.ts";
import { createVerdicts } from "./verdicts.ts";

/** How long the queue rests when it cannot even record a fault, as on a full disk. */
const REST_MS = 5000;

export const WITHDRAWN = constantError("canceled", () => say("landing.withdrawn"));

const SESSION_GONE = constantError("canceled", () => say("landing.sessionGone"));

/** Does the queue's work: one loop for each branch that has any, and one task for each repair or question. */
export interface Workers {
  wake(target: Target): void;
  /** Ends the check or the repair that this landing is in. */
  interrupt(id: string): Promise<void>;
  isBusy(): boolean;
  stop(): Promise<void>;
}

interface Shared {
  deps: LandingDeps;
  store: Store;
  lock: KeyedLock;
  onStep(): void;
}

interface Task {
  controller: AbortController;
  /** The landings that it is about now. */
  ids: string[];
}

type Memory = Pick<LaneContext, "verdicts" | "merges">;

/** While a branch is rebuilt, only the rebuild's landings go on. */
function openWork({ deps, store }: Shared, target: Target) {
  const [rebuild] = store.rebuilds(target);
  const unfinished = store.unfinished(target).filter(({ rebuildId }) => rebuildId === (rebuild?.id ?? null));
  // One that lost its environment in a restart waits for another.
  const ready = unfinished.filter(({ id }) => deps.environments.of(id));
  return {
    rebuild,
    waiting: ready.filter(isWaiting),
    unpushed: ready.filter(({ state }) => state.is === "pushing"),
    isRebuilt: rebuild !== undefined && unfinished.length === 0,
  };
}

function dropOrphans({ deps, store }: Shared, waiting: Entry[]): void {
  for (const { id, sessionId, sourceId } of waiting) {
    const state = deps.sessions.session(sessionId)?.workspace.state ?? "discarded";
    if (state === "discarded" && !sourceId) store.signal(id, { type: "cancel", error: SESSION_GONE.toJSON() });
  }
}

async function takeStep(shared: Shared, target: Target, memory: Memory, task: Task): Promise<void> {
  const { deps, store, lock } = shared;
  const { signal } = task.controller;
  const key = keyOf(target);
  task.ids = openWork(shared, target)
    .waiting.slice(0, 1)
    .map(({ id }) => id);
  await deps.runtime.sideEffects.recover(moveEffect(deps, store, true), key);

  const { rebuild, waiting, unpushed, isRebuilt } = openWork(shared, target);
  const environmentOf = ({ id }: Entry): Environment => deps.environments.of(id) ?? {};
  if (rebuild && isRebuilt) return lock(key, () => endRebuild(deps, store, rebuild));
  if (unpushed[0] && !waiting.some(({ push }) => push)) {
    return pushLanded(deps, store, unpushed, environmentOf(unpushed[0]), signal);
  }
  const context: LaneContext = {
    ...memory,
    project: target.project,
    onto: target.onto,
    deps,
    store,
    signal,
    environmentOf,
    ref: rebuild ? await openRebuild(deps, store, rebuild) : branchRef(target.onto),
    waiting() {
      const now = openWork(shared, target);
      return now.rebuild?.id === rebuild?.id ? now.waiting : [];
    },
    focusOn(entries) {
      task.ids = entries.map(({ id }) => id);
    },
    exclusively(work) {
      dropOrphans(shared, context.waiting());
      return lock(key, work);
    },
  };
  dropOrphans(shared, waiting);
  memory.verdicts.followRules();
  await advance(openLane(context));
}

/** A fault that is no change's own holds up the landings that the step was about, and the rest go on. */
function holdUp({ deps, store }: Shared, ids: string[], thrown: unknown): void {
  const error = toGigaError(thrown);
  if (error.code === "internal") deps.logger.error("The landing queue hit a bug", thrown);
  const held = ids.map(store.get).filter(isWaiting);
  if (held.length === 0) throw error;
  for (const { id } of held) {
    if (error.code === "canceled") store.signal(id, { type: "cancel", error: WITHDRAWN.toJSON() });
    else store.signal(id, { type: "block", error: error.toJSON() });
  }
}

export function createWorkers(shared: Shared): Workers {
  const { deps, store } = shared;
  const stopping = new AbortController();
  const tasks = new Set<Task>();
  const running = new Map<string, Promise<void>>();

  async function asTask(ids: string[], work: (task: Task) => Promise<void>): Promise<void> {
    const task = { controller: new AbortController(), ids };
    tasks.add(task);
    try {
      await work(task);
    } catch (error) {
      if (!task.controller.signal.aborted) holdUp(shared, task.ids, error);
    } finally {
      tasks.delete(task);
    }
  }

  function hasWork(target: Target): boolean {
    const { waiting, unpushed, isRebuilt } = openWork(shared, target);
    return !stopping.signal.aborted && (waiting.length > 0 || unpushed.length > 0 || isRebuilt);
  }

  async function rest(error: unknown): Promise<void> {
    deps.logger.error("The landing queue could not go on", error);
    await sleep(REST_MS, undefined, { signal: stopping.signal }).catch(() => {});
  }

  async function work(target: Target): Promise<void> {
    const memory = { verdicts: createVerdicts(deps, target), merges: new Map() };
    do {
      await asTask([], (task) =>
        shared.lock(worktreeKeyOf(target), () => takeStep(shared, target, memory, task)),
      ).catch(rest);
      shared.onStep();
      startAsides(target);
    } while (hasWork(target));
    running.delete(keyOf(target));
  }

  function startAsides(target: Target): void {
    for (const { id, state } of store.unfinished(target)) {
      const env = deps.environments.of(id);
      const isAside = state.is === "repairing" || state.is === "asking";
      if (!isAside || !env || running.has(id) || stopping.signal.aborted) continue;
      const done = asTask([id], ({ controller: { signal } }) =>
        state.is === "asking" ? askForHost(deps, store, id, signal) : repair(deps, store, id, env, signal),
      ).catch(rest);
      const ended = done.then(() => {
        running.delete(id);
        wake(target);
      });
      running.set(id, ended);
    }
  }

  function wake(target: Target): void {
    startAsides(target);
    if (!running.has(keyOf(target)) && hasWork(target)) running.set(keyOf(target), work(target));
  }

  return {
    wake,
    isBusy: () => running.size > 0,
    async interrupt(id) {
      for (const { controller, ids } of tasks) if (ids.includes(id)) controller.abort(CANCELED);
      await running.get(id);
    },
    async stop() {
      stopping.abort();
      for (const { controller } of tasks) controller.abort(CANCELED);
      await Promise.all(running.values());
    },
  };
}
