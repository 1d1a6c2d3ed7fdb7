import type { Landing, LandingQueue, LandingRequest, RebuildRequest, Rebuilt } from "../../contracts/landing.ts";
import { abortable, createKeyedLock, deferred } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { derivedId, newId } from "../../core/ids.ts";
import { joined, say, word } from "../../core/messages/say.ts";
import { credentialsDigest } from "../../execution/api.ts";
import { CANCELED } from "../../runtime/api.ts";
import { admit, adoptCommit, earlierLandings } from "./admission/admission.ts";
import { createBranch, moveEffect } from "./arriving/moving.ts";
import { beginRebuild } from "./arriving/rebuilding.ts";
import { rehearse } from "./checking/rehearsing.ts";
import { tryTree } from "./checking/trying.ts";
import { createWorkers, WITHDRAWN, type Workers } from "./checking/workers.ts";
import { queueSessionId } from "./checking/worktree.ts";
import { type Entry, hasEnded } from "./lifecycle.ts";
import { keyOf, type LandingDeps, type Target, worktreeKeyOf } from "./models.ts";
import { awaitProgress, type LandingProgress } from "./progress.ts";
import { openStore, type Store } from "./store.ts";
import { landingOf } from "./view.ts";

export interface Landings extends LandingQueue {
  /** Finishes or takes back a move that a crash cut short. */
  recover(): Promise<void>;
  /** Goes on with what the last service left, where its credentials are the same. */
  resume(): void;
  /** Resolves once these landings differ from the revision that the caller has, or none can go further. */
  progress(ids: readonly string[], after: string | undefined, signal: AbortSignal): Promise<LandingProgress>;
  /** Those of the unfinished landings, and of the queues that are at work. */
  sessionsInUse(): string[];
  isBusy(): boolean;
  stop(): Promise<void>;
}

function cannotCancel({ id, status, onto, commit }: Landing): GigaError {
  const advice = commit ? say("landing.revert", { onto, commit: commit.slice(0, 12) }) : say("landing.nothingToCancel");
  return new GigaError("conflict", joined([say("landing.hasEnded", { id, status: word(status) }), advice]));
}

/** Call it while the branch cannot move. */
function withdraw(store: Store, id: string): Entry {
  const entry = store.signal(id, { type: "cancel", error: WITHDRAWN.toJSON() });
  if (entry.state.is !== "canceled") throw cannotCancel(landingOf(entry));
  return entry;
}

/** A landing's environment is held from the request that brings it until the landing ends. */
function keepEnvironments({ environments, projects }: LandingDeps, store: Store, wake: Workers["wake"]) {
  const isLacking = (entry: Entry): boolean => !hasEnded(entry) && !environments.of(entry.id);

  function give(entries: Entry[], env: Environment): void {
    const credentials = credentialsDigest(env);
    store.transaction(() => {
      for (const { id, project } of entries.filter(isLacking)) {
        environments.hold(id, env);
        projects.useEnvironment(project, env);
        store.signal(id, { type: "resume", credentials });
      }
    });
    for (const target of new Map(entries.map((entry) => [keyOf(entry), entry])).values()) wake(target);
  }

  /** All are found first, so that those which were queued together are checked together. */
  function giveEach(envOf: (entry: Entry) => Environment | undefined): void {
    const found = store.unfinished().flatMap((entry) => (isLacking(entry) && envOf(entry) ? entry : []));
    const env = found[0] && envOf(found[0]);
    if (env) give(found, env);
  }

  async function restore(): Promise<void> {
    const restored = new Map<string, Environment | undefined>();
    for (const { id, terms } of store.unfinished()) restored.set(id, await environments.restore(id, terms.credentials));
    for (const { id } of store.unfinished().filter(isLacking)) {
      if (!restored.get(id)) store.signal(id, { type: "lose-environment" });
    }
    giveEach(({ id }) => restored.get(id));
  }

  store.watch(({ id, finishedAt }) => {
    if (finishedAt) environments.release(id);
  });
  environments.onOffer((offer) => giveEach(({ project, terms }) => offer({ project, credentials: terms.credentials })));
  return { give, restore };
}

async function releaseWorktree(deps: LandingDeps, store: Store, target: Target): Promise<void> {
  const session = deps.sessions.session(queueSessionId(target));
  const isIdle = session && store.unfinished(target).length + deps.runtime.jobs(session.id).length === 0;
  if (isIdle && session.workspace.state !== "planned") await deps.execution.sessions.release(session.id, []);
}

export function createLandings(deps: LandingDeps): Landings {
  const store = openStore(deps);
  const lock = createKeyedLock();
  const environments = keepEnvironments(deps, store, (target) => workers.wake(target));
  let stepTaken = deferred();
  function onStep(): void {
    stepTaken.resolve();
    stepTaken = deferred();
  }
  const workers = createWorkers({ deps, store, lock, onStep });

  /** One at a time, so that a session which two requests name is queued once. */
  const add = (request: LandingRequest): Promise<Landing[]> =>
    lock("admission", async () => {
      let entries = earlierLandings(store, request);
      if (entries.length === 0) {
        entries = await admit(deps, store, request);
        store.transaction(() => entries.map(store.add));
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

  const rehearsals = new Set<Target>();

  return {
    add,
    cancel,
    rebuild,
    rehearse(request, signal) {
      rehearsals.add(request);
      return lock(worktreeKeyOf(request), () => rehearse(deps, request, signal)).finally(() =>
        rehearsals.delete(request),
      );
    },
    waitFor: (project, onto, moment) => void lock(worktreeKeyOf({ project, onto }), () => moment),
    tryTree: (request, signal) => lock(worktreeKeyOf(request), () => tryTree(deps, store, request, signal)),
    get: (typed) => landingOf(store.get(typed)),
    list: (filter) => store.list(filter).map(landingOf),
    watch: store.watch,
    progress: (ids, after, signal) => awaitProgress(store, ids, after, signal),
    find(id) {
      const entry = store.find(id);
      return entry && landingOf(entry);
    },
    takeOver: (landings, env) =>
      environments.give(
        landings.map(({ id }) => store.get(id)),
        env,
      ),
    adopt: async (found) => landingOf(store.add(await adoptCommit(deps, store, found))),
    remove: store.delete,
    sessionsInUse: () => [
      ...store.unfinished().map(({ sessionId }) => sessionId),
      ...[...store.unfinished(), ...rehearsals].map(queueSessionId),
    ],
    releaseWorktree: (project, onto) =>
      lock(worktreeKeyOf({ project, onto }), () => releaseWorktree(deps, store, { project, onto })),
    async ensureBranch(project, name, commit) {
      await deps.projects.targets.requireUsable(project, name);
      return createBranch(deps, { project, onto: name }, commit);
    },
    recover: () => deps.runtime.sideEffects.recoverAll(moveEffect(deps, store, true)),
    resume() {
      const restoring = environments.restore().then(() => store.rebuilds().forEach(workers.wake));
      restoring.catch((error) => deps.logger.error("Could not go on with the landing queue", error));
    },
    isBusy: workers.isBusy,
    stop: workers.stop,
  };
}
