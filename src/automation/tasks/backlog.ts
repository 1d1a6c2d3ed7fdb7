import * as z from "zod";
import { deferred } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { countOf, listOf } from "../../core/text.ts";
import type { Flow, Script } from "../flow.ts";
import type { Journal } from "../journal.ts";
import { keepAwake } from "./awake.ts";
import { tasksToStart } from "./choosing.ts";
import type { BacklogContext } from "./context.ts";
import { BacklogSpec, type TaskRecord } from "./models.ts";
import { settingsFor } from "./settings.ts";
import { followBase, tipOf } from "./staging.ts";
import { costOf } from "./summary.ts";
import { listTasks } from "./views.ts";
import { needsProof, putBack, workOn } from "./work.ts";

const DEFAULT_PARALLEL = 4;

const Cost = z.object({ costUsd: z.number(), costUnknown: z.boolean() });
const Limit = z.enum(["max-cost", "until"]);

/** What one start has spent, by task, and the limit that it stopped at. */
export function readSpending(journal: Journal) {
  return { costs: journal.readAll("cost/", Cost), stoppedAt: journal.read("stoppedAt", Limit) ?? null };
}

export const stillRunning = (startId: string): GigaError =>
  new GigaError("session_busy", {
    message: `The backlog is already running, as ${startId}.`,
    remedy: "Wait for it, or end it with `giga task stop`. `giga task report` says how it stands.",
  });

/** One start of a backlog, while it works. */
interface Shift {
  context: BacklogContext;
  flow: Flow;
  spec: BacklogSpec;
  costs: Map<string, z.infer<typeof Cost>>;
  /** The tasks that it has taken up. */
  taken: Set<string>;
  /** What kept an agent from working, by account. It would keep the account's other tasks from it too. */
  hindrances: Map<string, TaskRecord["error"]>;
  /** What made the work on a task throw, as when the disk is full. It ends the start. */
  faults: unknown[];
  wake(): void;
}

const isInScope = ({ start }: BacklogContext, { id }: { id: string }): boolean => start?.only?.has(id) ?? true;

function accountOf({ spec }: Shift, task: TaskRecord): string {
  const { agent, provider, account, on, preset, permissions } = settingsFor(task.settings, spec.settings);
  return JSON.stringify([agent, provider, account, on, preset, permissions]);
}

function countCost({ context, flow, costs }: Shift, id: string): void {
  const runs = context.deps.sessions.runsOf(context.store.get(id).sessionId ?? "");
  costs.set(id, costOf(runs.filter(({ createdAt }) => createdAt >= flow.record.createdAt)));
}

function limitReached(shift: Shift): z.infer<typeof Limit> | undefined {
  const { context, spec, costs } = shift;
  if (spec.until && context.deps.clock.now() >= Date.parse(spec.until)) return "until";
  if (spec.maxCostUsd === undefined) return undefined;
  for (const id of context.atWork.keys()) countCost(shift, id);
  const spent = [...costs.values()].reduce((total, { costUsd }) => total + costUsd, 0);
  return spent >= spec.maxCostUsd ? "max-cost" : undefined;
}

function takeUp(shift: Shift, { id }: TaskRecord): void {
  const { context, flow, spec } = shift;
  const controller = new AbortController();
  const signal = AbortSignal.any([flow.signal, controller.signal]);
  async function work(): Promise<void> {
    await workOn({ ...context, id, signal, env: flow.env, shared: spec.settings ?? {} });
    const task = context.store.get(id);
    if (task.state === "blocked" && task.step === "turn") shift.hindrances.set(accountOf(shift, task), task.error);
    countCost(shift, id);
    flow.journal.write(`cost/${id}`, shift.costs.get(id));
  }
  const done = work()
    .catch((error) => void shift.faults.push(error))
    .finally(() => {
      context.atWork.delete(id);
      shift.wake();
    });
  context.atWork.set(id, { controller, done });
  shift.taken.add(id);
}

/** A task holds a slot while its agent works or waits in the queue, and not while it waits for a person or a limit. */
function roomOf(shift: Shift) {
  const { context, spec } = shift;
  const { deps, store, atWork } = context;
  const paused = new Set<string>();
  let slots = spec.parallel ?? DEFAULT_PARALLEL;
  for (const task of [...atWork.keys()].map(store.get)) {
    if (task.state !== "running" || task.step !== "turn") continue;
    const run = task.runId ? deps.execution.runs.get(task.runId) : undefined;
    if (run?.resumesAt) paused.add(accountOf(shift, task));
    if (run?.status !== "waiting") slots -= 1;
  }
  return { slots, isPaused: (task: TaskRecord) => paused.size > 0 && paused.has(accountOf(shift, task)) };
}

function readyTasks(shift: Shift): TaskRecord[] {
  const { context } = shift;
  const tasks = context.store.all().filter((task) => task.state !== "todo" || isInScope(context, task));
  return tasksToStart(tasks, roomOf(shift)).filter(({ id }) => !context.atWork.has(id));
}

