import { EventEmitter } from "node:events";
import { Landing, type LandingFilter } from "../../contracts/landing.ts";
import { timestamp } from "../../core/clock.ts";
import { GigaError } from "../../core/errors.ts";
import { idRange } from "../../core/ids.ts";
import { Entry, keyOf, type LandingDeps, Rebuild, type Target } from "./models.ts";

/** Landings and rebuilds, in `runtime.sqlite`. The unfinished ones are also held in memory. */
export interface Store {
  find(id: string): Entry | undefined;
  /** Takes an id or a unique prefix. */
  get(typed: string): Entry;
  list(filter: LandingFilter): Entry[];
  /** Newest first. */
  ofSession(sessionId: string): Entry[];
  ofCommit(project: string, commit: string): Entry | undefined;
  /** In the queue's order, of one branch or of all. */
  unfinished(target?: Target): Entry[];
  save(entry: Entry): Entry;
  delete(id: string): void;
  change(id: string, fields: Partial<Entry>): Entry;
  /** Ends a landing, unless it has ended. */
  finish(id: string, fields: Partial<Entry>): Entry;
  /** The place at the end of the queue. */
  lastPlace(): number;
  rebuild(id: string): Rebuild | undefined;
  /** The unfinished rebuilds. A branch has at most one. */
  rebuilds(target?: Target): Rebuild[];
  saveRebuild(rebuild: Rebuild): void;
  transaction<T>(work: () => T): T;
  watch(listener: (landing: Landing) => void): () => void;
}

export const landingOf = (entry: Entry): Landing => Landing.parse(entry);

const isAt = (target: Target | undefined) => (other: Target) => !target || keyOf(other) === keyOf(target);

function notFound(typed: string, isAmbiguous: boolean): GigaError {
  return new GigaError(isAmbiguous ? "ambiguous_id" : "not_found", {
    message: `${typed || "An empty id"} does not name one landing.`,
    remedy: "See `giga landing list`.",
  });
}

export function openStore({ runtime: { records }, clock }: Pick<LandingDeps, "runtime" | "clock">): Store {
  const table = records.table("landings", Entry, ({ id, project, sessionId, finishedAt, commit, parent }) => ({
    id,
    project,
    session_id: sessionId,
    active: Number(finishedAt === null),
    own_commit: commit === parent ? null : commit,
  }));
  const rebuilds = records.table("rebuilds", Rebuild, ({ id, tip }) => ({ id, active: Number(tip === null) }));
  const changes = new EventEmitter<{ change: [Landing] }>().setMaxListeners(0);
  const load = (): Map<string, Entry> => new Map(table.list({ active: 1 }).map((entry) => [entry.id, entry]));
  let active = load();
  let place = [...active.values()].reduce((last, entry) => Math.max(last, entry.place), 0);

  const find: Store["find"] = (id) => active.get(id) ?? table.find({ id });

  function get(typed: string): Entry {
    const known = find(typed);
    if (known) return known;
    const [found, other] = typed ? table.inRange(idRange("land", typed)) : [];
    if (!found || other) throw notFound(typed, other !== undefined);
    return found;
  }

  function transaction<T>(work: () => T): T {
    try {
      return records.transaction(work);
    } catch (error) {
      active = load();
      throw error;
    }
  }

  function save(entry: Entry): Entry {
    const { id, finishedAt } = entry;
    table.put(entry);
    if (finishedAt) active.delete(id);
    else active.set(id, entry);
    queueMicrotask(() => {
      const stored = find(id);
      if (stored) changes.emit("change", landingOf(stored));
    });
    return entry;
  }

  function ofSession(sessionId: string): Entry[] {
    const entries = table.list({ session_id: sessionId });
    return entries.sort((one, other) => other.createdAt.localeCompare(one.createdAt));
  }

  return {
    find,
    get,
    save,
    ofSession,
    transaction,
    list({ sessionId, ...filter }) {
      if (!sessionId)
        return table.list({ project: filter.project, active: filter.active ? 1 : undefined }, filter.limit);
      const entries = ofSession(sessionId)
        .filter(({ project }) => project === (filter.project ?? project))
        .filter(({ finishedAt }) => !filter.active || !finishedAt);
      return entries.slice(0, filter.limit);
    },
    delete: (id) => table.delete({ id, active: 0 }),
    ofCommit: (project, commit) => table.find({ own_commit: commit, project }),
    unfinished: (target) => [...active.values()].filter(isAt(target)).sort((one, other) => one.place - other.place),
    change: (id, fields) => save({ ...get(id), ...fields }),
    finish(id, fields) {
      const entry = get(id);
      return entry.finishedAt ? entry : save({ ...entry, ...fields, fault: null, finishedAt: timestamp(clock) });
    },
    lastPlace: () => ++place,
    rebuild: (id) => rebuilds.find({ id }),
    rebuilds: (target) => rebuilds.list({ active: 1 }).filter(isAt(target)),
    saveRebuild: rebuilds.put,
    watch(listener) {
      changes.on("change", listener);
      return () => void changes.off("change", listener);
    },
  };
}
