import type { EventBody, EventDelivery, EventDraft } from "../../contracts/events.ts";
import { type Clock, timestamp } from "../../core/clock.ts";
import type { Logger } from "../../core/instrumentation.ts";
import type { Database } from "../../core/sqlite.ts";

const RETRY_MS = 1000;

export interface Outbox {
  /** Runs `work` in one transaction, then delivers the events that it added. */
  commit<T>(work: () => T): T;
  add(about: { sessionId: string; runId: string | null }, body: EventBody): void;
  dispatch(): void;
  isEmpty(): boolean;
  close(): void;
}

interface Deps {
  database: Database;
  deliver: EventDelivery;
  clock: Clock;
  logger: Logger;
}

export function createOutbox({ database, deliver, clock, logger }: Deps): Outbox {
  // Rows up to here were left by an earlier process or tried by this one, so they may have arrived already.
  let attempted = database.get<{ id: number | null }>("SELECT max(id) AS id FROM outbox")?.id ?? 0;
  let depth = 0;
  let retry: NodeJS.Timeout | undefined;

  function dispatch(): void {
    const blocked = new Set<string>();
    for (const row of database.all<{ id: number; event: string }>("SELECT id, event FROM outbox ORDER BY id")) {
      const event: EventDraft = JSON.parse(row.event);
      // Later events of a failing session wait, to keep their order. Other sessions go on.
      if (blocked.has(event.sessionId)) continue;
      const repeat = row.id <= attempted;
      attempted = Math.max(attempted, row.id);
      try {
        deliver(event, { repeat });
        database.run("DELETE FROM outbox WHERE id = ?", row.id);
      } catch (error) {
        if (!repeat) logger.error(`Could not deliver ${event.type} to session ${event.sessionId}`, error);
        blocked.add(event.sessionId);
      }
    }
    clearTimeout(retry);
    if (blocked.size > 0) retry = setTimeout(dispatch, RETRY_MS).unref();
  }

  return {
    commit(work) {
      depth += 1;
      try {
        return database.transaction(work);
      } finally {
        depth -= 1;
        if (depth === 0) dispatch();
      }
    },
    add({ sessionId, runId }, body) {
      const event: EventDraft = { sessionId, runId, time: timestamp(clock), ...body };
      database.run("INSERT INTO outbox (event) VALUES (?)", JSON.stringify(event));
    },
    dispatch,
    isEmpty: () => !database.get("SELECT 1 FROM outbox LIMIT 1"),
    close: () => clearTimeout(retry),
  };
}
