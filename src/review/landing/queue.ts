import type { Landing, LandingQueue, LandingRequest, RebuildRequest, Rebuilt } from "../../contracts/landing.ts";
import { abortable, createKeyedLock, deferred } from "../../core/concurrency.ts";
import { type Environment, portableEnvironment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { derivedId, newId } from "../../core/ids.ts";
import { credentialsDigest } from "../../execution/api.ts";
import { CANCELED } from "../../runtime/api.ts";
import { admit, earlierLandings } from "./admission.ts";
import { type Entry, keyOf, type LandingDeps, type Target } from "./models.ts";
import { createBranch, moveEffect } from "./moving.ts";
import { awaitProgress, type LandingProgress } from "./progress.ts";
import { beginRebuild } from "./rebuilding.ts";
import { landingOf, openStore, type Store } from "./store.ts";
import { createWorkers, WITHDRAWN, type Workers } from "./workers.ts";

const ENVIRONMENT_LOST = new GigaError("interrupted", {
  message: "The service restarted, and the environment that this was queued with is gone.",
  remedy: "`giga landing wait` goes on with this terminal's environment.",
});

export interface Landings extends LandingQueue {
  /** Finishes or takes back a move that a crash cut short. */
  recover(): Promise<void>;
  /** Goes on with what the last service left, where its credentials are the same. */
  start(): Promise<void>;
  /** Resolves once these landings differ from the revision that the caller has, or none can go further. */
  progress(ids: readonly string[], after: string | undefined, signal: AbortSignal): Promise<LandingProgress>;
  isBusy(): boolean;
  stop(): Promise<void>;
}

function cannotCancel({ id, status, onto, commit }: Entry): GigaError {
  return new GigaError("conflict", {
    message: `${id} has already ended: ${status}.`,
    remedy: commit
      ? `To take it off ${onto}, use \`git revert ${commit.slice(0, 12)}\`.`
      : "There is nothing to cancel.",
  });
}

/** Call it while the branch cannot move. */
function withdraw(store: Store, id: string): Entry {
  const entry = store.get(id);
  if (entry.status === "canceled") return entry;
  if (["landed", "conflict", "failed"].includes(entry.status)) throw cannotCancel(entry);
  const canceled = { status: "canceled" as const, error: WITHDRAWN.toJSON() };
  return entry.finishedAt ? store.change(id, canceled) : store.finish(id, canceled);
}

/** Environments are held in memory only, from the request that brings one until its landing ends. */
function createEnvironments(deps: LandingDeps, store: Store, wake: Workers["wake"]) {
  const held = new Map<string, Environment>();
  store.watch(({ id, finishedAt }) => {
    if (finishedAt) held.delete(id);
  });

  function give(entries: Entry[], env: Environment): void {
    const lacking = entries.filter(({ id, finishedAt }) => !finishedAt && !held.has(id));
    const credentials = credentialsDigest(env);
    store.transaction(() => {
      for (const { id, project, error, terms } of lacking) {
        held.set(id, env);
        deps.projects.useEnvironment(project, env);
        if (error) store.change(id, { error: null, terms: { ...terms, credentials } });
      }
    });
    for (const target of new Map(entries.map((entry) => [keyOf(entry), entry])).values()) wake(target);
  }

  async function restore(): Promise<void> {
    if (store.unfinished().length === 0) return;
    const env = portableEnvironment(await deps.serviceEnvironment());
    const lacking = store.unfinished().filter(({ id }) => !held.has(id));
    const fits = ({ terms }: Entry): boolean => terms.credentials === credentialsDigest(env);
    for (const { id, status } of lacking.filter((entry) => !fits(entry))) {
      store.change(id, { status: status === "checking" ? "queued" : status, error: ENVIRONMENT_LOST.toJSON() });
    }
    give(lacking.filter(fits), env);
  }

  return { held, give, restore };
}

export function createLandings(deps: LandingDeps): Landings {
  const store = openStore(deps);
  const lock = createKeyedLock();
  const environments = createEnvironments(deps, store, (target) => workers.wake(target));
  let stepTaken = deferred();
  function onStep(): void {
    stepTaken.resolve();
    stepTaken = deferred();
  }
  const workers = createWorkers({ deps, store, lock, environments: environments.held, onStep });

  /** One at a time, so that a session which two requests name is queued once. */
  const add = (request: LandingRequest): Promise<Landing[]> =>
    lock("admission", async () => {
      let entries = earlierLandings(store, request);
      if (entries.length === 0) {
        entries = await admit(deps, store, request);
        store.transaction(() => entries.map(store.save));
      }
      environments.give(entries, request.env);
      return entries.map(({ id }) => landingOf(store.get(id)));
    });

  async function cancel(typed: string): Promise<Landing> {
    const known = store.get(typed);
    const entry = await lock(keyOf(known), async () => withdraw(store, known.id));
    await workers.interrupt(entry.id);
    const { repairRunId } = store.get(entry.id);
    if (repairRunId) await deps.runtime.cancel(repairRunId, CANCELED);
    workers.wake(entry);
    return landingOf(store.get(entry.id));
  }

  async function rebuild(request: RebuildRequest, signal: AbortSignal): Promise<Rebuilt> {
    const id = request.idempotencyKey ? derivedId("land", `rebuild ${request.idempotencyKey}`) : newId("land");
    const target: Target = { project: request.project, onto: request.onto };
    await lock(keyOf(target), async () => store.rebuild(id) ?? beginRebuild(deps, store, id, request));
    const entries = (): Entry[] => store.rebuild(id)?.landingIds.map(store.get) ?? [];
    environments.give(entries(), request.env);
    workers.wake(target);
    for (;;) {
      const { tip, error = null } = store.rebuild(id) ?? {};
      if (typeof tip === "string") return { tip, error, landings: entries().map(landingOf) };
      await abortable(stepTaken.promise, signal);
    }
  }

  return {
    add,
    cancel,
    rebuild,
    get: (typed) => landingOf(store.get(typed)),
    list: (filter) => store.list(filter).map(landingOf),
    watch: store.watch,
    progress: (ids, after, signal) => awaitProgress(store, ids, after, signal),
    resume: (project, env) =>
      environments.give(
        store.unfinished().filter((entry) => entry.project === project),
        env,
      ),
    async ensureBranch(project, name, commit) {
      await deps.projects.targets.requireUsable(project, name);
      return createBranch(deps, { project, onto: name }, commit);
    },
    recover: () => deps.runtime.sideEffects.recoverAll(moveEffect(deps, store, true)),
    async start() {
      await environments.restore();
      for (const unfinished of store.rebuilds()) workers.wake(unfinished);
    },
    isBusy: workers.isBusy,
    stop: workers.stop,
  };
}
