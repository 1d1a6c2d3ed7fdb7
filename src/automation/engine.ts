import { setMaxListeners } from "node:events";
import * as z from "zod";
import { isFinal } from "../contracts/execution.ts";
import { type Clock, timestamp } from "../core/clock.ts";
import { abortable } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { constantError, type GigaError, toGigaError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { say } from "../core/messages/say.ts";
import { credentialsDigest } from "../execution/api.ts";
import { outcomeOf } from "../runtime/api.ts";
import { type AutomationPlan, createFlow, type Flow, latestRuns, type Script } from "./flow.ts";
import { openJournal } from "./journal.ts";
import { transition } from "./lifecycle.ts";
import type { Automation, AutomationDeps, AutomationKind } from "./models.ts";
import { type AutomationQueries, createStore } from "./store.ts";

const CANCELED = constantError("canceled", () => say("automation.canceled"));
const STOPPED = constantError("interrupted", () => say("automation.serviceRestarted"));

/** Starts automations, and takes them up again after a restart or a cancel. */
export interface Engine extends AutomationQueries {
  /** With an `id` that exists, it returns that one and starts nothing. */
  start(
    plan: AutomationPlan,
    env: Environment,
    options?: { id?: string; schedule?: string; part?: boolean },
  ): Automation;
  /** Records scheduled work that could not start, which then reaches the inbox like any other failure. */
  recordMissed(about: Pick<Automation, "name" | "project" | "schedule">, error: GigaError): Automation;
  cancel(id: string): Promise<Automation>;
  resume(id: string, env: Environment): Automation;
  markSeen(id: string): void;
  /** Deletes the record and the journal of one that has ended. Any other is left alone. */
  remove(id: string): void;
  isBusy(): boolean;
  /** Goes on with what the last service left, where its credentials are the same. */
  recover(): Promise<void>;
  stop(): Promise<void>;
}

type Scripts = Record<AutomationKind, Script>;
type About = Pick<Automation, "id" | "kind" | "name" | "project" | "total" | "schedule" | "on">;

function newRecord(clock: Clock, about: About): Automation {
  const createdAt = timestamp(clock);
  return { ...about, status: "queued", error: null, done: 0, seen: false, revision: 0, createdAt, finishedAt: null };
}

function missedRecord(clock: Clock, about: Pick<About, "name" | "project" | "schedule">, error: GigaError): Automation {
  const record = newRecord(clock, { ...about, id: newId("auto"), kind: "prompt", total: 1 });
  return { ...record, status: "failed", error: error.toJSON(), finishedAt: record.createdAt };
}

/** A question stays in the inbox when its automation is interrupted, so a cancel has to take it back. */
async function cancelRuns({ runtime, execution }: AutomationDeps, record: Automation): Promise<void> {
  for (const runId of latestRuns(openJournal(runtime.records, record), "").values()) {
    if (runtime.job(runId)) await execution.controls.cancel(execution.runs.get(runId));
  }
}

/** Keeps the scripts that are running now, and records how each ends. */
function createScriptRunner(deps: AutomationDeps, scripts: Scripts, store: ReturnType<typeof createStore>) {
  const { clock, logger, runtime } = deps;
  const live = new Map<string, { controller: AbortController; done: Promise<void> }>();

  function end(id: string, error?: GigaError): Automation {
    if (error?.code === "internal") logger.error(`${id} hit a bug`, error);
    const outcome = error ? outcomeOf(error) : { status: "succeeded" as const, error: null };
    const ending = { type: "ended" as const, status: outcome.status, error: outcome.error, at: timestamp(clock) };
    const record = transition(store.get(id), ending);
    if (error === CANCELED) openJournal(runtime.records, record).write("canceledAt", ending.at);
    try {
      // Before the record, so that a crash in between tells it again.
      scripts[record.kind].onEnd?.(deps, record);
    } catch (failure) {
      logger.error(`Could not report the end of ${id}`, failure);
    }
    return store.signal(id, ending);
  }

  async function runToEnd(flow: Flow): Promise<void> {
    const { record, signal } = flow;
    try {
      await scripts[record.kind].run(flow);
    } catch (error) {
      // When the service stops, the record stays unfinished, and the next start takes it up.
      if (signal.reason !== STOPPED) end(record.id, signal.aborted ? CANCELED : toGigaError(error));
      return;
    }
    end(record.id);
  }

  function run(flow: Flow, controller: AbortController, isPart: boolean): void {
    const { id } = flow.record;
    const dismissStandby = isPart ? undefined : deps.postStandby(id, flow.env);
    const done = runToEnd(flow)
      .catch((error) => logger.error(`Could not record the end of ${id}`, error))
      .finally(() => {
        live.delete(id);
        if (controller.signal.reason !== STOPPED) dismissStandby?.();
      });
    live.set(id, { controller, done });
  }

  return { live, end, run };
}

export function createEngine(deps: AutomationDeps, scripts: Scripts): Engine {
  const { clock, logger } = deps;
  const { records } = deps.runtime;
  const store = createStore(records);
  const { live, end, run } = createScriptRunner(deps, scripts, store);

  function proceed(typed: string, env: Environment, { part = false } = {}): Automation {
    const known = store.get(typed);
    if (live.has(known.id) || known.status === "succeeded" || known.status === "failed") return known;
    openJournal(records, known).write("credentials", credentialsDigest(env));
    const record = store.signal(known.id, { type: "proceeded", isPart: part });
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    run(createFlow({ deps, tell: store.signal, child }, record, env, controller.signal), controller, part);
    return record;
  }

  const start: Engine["start"] = ({ spec, ...about }, env, { id = newId("auto"), schedule = null, part } = {}) => {
    if (store.has(id)) return store.get(id);
    records.transaction(() => {
      const record = store.save(newRecord(clock, { ...about, id, schedule }));
      openJournal(records, record).write("spec", spec);
    });
    return proceed(id, env, { part });
  };

  async function cancel(typed: string): Promise<Automation> {
    const record = store.get(typed);
    const running = live.get(record.id);
    if (running) {
      running.controller.abort(CANCELED);
      await running.done;
      return store.get(record.id);
    }
    if (isFinal(record.status) && record.status !== "interrupted") return record;
    await cancelRuns(deps, record);
    return end(record.id, CANCELED);
  }

  async function child(id: string, plan: AutomationPlan, env: Environment, signal: AbortSignal): Promise<Automation> {
    if (store.has(id)) proceed(id, env, { part: true });
    else start(plan, env, { id, part: true });
    await abortable(live.get(id)?.done ?? Promise.resolve(), signal).catch(async (error) => {
      if (error === CANCELED) await cancel(id);
      throw error;
    });
    return store.get(id);
  }

  async function recoverOne(record: Automation): Promise<void> {
    const { id } = record;
    const credentials = openJournal(records, record).read("credentials", z.string()) ?? null;
    const env = await deps.environments.restore(id, credentials);
    if (live.has(id) || isFinal(store.get(id).status)) return;
    if (env) proceed(id, env);
    else end(id, STOPPED);
  }

  return {
    get: store.get,
    list: store.list,
    changed: store.changed,
    watch: store.watch,
    start,
    cancel,
    resume: (typed, env) => proceed(typed, env),
    markSeen: (id) => void store.signal(id, { type: "seen" }),
    recordMissed: (about, error) => store.save(missedRecord(clock, about, error)),
    remove(id) {
      if (store.get(id).finishedAt && !live.has(id)) store.delete(id);
    },
    isBusy: () => live.size > 0,
    async recover() {
      for (const record of store.list({ active: true, limit: 10_000 })) {
        await recoverOne(record).catch((error) => {
          logger.error(`Could not take up ${record.id}`, error);
          end(record.id, toGigaError(error));
        });
      }
    },
    async stop() {
      for (const { controller } of live.values()) controller.abort(STOPPED);
      await Promise.all(Array.from(live.values(), ({ done }) => done));
    },
  };
}
