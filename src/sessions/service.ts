import type { EventDelivery, EventDraft, EventType, SessionEvent } from "../contracts/events.ts";
import type { Page } from "../contracts/serialization.ts";
import { createChanges } from "../core/changes.ts";
import type { Clock } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Logger } from "../core/instrumentation.ts";
import { createCommands, type SessionCommands } from "./commands.ts";
import { MESSAGE_EVENTS, type Message, messagesFrom } from "./conversation.ts";
import { createBroker } from "./events/broker.ts";
import { createFollow, type EventSource, type Follow } from "./events/cursors.ts";
import { containsEvent, type EventRange, readEventPage, readEvents } from "./events/history.ts";
import { createJournal } from "./events/journal.ts";
import { withDamageNoted } from "./events/repair.ts";
import type { SessionExport } from "./exports.ts";
import type { Session } from "./models.ts";
import { everySession, resolveTarget, type Target } from "./queries.ts";
import { createCatalog } from "./storage/filesystem/catalog.ts";
import { readLastSeq, scanEvents } from "./storage/filesystem/event-reader.ts";
import { appendRawRecord, type RawRecord, rawFiles, readRawRecords } from "./storage/filesystem/raw-records.ts";
import { openSpendingLedger, type Spending } from "./storage/filesystem/spending.ts";
import { openHealingDatabase } from "./storage/read-model/healing.ts";
import { createIndexer } from "./storage/read-model/indexer.ts";
import { createQueries, type Queries } from "./storage/read-model/queries.ts";
import { catchUp, rebuild } from "./storage/read-model/rebuild.ts";

export interface Sessions extends SessionCommands, Omit<Queries, "idsMatching"> {
  resolve(typed: string): Target;
  /** Batched with the rest of this tick's events. */
  append(draft: EventDraft): void;
  appendDurably(draft: EventDraft): void;
  deliver: EventDelivery;
  lastSeq(sessionId: string): number;
  eventPage(sessionId: string, range: EventRange): Page<SessionEvent>;
  follow: Follow;
  eventsOfTypes(sessionId: string, types: readonly EventType[]): Iterable<SessionEvent>;
  messages(sessionId: string): Message[];
  export(sessionId: string): SessionExport;
  appendRaw(sessionId: string, record: RawRecord): void;
  rawRecords(sessionId: string): RawRecord[];
  rawPaths(sessionId: string): string[];
  folderOf(sessionId: string): string;
  /** Every session on disk, damaged ones included. */
  storedIds(): string[];
  /** Archived ones included, letting other work in between pages. */
  everySession(project?: string): AsyncGenerator<Session>;
  /** What the runs of deleted sessions cost, from the month of that time on. */
  spendingOfDeleted(since: string): Spending[];
  /** Brings the read model level with the session's files. Throws when those cannot be written. */
  catchUp(sessionId: string): void;
  /** Removes the sessions that a crash left without their first prompt, which nobody was told of. */
  dropUnborn(): void;
  /** Calls back when a session's record or one of its runs changes. Returns the way to stop. */
  watch(listener: (sessionId: string) => void): () => void;
  close(): void;
}

export function openSessions({
  folder,
  clock,
  logger,
}: {
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
}): Sessions {
  const catalog = createCatalog(folder.sessions);
  const database: ReturnType<typeof openHealingDatabase> = openHealingDatabase(folder.readModel, logger, () =>
    rebuild(stores, database),
  );
  const queries = createQueries(database);
  const indexer = createIndexer(database, queries);
  const stores = { catalog, indexer, logger };
  database.ensureFilled();
  const recovered = indexer.unsettled();
  for (const sessionId of [...recovered, ...queries.damaged()]) {
    catchUp(stores, sessionId);
    indexer.markSettled(sessionId);
  }

  const changes = createChanges<string>();
  const broker = createBroker();
  const journal = createJournal({ ...stores, broker, onIndexed: changes.tell });
  const spending = openSpendingLedger(folder.spending);
  const commands = createCommands({
    catalog,
    indexer,
    queries,
    journal,
    broker,
    spending,
    clock,
    onChange: changes.tell,
  });
  const messages = (id: string): Message[] => messagesFrom(readEvents(catalog.eventsPath(id), MESSAGE_EVENTS));
  const source: EventSource = {
    lastSeq: journal.lastSeq,
    readAfter(sessionId, seq, bytes) {
      const [batch] = scanEvents(catalog.eventsPath(sessionId), seq, bytes);
      if (batch) return withDamageNoted(batch, sessionId, seq);
      return queries.session(sessionId) ? [] : undefined;
    },
  };

  return {
    ...queries,
    ...commands,
    resolve: (typed) => resolveTarget(queries, typed),
    append: journal.append,
    appendDurably: (draft) => journal.appendDurably([draft]),
    deliver(draft, { repeat }) {
      if (!queries.session(draft.sessionId)) return;
      journal.open(draft.sessionId);
      if (!(repeat && containsEvent(catalog.eventsPath(draft.sessionId), draft))) journal.appendDurably([draft]);
    },
    lastSeq: (sessionId) => journal.lastSeq(sessionId) ?? readLastSeq(catalog.eventsPath(sessionId)),
    eventPage: (sessionId, range) => readEventPage(catalog.eventsPath(sessionId), sessionId, range),
    follow: createFollow(source, broker),
    messages,
    export: (id) => ({ session: commands.get(id), runs: queries.runsOf(id), messages: messages(id) }),
    appendRaw: (sessionId, record) => appendRawRecord(catalog.rawPath(sessionId), record),
    rawRecords: (sessionId) => readRawRecords(catalog.rawPath(sessionId)),
    rawPaths: (sessionId) => rawFiles(catalog.rawPath(sessionId)),
    folderOf: catalog.folderOf,
    storedIds: catalog.listIds,
    everySession: (project) => everySession(queries, project),
    eventsOfTypes: (sessionId, types) => readEvents(catalog.eventsPath(sessionId), types),
    // A crash can come between the record and the deletion, which leaves the run in both places.
    spendingOfDeleted: (since) => spending.since(since).filter(({ id }) => !queries.run(id)),
    catchUp: journal.open,
    dropUnborn() {
      for (const id of recovered) {
        if (queries.session(id)?.forkedFrom === null && readLastSeq(catalog.eventsPath(id)) === 0) commands.remove(id);
      }
    },
    watch: changes.watch,
    close() {
      journal.closeAll();
      database.close();
    },
  };
}
