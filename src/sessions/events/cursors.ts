import type { Broker } from "./broker.ts";
import type { StoredEvent } from "./models.ts";

export interface EventSource {
  /** Some of the events after `seq`, from disk; `undefined` once the session is gone. */
  readAfter(sessionId: string, seq: number): readonly StoredEvent[] | undefined;
  lastSeq(sessionId: string): number | undefined;
}

/**
 * Every event after `after`, once and in order, until the signal aborts or the session is deleted.
 * A reader that keeps up gets each batch from memory; one that falls behind is caught up from disk.
 */
export async function* followEvents(
  source: EventSource,
  broker: Broker,
  { sessionId, after, signal }: { sessionId: string; after: number; signal: AbortSignal },
): AsyncGenerator<readonly StoredEvent[]> {
  let cursor = after;
  while (!signal.aborted) {
    let batch = source.lastSeq(sessionId) === cursor ? [] : source.readAfter(sessionId, cursor);
    if (!batch) return;
    if (batch.length === 0) {
      batch = await broker.next(sessionId, signal);
      if (batch[0]?.seq !== cursor + 1) continue;
    }
    cursor = batch.at(-1)?.seq ?? cursor;
    yield batch;
  }
}
