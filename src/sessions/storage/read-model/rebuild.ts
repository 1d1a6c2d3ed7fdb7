import { existsSync } from "node:fs";
import type { Logger } from "../../../core/instrumentation.ts";
import type { Database } from "../../../core/sqlite.ts";
import { decodeEvents, type StoredEvent, typeOf } from "../../events/models.ts";
import { PROJECTED_TYPES } from "../../events/projections.ts";
import type { Catalog } from "../filesystem/catalog.ts";
import { scanEvents } from "../filesystem/event-reader.ts";
import type { Indexer } from "./indexer.ts";
import { READ_MODEL_VERSION } from "./schema.ts";

interface Stores {
  catalog: Catalog;
  indexer: Indexer;
  logger: Logger;
}

/** Returns whether any of the events mattered to the read model. */
export function indexBatch(indexer: Indexer, sessionId: string, batch: readonly StoredEvent[]): boolean {
  const events = decodeEvents(batch.filter((event) => PROJECTED_TYPES.has(typeOf(event))));
  if (events.length > 0) indexer.putEvents(sessionId, events);
  return events.length > 0;
}

/** Brings one session's rows level with its files. */
export function catchUp({ catalog, indexer, logger }: Stores, sessionId: string): void {
  const manifest = catalog.readManifest(sessionId);
  const isDamaged = !manifest && existsSync(catalog.eventsPath(sessionId));
  if (isDamaged) logger.info(`Session ${sessionId} has no readable manifest and is not listed.`);
  indexer.setDamaged(sessionId, isDamaged);
  if (!manifest) return indexer.remove(sessionId);
  indexer.putManifest(manifest);
  indexEvents({ catalog, indexer, logger }, sessionId);
}

export function indexEvents({ catalog, indexer }: Stores, sessionId: string): void {
  for (const batch of scanEvents(catalog.eventsPath(sessionId), indexer.indexedSeq(sessionId))) {
    indexBatch(indexer, sessionId, batch);
  }
}

/** The version is set in the same transaction, so an interrupted rebuild starts again. */
export function rebuild(stores: Stores, database: Database): void {
  database.transaction(() => {
    for (const sessionId of stores.catalog.listIds()) catchUp(stores, sessionId);
    database.exec(`PRAGMA user_version = ${READ_MODEL_VERSION}`);
  });
}
