import type { EventDraft } from "../../contracts/events.ts";
import type { Logger } from "../../core/instrumentation.ts";
import type { Catalog } from "../storage/filesystem/catalog.ts";
import { type EventWriter, openEventWriter } from "../storage/filesystem/event-writer.ts";
import type { Indexer } from "../storage/read-model/indexer.ts";
import { catchUp, indexBatch, indexEvents } from "../storage/read-model/rebuild.ts";
import type { Broker } from "./broker.ts";

const MAX_OPEN_LOGS = 200;

interface OpenLog {
  writer: EventWriter;
  pending: EventDraft[];
  /** The last write or its indexing failed, so the next append must not be deferred. */
  faulty: boolean;
}

export interface JournalDeps {
  catalog: Catalog;
  indexer: Indexer;
  broker: Broker;
  logger: Logger;
  onIndexed(sessionId: string): void;
}

/** The one way into a session's log: write, then index, then publish. */
export interface Journal {
  /** Written with the rest of this tick's events. Throws once the disk has refused an earlier batch. */
  append(draft: EventDraft): void;
  /** On disk, with everything before it, when this returns. */
  appendDurably(drafts: readonly EventDraft[]): void;
  /** Known only while the log is open. */
  lastSeq(sessionId: string): number | undefined;
  /** Notes that the session's files are about to change, for recovery after a crash. */
  open(sessionId: string): void;
  close(sessionId: string): void;
  closeAll(): void;
}

export function createJournal(deps: JournalDeps): Journal {
  const { catalog, indexer, broker, logger } = deps;
  const logs = new Map<string, OpenLog>();

  function open(sessionId: string): OpenLog {
    const existing = logs.get(sessionId);
    if (existing) return existing;
    const [oldest] = logs.keys();
    if (oldest && logs.size >= MAX_OPEN_LOGS) close(oldest);
    indexer.markUnsettled(sessionId);
    const log: OpenLog = { writer: openEventWriter(catalog.eventsPath(sessionId)), pending: [], faulty: false };
    logs.set(sessionId, log);
    if (indexer.indexedSeq(sessionId) < log.writer.lastSeq) indexEvents(deps, sessionId);
    return log;
  }

  function flush(sessionId: string, log: OpenLog, durably: readonly EventDraft[] = []): void {
    if (log.pending.length + durably.length === 0) return;
    const behind = log.faulty;
    log.faulty = true;
    const batch = log.writer.write([...log.pending, ...durably], { durable: durably.length > 0 });
    log.pending = [];
    try {
      if (behind) catchUp(deps, sessionId);
      if (behind || indexBatch(indexer, sessionId, batch)) deps.onIndexed(sessionId);
      log.faulty = false;
    } catch (error) {
      logger.error(`Could not index session ${sessionId}`, error);
    }
    broker.publish(sessionId, batch);
  }

  function flushQuietly(sessionId: string, log: OpenLog): void {
    try {
      flush(sessionId, log);
    } catch (error) {
      logger.error(`Could not write to session ${sessionId}`, error);
    }
  }

  function close(sessionId: string): void {
    const log = logs.get(sessionId);
    if (!log) return;
    flushQuietly(sessionId, log);
    log.pending = [];
    logs.delete(sessionId);
    log.writer.close();
    if (!log.faulty) indexer.markSettled(sessionId);
  }

  return {
    append(draft) {
      const log = open(draft.sessionId);
      const first = log.pending.push(draft) === 1;
      if (log.faulty) flush(draft.sessionId, log);
      else if (first) queueMicrotask(() => flushQuietly(draft.sessionId, log));
    },
    appendDurably(drafts) {
      const sessionId = drafts[0]?.sessionId;
      if (sessionId) flush(sessionId, open(sessionId), drafts);
    },
    lastSeq: (sessionId) => logs.get(sessionId)?.writer.lastSeq,
    open: (sessionId) => void open(sessionId),
    close,
    closeAll() {
      for (const sessionId of logs.keys()) close(sessionId);
    },
  };
}
