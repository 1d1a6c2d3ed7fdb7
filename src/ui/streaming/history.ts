import * as z from "zod";
import { SessionEvent } from "../../contracts/events.ts";
import { keepEnd } from "../../core/text.ts";
import type { Sessions } from "../../sessions/api.ts";

const BLOCK = 250;
const MAX_BLOCKS = 16;
const ENOUGH_EVENTS = 80;
const MAX_JOINED_LENGTH = 128 * 1024;

export const History = z.object({
  items: z.array(SessionEvent).describe("Oldest first. Neighbouring pieces of one text are joined, keeping its end"),
  before: z.int().nullable().describe("Pass it back for the page before this one"),
  lastSeq: z.int().describe("Follow the session from here to miss nothing"),
});
export type History = z.infer<typeof History>;

type Piece = Extract<SessionEvent, { type: `${string}.delta` | `${string}.output` }>;

const isPiece = (event: SessionEvent | undefined): event is Piece => /\.(delta|output)$/.test(event?.type ?? "");

function join(into: SessionEvent[], events: readonly SessionEvent[]): SessionEvent[] {
  for (const event of events) {
    const last = into.at(-1);
    if (isPiece(event) && isPiece(last) && last.type === event.type && last.data.id === event.data.id) {
      last.data.text = keepEnd(last.data.text + event.data.text, MAX_JOINED_LENGTH);
    } else {
      into.push(event);
    }
  }
  return into;
}

function readBlock(sessions: Sessions, sessionId: string, after: number, last: number): SessionEvent[] {
  const block: SessionEvent[] = [];
  for (let cursor = after; cursor < last; ) {
    const { items } = sessions.eventPage(sessionId, { after: cursor, limit: last - cursor });
    cursor = items.at(-1)?.seq ?? last;
    join(
      block,
      items.filter(({ seq }) => seq <= last),
    );
  }
  return block;
}

/** A session's events from the end backwards, so that opening it costs the same however long it is. */
export function readHistory(sessions: Sessions, sessionId: string, before = Infinity): History {
  const lastSeq = Math.min(before - 1, sessions.lastSeq(sessionId));
  let items: SessionEvent[] = [];
  let after = lastSeq;
  for (let blocks = 0; after > 0 && blocks < MAX_BLOCKS && items.length < ENOUGH_EVENTS; blocks++) {
    const start = Math.max(0, after - BLOCK);
    items = join(readBlock(sessions, sessionId, start, after), items);
    after = start;
  }
  return { items, before: after > 0 ? after + 1 : null, lastSeq };
}
