import type { EventDraft, EventType, SessionEvent } from "../../contracts/events.ts";
import type { Page } from "../../contracts/serialization.ts";
import { readLastSeq, scanEvents } from "../storage/filesystem/event-reader.ts";
import { decodeEvents, encodeEvent, type StoredEvent, typeOf } from "./models.ts";
import { withDamageNoted } from "./repair.ts";

const MAX_PAGE_LENGTH = 4 * 1024 * 1024;

export interface EventRange {
  after: number;
  limit: number;
}

/** A page ends early when its events are large; `nextCursor` always says where to go on. */
export function readEventPage(path: string, sessionId: string, { after, limit }: EventRange): Page<SessionEvent> {
  const taken: StoredEvent[] = [];
  let length = 0;
  for (const batch of scanEvents(path, after)) {
    const room = limit - taken.length;
    for (const event of withDamageNoted(batch.slice(0, room), sessionId, taken.at(-1)?.seq ?? after).slice(0, room)) {
      taken.push(event);
      length += event.line.length;
    }
    if (taken.length === limit || length > MAX_PAGE_LENGTH) break;
  }
  const last = taken.at(-1)?.seq;
  return { items: decodeEvents(taken), nextCursor: last && last < readLastSeq(path) ? String(last) : null };
}

/** Walks the whole log in bounded memory, parsing only the wanted types. */
export function* readEvents(path: string, types?: readonly EventType[]): Generator<SessionEvent> {
  for (const batch of scanEvents(path, 0)) {
    yield* decodeEvents(types ? batch.filter((event) => types.includes(typeOf(event))) : batch);
  }
}

export function containsEvent(path: string, draft: EventDraft): boolean {
  for (const batch of scanEvents(path, 0)) {
    if (batch.some((event) => typeOf(event) === draft.type && event.line === encodeEvent(event.seq, draft).line)) {
      return true;
    }
  }
  return false;
}
