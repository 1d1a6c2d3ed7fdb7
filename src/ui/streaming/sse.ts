import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Writer } from "../routers/writer.ts";

const HEARTBEAT_MS = 15_000;
const MAX_STREAMS = 512;
const MAX_UNSENT_LENGTH = 16 * 2 ** 20;

let openStreams = 0;
let unsentLength = 0;
/** The frames that wait for their readers, oldest first. */
const unsent = new Set<{ response: ServerResponse; length: number }>();

/**
 * Waits until the reader has taken a frame. When all such frames together are too much, as with very large events,
 * the readers that have stalled longest are cut off. They lose nothing, since they can resume from their last id.
 */
async function taken(response: ServerResponse, length: number, signal: AbortSignal): Promise<void> {
  const frame = { response, length };
  unsentLength += length;
  for (const oldest of unsent) {
    if (unsentLength <= MAX_UNSENT_LENGTH) break;
    unsent.delete(oldest);
    unsentLength -= oldest.length;
    oldest.response.destroy();
  }
  unsent.add(frame);
  try {
    await once(response, "drain", { signal });
  } finally {
    if (unsent.delete(frame)) unsentLength -= length;
  }
}

export type FrameSource = (signal: AbortSignal) => AsyncIterable<string | Buffer>;

/** Sends each source's frames as the client takes them. While it is stalled nothing is read, so nothing piles up. */
export function eventStream(...sources: FrameSource[]): Writer {
  return async (response) => {
    const closed = new AbortController();
    response.once("close", () => closed.abort());
    if (response.destroyed) return;
    if (openStreams >= MAX_STREAMS) {
      throw new GigaError("too_many_streams", say("api.tooManyStreams", { max: MAX_STREAMS }));
    }
    openStreams += 1;
    response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-store" });
    response.flushHeaders();
    const heartbeat = setInterval(() => response.writableNeedDrain || response.write(":\n\n"), HEARTBEAT_MS);
    async function send(frames: FrameSource): Promise<void> {
      for await (const frame of frames(closed.signal)) {
        if (!response.write(frame)) await taken(response, frame.length, closed.signal);
      }
    }
    try {
      await Promise.all(sources.map(send));
      response.end();
    } finally {
      clearInterval(heartbeat);
      openStreams -= 1;
    }
  };
}
