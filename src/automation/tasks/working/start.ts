import * as z from "zod";
import { deferred } from "../../../core/concurrency.ts";
import { type ErrorBody, GigaError, messageOf } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { listOf } from "../../../core/text.ts";
import type { Sharing } from "../../../execution/api.ts";
import type { Flow, Script } from "../../flow.ts";
import type { Journal } from "../../journal.ts";
import { type BacklogContext, tipOf } from "../context.ts";
import { recheckStaged } from "../judging/rechecking.ts";
import { isAtWork, isHeldOnBranch, nextStepOf, type TaskRecord, turnKeyOf } from "../lifecycle.ts";
import { BacklogSpec } from "../models.ts";
import { costOf } from "../reporting/summary.ts";
import { listTasks } from "../reporting/views.ts";
import { settingsFor } from "../settings.ts";
import { followBase } from "../staging/rebuilding.ts";
import { survey } from "../staging/survey.ts";
import { tidy } from "../tidying/releasing.ts";
import { keepAwake } from "./awake.ts";
import { slotsToLend, tasksToStart } from "./choosing.ts";
import { rehearseBacklog } from "./rehearsal.ts";
import { putBack } from "./stopping.ts";
import { blockOrFail, workOn } from "./work.ts";

const DEFAULT_PARALLEL = 4;
// Each keeps its agent's process while it waits.
const MAX_ASKING = 32;

const Cost = z.object({ costUsd: z.number(), costUnknown: z.boolean() });
const Limit = z.enum(["max-cost", "until"]);

/** What one start has spent, by task, and the limit that it stopped at. */
export function readSpending(journal: Journal) {
  return { costs: journal.readAll("cost/", Cost), stoppedAt: journal.read("stoppedAt", Limit) ?? null };
}

export const stillRunning = (startId: string): GigaError =>
  new GigaError("session_busy", say("tasks.alreadyRunning", { id: startId }));

/** One start of a backlog, while it works. */
interface Start {
  context: BacklogContext;
  flow: Flow;
  spec: BacklogSpec;
  costs: Map<string, z.infer<typeof Cost>>;
  /** The tasks that it has taken up. */
  taken: Set<string>;
  /** What kept an agent from working, by account. It would keep the account's other tasks from it too. */
  blockedAccounts: Map<string, ErrorBody>;
  /** Resolves when the rehearsal has ended. */
  rehearsed: Promise<void>;
  /** Why set-up failed in the rehearsal. No task could do better. */
  setupFault?: ErrorBody | undefined;
  /** What made the work on a task throw, as when the disk is full. It ends the start. */
  faults: unknown[];
  sharing: Sharing;
  wake(): void;
}

const isInScope = ({ start }: BacklogContext, { id }: { id: string }): boolean => start?.only?.has(id) ?? true;

/** Tasks that have the same would meet the same fault or limit before their agent begins. */
function accountOf({ spec }: Start, task: TaskRecord): string {
  const { checks, fixAttempts, literal, ...launch } = settingsFor(task.settings, spec.settings);
  return JSON.stringify(launch, Object.keys(launch).sort());
}

function countCost({ context, flow, costs }: Start, id: string): void {
  const runs = context.deps.sessions.runsOf(context.store.get(id).sessionId ?? "");
  costs.set(
    id,
    costOf(
      context.deps,
      runs.filter(({ createdAt }) => createdAt >= flow.record.createdAt),
    ),
  );
}

function limitReached(start: Start): z.infer<typeof Limit> | undefined {
  const { context, spec, costs } = start;
  if (spec.until && context.deps.clock.now() >= Date.parse(spec.until)) return "until";
  if (spec.maxCostUsd === undefined) return undefined;
  for (const id of context.atWork.keys()) countCost(start, id);
  const spent = [...costs.values()].reduce((total, { costUsd }) => total + costUsd, 0);
  return spent >= spec.maxCostUsd ? "max-cost" : undefined;
}

