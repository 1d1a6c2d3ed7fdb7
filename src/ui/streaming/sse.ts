import { once } from "node:events";
import { GigaError } from "../../core/errors.ts";
import type { Writer } from "../routers/writer.ts";

const HEARTBEAT_MS = 15_000;
const MAX_STREAMS = 512;

let openStreams = 0;

export type FrameSource = (signal: AbortSignal) => AsyncIterable<string>;

/** Sends each source's frames as the client takes them. While it is stalled nothing is read, so nothing piles up. */
export function eventStream(...sources: FrameSource[]): Writer {
  return async (response) => {
    const closed = new AbortController();
    response.once("close", () => closed.abort());
    if (response.destroyed) return;
    if (openStreams >= MAX_STREAMS) {
      throw new GigaError("too_many_streams", {
        message: `The service already has ${MAX_STREAMS} streams open.`,
        remedy: "Close some, or follow several sessions on one with GET /api/stream.",
      });
    }
    openStreams += 1;
    response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-store" });
    response.flushHeaders();
    const heartbeat = setInterval(() => response.writableNeedDrain || response.write(":\n\n"), HEARTBEAT_MS);
    async function send(frames: FrameSource): Promise<void> {
      for await (const frame of frames(closed.signal)) {
        if (!response.write(frame)) await once(response, "drain", { signal: closed.signal });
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
