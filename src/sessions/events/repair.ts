import { noticeOf } from "../../contracts/events.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { encodeEvent, type StoredEvent } from "./models.ts";

const MAX_GAP = 100_000;
const HAS_TIME = /"time":"([^"]+)"/;

/**
 * Puts a notice in the place of each event that was damaged on disk, so that readers see no gap and are told.
 * The file is left as it is.
 */
export function withDamageNoted(batch: readonly StoredEvent[], sessionId: string, after: number): StoredEvent[] {
  const events: StoredEvent[] = [];
  for (const event of batch) {
    const previous = events.at(-1)?.seq ?? after;
    // A number that cannot be right is damage too, and is noted when the next sound line shows the gap.
    if (event.seq <= previous || event.seq > previous + MAX_GAP) continue;
    const isWhole = parseJson(event.line) !== undefined;
    for (let seq = previous + 1; seq < event.seq + Number(!isWhole); seq++) {
      const notice = noticeOf("damaged_event", say("sessions.eventDamaged", { seq }));
      const time = HAS_TIME.exec(event.line)?.[1] ?? new Date(0).toISOString();
      events.push(encodeEvent(seq, { sessionId, runId: null, time, ...notice }));
    }
    if (isWhole) events.push(event);
  }
  return events;
}
