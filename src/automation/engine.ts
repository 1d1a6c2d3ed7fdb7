import { setMaxListeners } from "node:events";
import { isFinal } from "../contracts/execution.ts";
import { timestamp } from "../core/clock.ts";
import { abortable, deferred } from "../core/concurrency.ts";
import { type Environment, portableEnvironment } from "../core/environment.ts";
import { GigaError, toGigaError } from "../core/errors.ts";
import { idRange, newId } from "../core/ids.ts";
import { credentialsDigest } from "../execution/api.ts";
import { outcomeOf } from "../runtime/api.ts";
import { type AutomationPlan, createFlow, type Flow, type Gate } from "./flow.ts";
import { Automation, type AutomationDeps, type AutomationKind } from "./models.ts";

const KIND = "automation";

const CANCELED = new GigaError("canceled", {
  message: "It was canceled.",
  remedy: "Its finished steps are kept, and `resume` goes on from there.",
});
const STOPPED = new GigaError("interrupted", {
  message: "The service restarted, and the environment that this was started with is gone.",
  remedy: "Its finished steps are kept. `resume` goes on with this terminal's environment.",
});

/** Does an automation's work. It fails by throwing. */
export type Script = (flow: Flow, spec: never) => Promise<void>;

export interface Engine {
  /** With an `id` that exists, it returns that one and starts nothing. */
  start(
    launch: AutomationPlan,
    env: Environment,
    options?: { id?: string; schedule?: string; part?: boolean },
  ): Automation;
  /** Records scheduled work that could not start, which then reaches the inbox like any other failure. */
  recordMissed(about: Pick<Automation, "name" | "project" | "schedule">, error: GigaError): Automation;
  /** Takes an id or a unique prefix. */
  get(typed: string): Automation;
  list(filter: {
    project?: string | undefined;
    kind?: AutomationKind | undefined;
    active?: boolean;
    limit: number;
  }): Automation[];
  /** Resolves when its revision is past this one, or it has ended. */
  changed(id: string, revision: number, signal: AbortSignal): Promise<Automation>;
  cancel(id: string): Promise<Automation>;
  resume(id: string, env: Environment): Automation;
  markSeen(id: string): void;
  gates: ReadonlyMap<string, Gate>;
  watch(listener: (id: string) => void): () => void;
  isBusy(): boolean;
  /** Goes on with what the last service left, where its credentials are the same. */
  recover(): Promise<void>;
  stop(): Promise<void>;
}

function createStore({ runtime: { records } }: AutomationDeps) {
  const listeners = new Set<(id: string) => void>();
  function save(record: Automation): Automation {
    records.put(KIND, record.id, { project: record.project, active: !isFinal(record.status) }, record);
    for (const listener of listeners) queueMicrotask(() => listener(record.id));
    return record;
  }
  function get(typed: string): Automation {
    const [found, other] = records.list(KIND, { idPrefix: idRange("auto", typed)[0], limit: 2 });
    if (found && !other) return Automation.parse(found);
    throw new GigaError(other ? "ambiguous_id" : "not_found", {
      message: `${typed} does not name one workflow, arena or evaluation.`,
      remedy: "See `giga workflow history`, `giga arena history` or `giga eval history`.",
    });
  }
  function change(id: string, edit: (record: Automation) => Partial<Automation>): Automation {
    const record = get(id);
    return save({ ...record, ...edit(record), revision: record.revision + 1 });
  }
  const watch: Engine["watch"] = (listener) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const changed: Engine["changed"] = async (id, revision, signal) => {
    const record = get(id);
    if (record.revision > revision || isFinal(record.status)) return record;
    const next = deferred();
    await abortable(next.promise, signal).finally(watch((other) => other === record.id && next.resolve()));
    return get(id);
  };
  const list: Engine["list"] = (filter) => records.list(KIND, filter).map((record) => Automation.parse(record));
  return { save, get, change, watch, changed, list };
}