/** Gives whether it changed a task, since that can make room for another. */
function startReady(shift: Shift): boolean {
  const { context, flow, hindrances } = shift;
  const ready = readyTasks(shift);
  const limit = ready.length > 0 ? limitReached(shift) : undefined;
  if (limit) flow.journal.write("stoppedAt", limit);
  if (limit || ready.length === 0) return false;
  for (const task of ready) {
    const error = task.step === "turn" ? hindrances.get(accountOf(shift, task)) : undefined;
    if (error) context.store.change(task.id, { state: "blocked", error });
    else takeUp(shift, context.store.change(task.id, { state: "running", error: null }));
  }
  return true;
}

async function begin(shift: Shift): Promise<void> {
  const { context, flow, spec } = shift;
  const { deps, store } = context;
  const { onto = "", base = "", settings = {} } = spec;
  const last = store.backlog();
  const standsOn = last.onto === onto ? last.standsOn : null;
  store.changeBacklog({ onto, base, standsOn, settings, lastStartId: spec.only ? last.lastStartId : flow.record.id });
  await deps.landings.ensureBranch(store.project, onto, await tipOf(context, base));
  deps.landings.resume(store.project, flow.env);

  const ours = store.all().filter((task) => isInScope(context, task));
  for (const task of ours) if (task.state === "running" || needsProof(task)) takeUp(shift, task);
  store.save(ours.filter(({ state }) => state === "blocked").map((task) => ({ ...task, state: "todo", error: null })));
}

function showProgress({ context, flow, taken }: Shift): void {
  const toCome = context.store.all().filter((task) => task.state === "todo" && isInScope(context, task));
  flow.progress({ done: taken.size - context.atWork.size, total: taken.size + toCome.length });
}

async function workThrough(shift: Shift, nextWake: () => Promise<void>): Promise<void> {
  const { context, flow } = shift;
  let followed = "";
  for (;;) {
    const woken = nextWake();
    flow.signal.throwIfAborted();
    if (shift.faults.length > 0) throw shift.faults[0];
    showProgress(shift);
    const wasIdle = context.atWork.size === 0;
    if (wasIdle || readyTasks(shift).length > 0) {
      const { onto, base } = context.store.backlog();
      const baseTip = await tipOf(context, base);
      if (wasIdle || (onto !== base && baseTip !== followed)) await context.inTurn(() => followBase(context, flow));
      followed = baseTip;
      flow.signal.throwIfAborted();
      if (startReady(shift)) continue;
      if (wasIdle) return;
    }
    await woken;
  }
}

function requireAllDone({ context }: Shift): void {
  const tasks = listTasks(context).filter((task) => isInScope(context, task));
  const stuck = tasks.filter(({ status }) => status === "failed" || status === "blocked").map(({ id }) => id);
  if (stuck.length === 0) return;
  throw new GigaError("check_failed", {
    message: `${countOf(stuck.length, "task")} of ${tasks.length} failed or ${stuck.length === 1 ? "is" : "are"} blocked: ${listOf(stuck, 5)}.`,
    remedy: "`giga task report` says why.",
  });
}

/** Wakes when a task changes, and when the run of one begins or stops to wait. */
function watchTasks({ deps, store, atWork }: BacklogContext, signal: AbortSignal, wake: () => void): () => void {
  const waiting = new Set<string>();
  function onSession(sessionId: string): void {
    const isWaiting = deps.runtime.jobs(sessionId).some(({ status }) => status === "waiting");
    if (isWaiting === waiting.has(sessionId)) return;
    if (isWaiting) waiting.add(sessionId);
    else waiting.delete(sessionId);
    if (atWork.size > 0) wake();
  }
  const stops = [store.watch(wake), deps.sessions.watch(onSession)];
  signal.addEventListener("abort", wake);
  return () => {
    for (const stop of stops) stop();
  };
}

async function run(context: BacklogContext, flow: Flow): Promise<void> {
  if (context.start) throw stillRunning(context.start.id);
  const spec = flow.journal.spec(BacklogSpec);
  const start = { id: flow.record.id, only: spec.only ? new Set([spec.only]) : undefined, isEnding: false };
  context.start = start;
  let woken = deferred();
  function nextWake(): Promise<void> {
    woken = deferred();
    return woken.promise;
  }
  const wake = (): void => woken.resolve();
  const { costs } = readSpending(flow.journal);
  const shift: Shift = { context, flow, spec, costs, taken: new Set(), hindrances: new Map(), faults: [], wake };
  const stopWatching = watchTasks(context, flow.signal, wake);
  const letSleep = keepAwake(context, flow.env);
  try {
    await begin(shift);
    await workThrough(shift, nextWake);
    requireAllDone(shift);
  } finally {
    start.isEnding = true;
    stopWatching();
    for (const { controller } of context.atWork.values()) controller.abort();
    await Promise.all([letSleep(), ...Array.from(context.atWork.values(), ({ done }) => done)]);
    // When only the service stops, its runs and landings stay as they are, for the next one.
    const isCanceled = flow.signal.reason?.code === "canceled";
    const putAllBack = Promise.all(Array.from(isCanceled ? shift.taken : [], (id) => putBack(context, id)));
    await putAllBack.finally(() => {
      context.start = undefined;
    });
  }
}

/** Works through a project's backlog. What it has done is in the tasks' own records, so any start goes on from there. */
export function createBacklogScript(contextOf: (project: string) => BacklogContext): Script<object> {
  return { run: (flow) => run(contextOf(flow.record.project), flow), view: () => ({}) };
}
