import { type Clock, timestamp } from "../core/clock.ts";
import { GigaError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { say } from "../core/messages/say.ts";
import { evolve } from "./change/evolve.ts";
import type { Fact } from "./change/facts.ts";
import type { SessionChange } from "./change/state.ts";
import type { Broker } from "./events/broker.ts";
import type { Journal } from "./events/journal.ts";
import { decodeEvents } from "./events/models.ts";
import { Manifest, type Session } from "./models.ts";
import type { Catalog } from "./storage/filesystem/catalog.ts";
import { scanEvents } from "./storage/filesystem/event-reader.ts";
import { isCopy, type SpendingLedger } from "./storage/filesystem/spending.ts";
import type { Indexer } from "./storage/read-model/indexer.ts";
import type { Queries } from "./storage/read-model/queries.ts";

export type NewSession = Pick<Manifest, "id" | "title" | "project" | "workspace"> & Partial<Manifest>;

export interface SessionCommands {
  get(id: string): Session;
  create(session: NewSession): Session;
  update(id: string, details: Partial<Omit<Manifest, "id" | "workspace" | "changes" | "published">>): Session;
  /** The only way in which a session's change moves on. The facts are recorded together or not at all. */
  change(id: string, ...facts: Fact[]): Session;
  /** Copies the events of these runs into a new one, under new run ids. */
  copyHistory(fromId: string, toId: string, wanted: readonly string[]): void;
  /** What its runs cost stays on record. */
  remove(id: string): void;
}

interface Deps {
  catalog: Catalog;
  indexer: Indexer;
  queries: Queries;
  journal: Journal;
  broker: Broker;
  spending: SpendingLedger;
  clock: Clock;
  onChange(sessionId: string): void;
}

export function createCommands({
  catalog,
  indexer,
  queries,
  journal,
  broker,
  spending,
  clock,
  onChange,
}: Deps): SessionCommands {
  function get(id: string): Session {
    const session = queries.session(id);
    if (session) return session;
    throw new GigaError("not_found", say("sessions.unknown", { id }));
  }

  function save(manifest: Manifest): Session {
    catalog.writeManifest(manifest);
    const session = indexer.putManifest(manifest);
    onChange(manifest.id);
    return session;
  }

  function replace(session: Session, fields: Partial<Manifest>): Session {
    const before = Manifest.parse(session);
    const next = Manifest.parse({ ...before, ...fields });
    if (JSON.stringify(next) === JSON.stringify(before)) return session;
    journal.open(session.id);
    try {
      return save(next);
    } catch (error) {
      // The caller is told that nothing was recorded, so a file that was written must not say otherwise.
      if (catalog.readManifest(session.id)?.workspace.lastWrite !== before.workspace.lastWrite) {
        catalog.writeManifest(before);
      }
      throw error;
    }
  }

  return {
    get,
    create(session) {
      indexer.markUnsettled(session.id);
      const changes = { files: 0, added: 0, removed: 0 };
      const defaults = { pinned: false, archived: false, forkedFrom: null, native: null, changes };
      return save(Manifest.parse({ ...defaults, createdAt: timestamp(clock), ...session }));
    },
    update: (id, details) => replace(get(id), details),
    change(id, ...facts) {
      const session = get(id);
      return replace(session, facts.reduce<SessionChange>(evolve, session));
    },
    copyHistory(fromId, toId, wanted) {
      const runIds = new Map(wanted.map((id) => [id, newId("run")]));
      for (const batch of scanEvents(catalog.eventsPath(fromId), 0)) {
        journal.appendDurably(
          decodeEvents(batch).flatMap((event) => {
            const runId = runIds.get(event.runId ?? "");
            return runId ? { ...event, sessionId: toId, runId } : [];
          }),
        );
      }
    },
    remove(id) {
      journal.close(id);
      const session = queries.session(id);
      spending.keep(queries.runsOf(id).filter((run) => !isCopy(run, session)));
      indexer.markUnsettled(id);
      catalog.remove(id);
      indexer.remove(id);
      indexer.markSettled(id);
      broker.publish(id, []);
      onChange(id);
    },
  };
}