export function createEngine(deps: AutomationDeps, scripts: Record<AutomationKind, Script>): Engine {
  const { clock, logger, runtime } = deps;
  const { records } = runtime;
  const { save, change, ...store } = createStore(deps);
  const gates = new Map<string, Gate>();
  const live = new Map<string, { controller: AbortController; done: Promise<unknown> }>();

  function end(id: string, error?: GigaError): Automation {
    if (error?.code === "internal") logger.error(`${id} hit a bug`, error);
    if (error === CANCELED) records.note(id, "canceledAt", timestamp(clock));
    return change(id, () => ({
      ...(error ? outcomeOf(error) : { status: "succeeded", error: null }),
      finishedAt: timestamp(clock),
    }));
  }

  function resume(typed: string, env: Environment): Automation {
    const { id, status, finishedAt } = store.get(typed);
    if (live.has(id) || status === "succeeded" || (status === "failed" && finishedAt)) return store.get(id);
    records.note(id, "credentials", credentialsDigest(env));
    const record = change(id, () => ({ status: "running", error: null, finishedAt: null }));
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const flow = createFlow({ deps, gates, change, child }, record, env, controller.signal);
    const done = scripts[record.kind](flow, records.recall(id, "spec") as never)
      .then(
        () => end(id),
        // When the service stops, the record stays unfinished, and the next start takes it up.
        (error) =>
          controller.signal.reason === STOPPED || end(id, controller.signal.aborted ? CANCELED : toGigaError(error)),
      )
      .catch((error) => logger.error(`Could not record the end of ${id}`, error))
      .finally(() => live.delete(id));
    live.set(id, { controller, done });
    return record;
  }

  const start: Engine["start"] = (
    { spec, ...launch },
    env,
    { id = newId("auto"), schedule = null, part = false } = {},
  ) => {
    if (records.get(KIND, id)) return store.get(id);
    records.transaction(() => {
      records.note(id, "spec", spec);
      save({
        id,
        ...launch,
        status: "queued",
        error: null,
        done: 0,
        schedule,
        seen: part,
        revision: 0,
        createdAt: timestamp(clock),
        finishedAt: null,
      });
    });
    return resume(id, env);
  };

  async function cancel(typed: string): Promise<Automation> {
    const { id, status } = store.get(typed);
    const running = live.get(id);
    running?.controller.abort(CANCELED);
    await running?.done;
    return !running && (status === "interrupted" || !isFinal(status)) ? end(id, CANCELED) : store.get(id);
  }

  async function child(id: string, launch: AutomationPlan, env: Environment, signal: AbortSignal): Promise<Automation> {
    resume(start(launch, env, { id, part: true }).id, env);
    await abortable(live.get(id)?.done ?? Promise.resolve(), signal).catch(async (error) => {
      if (error === CANCELED) await cancel(id);
      throw error;
    });
    return store.get(id);
  }

  return {
    ...{ ...store, gates, start, resume, cancel },
    markSeen: (id) => void change(id, () => ({ seen: true })),
    recordMissed: (about, error) =>
      save({
        ...about,
        id: newId("auto"),
        kind: "task",
        status: "failed",
        error: error.toJSON(),
        done: 0,
        total: 1,
        seen: false,
        revision: 0,
        createdAt: timestamp(clock),
        finishedAt: timestamp(clock),
      }),
    isBusy: () => live.size > 0,
    async recover() {
      for (const { id } of store.list({ active: true, limit: 10_000 })) {
        const env = portableEnvironment(await deps.serviceEnvironment());
        if (records.recall(id, "credentials") === credentialsDigest(env)) resume(id, env);
        else if (!live.has(id) && !isFinal(store.get(id).status)) end(id, STOPPED);
      }
    },
    async stop() {
      for (const { controller } of live.values()) controller.abort(STOPPED);
      await Promise.all(Array.from(live.values(), ({ done }) => done));
    },
  };
}
