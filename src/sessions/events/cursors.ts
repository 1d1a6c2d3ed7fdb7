import { PAGE_BYTES } from "../storage/filesystem/event-reader.ts";
import type { Broker } from "./broker.ts";
import type { StoredEvent } from "./models.ts";

/** A reader that stalls keeps the batch that it was given, so all readers share this much between them. */
const SHARED_BYTES = 4 * PAGE_BYTES;
const MIN_BATCH_BYTES = 16 * 1024;

type Batch = readonly StoredEvent[];

export interface EventSource {
  /** About that many bytes of the events after `seq`, from disk; `undefined` once the session is gone. */
  readAfter(sessionId: string, seq: number, bytes: number): Batch | undefined;
  lastSeq(sessionId: string): number | undefined;
}

/**
 * Every event after `after`, once and in order, until the signal aborts or the session is deleted.
 * A reader that keeps up gets each batch from memory; one that falls behind is caught up from disk.
 */
export type Follow = (sessionId: string, after: number, signal: AbortSignal) => AsyncGenerator<Batch>;

/** The events at the start of a batch that make up about that many bytes, and at least one. */
function firstPart(batch: Batch, bytes: number): Batch {
  let length = 0;
  for (const [index, { line }] of batch.entries()) {
    length += line.length;
    if (length > bytes) return batch.slice(0, index || 1);
  }
  return batch;
}

export function createFollow(source: EventSource, broker: Broker): Follow {
  let readers = 0;
  const share = (): number => Math.max(MIN_BATCH_BYTES, Math.floor(SHARED_BYTES / readers));
  /** The batch that was last handed out. Readers of one run move in step, so most want just that one. */
  let latest: { sessionId: string; after: number; batch: Batch } | undefined;

  function shared(sessionId: string, after: number, read: () => Batch | undefined): Batch | undefined {
    if (latest?.sessionId === sessionId && latest.after === after) return latest.batch;
    const batch = read();
    if (batch?.length) latest = { sessionId, after, batch };
    return batch;
  }

  async function nextBatch(sessionId: string, after: number, signal: AbortSignal): Promise<Batch | undefined> {
    if (source.lastSeq(sessionId) !== after) {
      const stored = shared(sessionId, after, () => source.readAfter(sessionId, after, Math.min(share(), PAGE_BYTES)));
      if (stored?.length !== 0) return stored;
    }
    const live = await broker.next(sessionId, signal);
    return live[0]?.seq === after + 1 ? shared(sessionId, after, () => firstPart(live, share())) : [];
  }

  return async function* (sessionId, after, signal) {
    let cursor = after;
    readers += 1;
    try {
      while (!signal.aborted) {
        const batch = await nextBatch(sessionId, cursor, signal);
        if (!batch) return;
        cursor = batch.at(-1)?.seq ?? cursor;
        if (batch.length > 0) yield batch;
      }
    } finally {
      readers -= 1;
      if (readers === 0) latest = undefined;
    }
  };
}
