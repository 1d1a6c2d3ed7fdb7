import type { CommandRequest } from "../../contracts/execution.ts";
import { timestamp } from "../../core/clock.ts";
import { createKeyedLock } from "../../core/concurrency.ts";
import { messageOf } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import type { Message } from "../../core/messages/say.ts";
import { isInside } from "../../core/paths.ts";
import { watchHead } from "../../projects/api.ts";
import type { Admit } from "../admission/admission.ts";
import type { SetupConditions, Spares } from "../context.ts";
import { recipeOf } from "../preparation/recipe.ts";
import { type Ledger, openLedger, type Spare } from "./ledger.ts";
import { makeSpare, ownerOf, removeSpare, type SpareDeps } from "./making.ts";

/** It holds an environment, so it is in memory only. */
interface Demand extends Pick<SetupConditions, "env" | "settings"> {
  stopWatching(): void;
  /** The recipe and the commit for which a set-up failed. It is not tried again until one of them changes. */
  failed?: string | undefined;
}

interface Pool {
  deps: SpareDeps;
  admit: Admit<CommandRequest>;
  ledger: Ledger;
  /** Spares that a session is being made for. */
  offered: Set<string>;
  demands: Map<string, Demand>;
  signal: AbortSignal;
}

function readyIn({ ledger, offered }: Pool, project?: string): Spare[] {
  return ledger.list(project).filter(({ id, key }) => key !== null && !offered.has(id));
}

/** Does nothing to a spare that a session has taken meanwhile. */
async function drop({ deps, ledger, offered }: Pool, spare: Spare): Promise<Message | null> {
  if (offered.has(spare.id) || !ledger.list().some(({ id }) => id === spare.id)) return null;
  const session = deps.sessions.session(spare.id);
  let failure: Message | null = null;
  if (!session || session.purpose === "spare") {
    ledger.put({ ...spare, key: null });
    failure = await removeSpare(deps, spare);
  }
  ledger.strike(spare.id);
  return failure;
}

async function dropHalfMade(pool: Pool, project: string): Promise<void> {
  for (const spare of pool.ledger.list(project)) {
    const isSound = spare.key !== null && pool.deps.projects.seals.has(await ownerOf(pool.deps, spare));
    if (!isSound || pool.deps.sessions.session(spare.id)) await drop(pool, spare);
  }
}

/** Brings the project's spares up to date, and makes one if any is lacking. Says whether to go on. */
async function tend(pool: Pool, project: string, demand: Demand): Promise<boolean> {
  const { deps, ledger } = pool;
  const { head } = await deps.projects.resolve(project);
  if (!head) return false;
  const policy = deps.projects.trust.policyOf(project);
  const conditions = { env: demand.env, settings: demand.settings, policy, userConfig: deps.userConfig() };
  const recipe = recipeOf(conditions);
  const wanted = policy.config.spare_worktrees;
  await dropHalfMade(pool, project);
  for (const [index, spare] of readyIn(pool, project).entries()) {
    const isKept = index < wanted && (await deps.projects.spares.advance(await ownerOf(deps, spare, head), recipe));
    if (!isKept) await drop(pool, spare);
  }
  const attempt = `${recipe.key} ${head}`;
  if (readyIn(pool, project).length >= wanted || demand.failed === attempt || pool.signal.aborted) return false;

  const spare = { id: newId("ses"), project, key: null, createdAt: timestamp(deps.clock) };
  ledger.put(spare);
  try {
    await makeSpare(deps, pool.admit, { spare, key: recipe.key, head, conditions }, pool.signal);
    ledger.put({ ...spare, key: recipe.key });
  } catch (error) {
    demand.failed = attempt;
    await drop(pool, spare);
    throw error;
  }
  return true;
}

export function createSpares(deps: SpareDeps, admit: Admit<CommandRequest>): Spares {
  const stopping = new AbortController();
  const ledger = openLedger(deps);
  const pool: Pool = { deps, admit, ledger, offered: new Set(), demands: new Map(), signal: stopping.signal };
  const { offered, demands } = pool;
  const oneAtATime = createKeyedLock();
  const projects = (): Set<string> => new Set(ledger.list().map(({ project }) => project));

  function inBackground(project: string, work: () => Promise<void>): void {
    oneAtATime(project, work).catch((error) => {
      if (!stopping.signal.aborted) deps.logger.info(`No spare worktree for ${project}: ${messageOf(error)}`);
    });
  }

  function refill(project: string): void {
    inBackground(project, async () => {
      const demand = demands.get(project);
      if (demand && (await tend(pool, project, demand))) refill(project);
    });
  }

  function endDemand(project: string): void {
    demands.get(project)?.stopWatching();
    demands.delete(project);
  }

  return {
    async offer(project, conditions, create) {
      const candidates = conditions.policy.config.spare_worktrees > 0 ? readyIn(pool, project) : [];
      const spare = candidates.find(({ key }) => key === recipeOf(conditions).key);
      if (!spare) return create(undefined);
      offered.add(spare.id);
      try {
        const created = await create(spare.id);
        ledger.strike(spare.id);
        return created;
      } finally {
        offered.delete(spare.id);
      }
    },
    keepReady(project, { env, settings, policy }) {
      const isWanted = policy.config.spare_worktrees > 0 || projects().has(project);
      // The repositories of evaluations and workers are used once.
      if (!isWanted || isInside(deps.folder.root, project) || stopping.signal.aborted) return;
      const demand = demands.get(project) ?? { env, settings, stopWatching: watchHead(project, () => refill(project)) };
      demands.set(project, Object.assign(demand, { env, settings }));
      refill(project);
    },
    list: () =>
      Promise.all(
        readyIn(pool).map(async (spare) => ({ ...spare, path: (await ownerOf(deps, spare)).workspace.path })),
      ),
    async remove(id) {
      const spare = readyIn(pool).find((one) => one.id === id);
      if (!spare) return null;
      endDemand(spare.project);
      return drop(pool, spare);
    },
    recover() {
      for (const project of projects()) inBackground(project, () => dropHalfMade(pool, project));
    },
    async stop() {
      stopping.abort();
      const busy = new Set([...projects(), ...demands.keys()]);
      for (const project of busy) endDemand(project);
      await Promise.all([...busy].map((project) => oneAtATime(project, async () => {})));
    },
  };
}
