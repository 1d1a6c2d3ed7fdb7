import type { EventDraft, EventType, SessionEvent } from "../../contracts/events.ts";
import { parseJson } from "../../core/json-codec.ts";

/** An event as the log holds it. Streams pass the line on without parsing it. */
export interface StoredEvent {
  seq: number;
  line: string;
}

const HEAD = /^\{"seq":(\d+),"sessionId":"[^"]*","runId":(?:null|"[^"]*"),"type":"([^"]+)"/;

/** The key order is part of the format: readers take `seq` and `type` from the start of the line. */
export function encodeEvent(seq: number, { sessionId, runId, type, time, data }: EventDraft): StoredEvent {
  return { seq, line: JSON.stringify({ seq, sessionId, runId, type, time, data }) };
}

export function seqOf(line: string): number | undefined {
  const seq = HEAD.exec(line)?.[1];
  return seq === undefined ? undefined : Number(seq);
}

export function typeOf({ line }: StoredEvent): EventType {
  return HEAD.exec(line)?.[2] as EventType;
}

/** Leaves out a line that was damaged on disk. */
export function decodeEvents(stored: readonly StoredEvent[]): SessionEvent[] {
  return stored.flatMap(({ line }) => (parseJson(line) as SessionEvent | undefined) ?? []);
}
