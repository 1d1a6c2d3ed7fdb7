import { isDeepStrictEqual } from "node:util";
import type { Landing, LandingFilter } from "../../contracts/landing.ts";
import { createChanges } from "../../core/changes.ts";
import { timestamp } from "../../core/clock.ts";
import { idRange, theOnly } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { commitOf, Entry, hasEnded, type LandingSignal, transition } from "./lifecycle.ts";
import { keyOf, type LandingDeps, Rebuild, type Target } from "./models.ts";
import { landingOf } from "./view.ts";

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
  /** Takes the place of a held landing with the same id. */
  add(entry: Entry): Entry;
  delete(id: string): void;
  /** Gives the landing as it is afterwards, which is unchanged when the signal did not fit. */
  signal(id: string, signal: LandingSignal): Entry;
  /** The place at the end of the queue. */
  lastPlace(): number;
  rebuild(id: string): Rebuild | undefined;
  /** The unfinished rebuilds. A branch has at most one. */
  rebuilds(target?: Target): Rebuild[];
  saveRebuild(rebuild: Rebuild): void;
  transaction<T>(work: () => T): T;
  watch(listener: (landing: Landing) => void): () => void;
}

function columnsOf(entry: Entry) {
  const { id, project, sessionId } = entry;
  const made = commitOf(entry);
  const ownCommit = made && made.commit !== made.parent ? made.commit : null;
  return { id, project, session_id: sessionId, active: Number(!hasEnded(entry)), own_commit: ownCommit };
}

const isAt = (target: Target | undefined) => (other: Target) => !target || keyOf(other) === keyOf(target);

export function openStore({ runtime: { records }, clock }: Pick<LandingDeps, "runtime" | "clock">): Store {
  const table = records.table("landings", Entry, columnsOf);
  const rebuilds = records.table("rebuilds", Rebuild, ({ id, tip }) => ({ id, active: Number(tip === null) }));
  const changes = createChanges<Landing>();
  const load = (): Map<string, Entry> => new Map(table.list({ active: 1 }).map((entry) => [entry.id, entry]));
  let active = load();
  let place = [...active.values()].reduce((last, entry) => Math.max(last, entry.place), 0);

  const find: Store["find"] = (id) => active.get(id) ?? table.find({ id });

  function get(typed: string): Entry {
    const known = find(typed);
    if (known) return known;

    const matches = typed ? table.inRange(idRange("land", typed)) : [];
    return theOnly(matches, () => say("landing.unknown", { typed: typed || say("landing.emptyId") }));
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
    const { id } = entry;
    table.put(entry);
    if (hasEnded(entry)) active.delete(id);
    else active.set(id, entry);
    queueMicrotask(() => {
      const stored = find(id);
      if (stored) changes.tell(landingOf(stored));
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
    add: save,
    ofSession,
    transaction,
    list({ sessionId, ...filter }) {
      if (!sessionId)
        return table.list({ project: filter.project, active: filter.active ? 1 : undefined }, filter.limit);
      const entries = ofSession(sessionId)
        .filter(({ project }) => project === (filter.project ?? project))
        .filter((entry) => !filter.active || !hasEnded(entry));
      return entries.slice(0, filter.limit);
    },
    delete: (id) => table.delete({ id, active: 0 }),
    ofCommit: (project, commit) => table.find({ own_commit: commit, project }),
    unfinished: (target) => [...active.values()].filter(isAt(target)).sort((one, other) => one.place - other.place),
    signal(id, signal) {
      const before = get(id);
      const after = transition(before, signal, timestamp(clock)) ?? before;
      return isDeepStrictEqual(after, before) ? before : save(after);
    },
    lastPlace: () => ++place,
    rebuild: (id) => rebuilds.find({ id }),
    rebuilds: (target) => rebuilds.list({ active: 1 }).filter(isAt(target)),
    saveRebuild: rebuilds.put,
    watch: changes.watch,
  };
}