function takeUp(start: Start, { id }: TaskRecord): void {
  const { context, flow, spec } = start;
  const controller = new AbortController();
  const signal = AbortSignal.any([flow.signal, controller.signal]);
  async function work(): Promise<void> {
    await workOn({ context, id, signal, env: flow.env, shared: spec.settings ?? {} });
    const task = context.store.get(id);
    const { state } = task;
    // The rehearsal tells whether set-up fails for every task, or failed by chance.
    if (state.is === "blocked" && state.error.code === "setup_failed") await start.rehearsed;
    else if (state.is === "blocked" && state.next.kind === "turn") {
      start.blockedAccounts.set(accountOf(start, task), state.error);
    }
    countCost(start, id);
    flow.journal.write(`cost/${id}`, start.costs.get(id));
  }
  const done = work()
    .catch((error) => void start.faults.push(error))
    .finally(() => {
      context.atWork.delete(id);
      start.wake();
    });
  context.atWork.set(id, { controller, done });
  start.taken.add(id);
}

/** A task holds a slot until its agent has finished, and not while it waits for a person or a limit. */
function roomOf(start: Start) {
  const { context, spec, sharing } = start;
  const { deps, store, atWork } = context;
  const paused = new Set<string>();
  const inbox = deps.runtime.inbox.list();
  const { parallel = DEFAULT_PARALLEL } = spec;
  let slots = parallel;
  let inChecks = 0;
  let asking = 0;
  let isSetUpAsking = false;
  for (const task of [...atWork.keys()].map(store.get)) {
    // Its set-up has failed, and nothing takes its place until the rehearsal has said whether all would.
    if (task.state.is === "blocked") slots -= 1;
    if (task.state.is !== "working") continue;
    const run = deps.execution.runs.attemptsOf(turnKeyOf(task)).at(-1);
    if (run?.resumesAt) paused.add(accountOf(start, task));
    if (run?.status !== "waiting") slots -= 1;
    if (run?.status === "running" && sharing.inChecks.has(run.id)) inChecks += 1;
    const request = inbox.find(({ runId }) => runId === run?.id);
    if (request) asking += 1;
    if (request?.kind === "approval" && request.action.sharedIn) isSetUpAsking = true;
  }
  slots += Math.min(inChecks, slotsToLend(parallel, sharing.bytesOfCopy()));
  // What set-up asks, it would ask in every further task.
  if (isSetUpAsking || asking >= MAX_ASKING) slots = 0;
  return { slots, isPaused: (task: TaskRecord) => paused.size > 0 && paused.has(accountOf(start, task)) };
}

function readyTasks(start: Start): TaskRecord[] {
  const { context } = start;
  const tasks = context.store.all().filter((task) => task.state.is !== "todo" || isInScope(context, task));
  return tasksToStart(tasks, roomOf(start)).filter(({ id }) => !context.atWork.has(id));
}

/** Gives whether it changed a task, since that can make room for another. */
function startReady(start: Start): boolean {
  const { context, flow, blockedAccounts } = start;
  const ready = readyTasks(start);
  const limit = ready.length > 0 ? limitReached(start) : undefined;
  if (limit) flow.journal.write("stoppedAt", limit);
  if (limit || ready.length === 0) return false;
  for (const task of ready) {
    const error = nextStepOf(task).kind === "turn" ? blockedAccounts.get(accountOf(start, task)) : undefined;
    if (start.setupFault) context.store.signal(task.id, blockOrFail(start.setupFault));
    else if (error) context.store.signal(task.id, { type: "block", error });
    else takeUp(start, context.store.signal(task.id, { type: "start" }));
  }
  return true;
}

async function rehearse(start: Start): Promise<void> {
  const { context, flow, spec } = start;
  try {
    const { problems } = await rehearseBacklog(context, spec, flow, { isDryRun: false });
    start.setupFault = problems.find(({ code }) => code === "setup_failed");
  } catch (error) {
    // The tasks will meet the same fault, and say so.
    if (!flow.signal.aborted) context.deps.logger.info(`The rehearsal did not end: ${messageOf(error)}`);
  }
}

