import type { Sessions } from "../../sessions/api.ts";
import type { FrameSource } from "./sse.ts";

/** Readers that move in step are given the same batch, and so share its bytes too. */
const encoded = new WeakMap<object, Buffer>();

/** A frame for each of a session's events, with its `seq` as the id. */
export function sessionFrames(sessions: Sessions, sessionId: string, after: number): FrameSource {
  return async function* (signal) {
    for await (const batch of sessions.follow(sessionId, after, signal)) {
      const frames =
        encoded.get(batch) ?? Buffer.from(batch.map(({ seq, line }) => `id: ${seq}\ndata: ${line}\n\n`).join(""));
      encoded.set(batch, frames);
      yield frames;
    }
  };
}
