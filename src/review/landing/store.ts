import * as z from "zod";
import { Landing, type LandingFilter } from "../../contracts/landing.ts";
import { timestamp } from "../../core/clock.ts";
import { GigaError } from "../../core/errors.ts";
import { idRange } from "../../core/ids.ts";
import { Entry, keyOf, type LandingDeps, Rebuild, type Target } from "./models.ts";

const LANDING = "landing";
const REBUILD = "rebuild";
const NO_LIMIT = -1;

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
  const listeners = new Set<(landing: Landing) => void>();
  const parseAll = (values: unknown[]): Entry[] => values.map((value) => Entry.parse(value));
  const load = (): Map<string, Entry> =>
    new Map(parseAll(records.list(LANDING, { active: true, limit: NO_LIMIT })).map((entry) => [entry.id, entry]));
  let active = load();
  let place = [...active.values()].reduce((last, entry) => Math.max(last, entry.place), 0);

  const find: Store["find"] = (id) => active.get(id) ?? Entry.optional().parse(records.get(LANDING, id));

  function get(typed: string): Entry {
    const matching = (): unknown[] => records.list(LANDING, { idPrefix: idRange("land", typed)[0], limit: 2 });
    const known = find(typed);
    const [found, other] = known ? [known] : parseAll(typed ? matching() : []);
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
    const { id, project, sessionId, commit, parent, finishedAt } = entry;
    transaction(() => {
      records.put(LANDING, id, { project, active: finishedAt === null }, entry);
      records.note(`landings/${sessionId}`, id, entry.createdAt);
      if (commit && commit !== parent) records.note(`landed/${project}`, commit, id);
    });
    if (finishedAt) active.delete(id);
    else active.set(id, entry);
    queueMicrotask(() => {
      const stored = find(id);
      if (stored) for (const listener of listeners) listener(landingOf(stored));
    });
    return entry;
  }

  function ofSession(sessionId: string): Entry[] {
    const entries = [...records.journal(`landings/${sessionId}`, "").keys()].flatMap((id) => find(id) ?? []);
    return entries.sort((one, other) => other.createdAt.localeCompare(one.createdAt));
  }

  return {
    find,
    get,
    save,
    ofSession,
    transaction,
    list({ sessionId, ...filter }) {
      if (!sessionId) return parseAll(records.list(LANDING, { ...filter, active: filter.active ?? false }));
      const entries = ofSession(sessionId)
        .filter(({ project }) => project === (filter.project ?? project))
        .filter(({ finishedAt }) => !filter.active || !finishedAt);
      return entries.slice(0, filter.limit);
    },
    ofCommit: (project, commit) =>
      find(
        z
          .string()
          .default("")
          .parse(records.recall(`landed/${project}`, commit)),
      ),
    unfinished: (target) => [...active.values()].filter(isAt(target)).sort((one, other) => one.place - other.place),
    change: (id, fields) => save({ ...get(id), ...fields }),
    finish(id, fields) {
      const entry = get(id);
      return entry.finishedAt ? entry : save({ ...entry, ...fields, fault: null, finishedAt: timestamp(clock) });
    },
    lastPlace: () => ++place,
    rebuild: (id) => Rebuild.optional().parse(records.get(REBUILD, id)),
    rebuilds(target) {
      const values = records.list(REBUILD, { active: true, limit: NO_LIMIT });
      return values.map((value) => Rebuild.parse(value)).filter(isAt(target));
    },
    saveRebuild: (rebuild) => records.put(REBUILD, rebuild.id, { ...rebuild, active: rebuild.tip === null }, rebuild),
    watch(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