async function begin(start: Start): Promise<void> {
  const { context, flow, spec } = start;
  const { deps, store } = context;
  const { onto = "", base = "", settings = {} } = spec;
  const last = store.backlog();
  const standsOn = last.onto === onto ? last.standsOn : null;
  const lastStartId = spec.only ? last.lastStartId : flow.record.id;
  store.saveBacklog({ ...last, onto, base, standsOn, settings, lastStartId });
  await context.inTurn(async () => deps.landings.ensureBranch(store.project, onto, await tipOf(context, base)));
  await survey(context);

  const ours = store.all().filter((task) => isInScope(context, task));
  for (const task of ours) if (isAtWork(task)) takeUp(start, task);
  store.transaction(() => {
    for (const { id } of ours) store.signal(id, { type: "unblock" });
  });
  if (!spec.only && store.all().some(({ state }) => state.is === "todo")) start.rehearsed = rehearse(start);
}

function showProgress({ context, flow, taken }: Start): void {
  const toCome = context.store.all().filter((task) => task.state.is === "todo" && isInScope(context, task));
  flow.progress({ done: taken.size - context.atWork.size, total: taken.size + toCome.length });
}

async function workThrough(start: Start, nextWake: () => Promise<void>): Promise<void> {
  const { context, flow } = start;
  let followed = "";
  for (;;) {
    const woken = nextWake();
    flow.signal.throwIfAborted();
    if (start.faults.length > 0) throw start.faults[0];
    showProgress(start);
    const wasIdle = context.atWork.size === 0;
    if (wasIdle || readyTasks(start).length > 0) {
      const { onto, base } = context.store.backlog();
      const baseTip = await tipOf(context, base);
      const isOutOfDate = (onto !== base && baseTip !== followed) || context.store.all().some(isHeldOnBranch);
      if (wasIdle || isOutOfDate) await context.inTurn(() => followBase(context, flow));
      followed = baseTip;
      flow.signal.throwIfAborted();
      if (startReady(start)) continue;
      if (wasIdle) return;
    }
    await woken;
  }
}

function requireAllDone({ context }: Start): void {
  const tasks = listTasks(context).filter((task) => isInScope(context, task));
  const stuck = tasks.filter(({ status }) => ["failed", "held", "blocked"].includes(status)).map(({ id }) => id);
  if (stuck.length === 0) return;
  throw new GigaError(
    "check_failed",
    say("tasks.someStuck", { count: stuck.length, total: tasks.length, tasks: listOf(stuck, 5) }),
  );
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
  const claim = { id: flow.record.id, only: spec.only ? new Set([spec.only]) : undefined, isEnding: false };
  context.start = claim;
  let woken = deferred();
  function nextWake(): Promise<void> {
    woken = deferred();
    return woken.promise;
  }
  const wake = (): void => woken.resolve();
  const { costs } = readSpending(flow.journal);
  const start: Start = {
    context,
    flow,
    spec,
    costs,
    taken: new Set(),
    blockedAccounts: new Map(),
    rehearsed: Promise.resolve(),
    faults: [],
    sharing: context.deps.execution.setUps.share(context.store.project, wake),
    wake,
  };
  const stopWatching = watchTasks(context, flow.signal, wake);
  const letSleep = keepAwake(context, flow.env);
  try {
    await begin(start);
    await workThrough(start, nextWake);
    await start.rehearsed;
    await context.inTurn(() => recheckStaged(context, flow));
    // A redo may have joined meanwhile.
    await workThrough(start, nextWake);
    claim.isEnding = true;
    await context.inTurn(() => tidy(context));
    requireAllDone(start);
  } finally {
    claim.isEnding = true;
    stopWatching();
    for (const { controller } of context.atWork.values()) controller.abort();
    await Promise.all([letSleep(), start.rehearsed, ...Array.from(context.atWork.values(), ({ done }) => done)]);
    await start.sharing.stop();
    // When only the service stops, its runs and landings stay as they are, for the next one.
    const isCanceled = flow.signal.reason?.code === "canceled";
    const putAllBack = Promise.all(Array.from(isCanceled ? start.taken : [], (id) => putBack(context, id)));
    await putAllBack.finally(() => {
      context.start = undefined;
    });
  }
}

/** Works through a project's backlog. What it has done is in the tasks' own records, so any start goes on from there. */
export function createBacklogScript(contextOf: (project: string) => BacklogContext): Script<object> {
  return { run: (flow) => run(contextOf(flow.record.project), flow), view: () => ({}) };
}
