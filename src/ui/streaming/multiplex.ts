import { setTimeout as sleep } from "node:timers/promises";
import { deferred } from "../../core/concurrency.ts";
import type { Sessions } from "../../sessions/api.ts";
import type { FrameSource } from "./sse.ts";

/** Changes that come this close together go out as one frame. */
const COALESCE_MS = 40;
/** A browser parses a frame in one go, so a large batch is sent as several. */
const MAX_FRAME_LENGTH = 128 * 1024;

const frame = (name: string, json: string): string => `event: ${name}\ndata: ${json}\n\n`;

/** `ready`, then `changed` with the ids of sessions and automations to fetch again. A stalled reader costs one id a session. */
export function sessionChanges(sources: Pick<Sessions, "watch">[]): FrameSource {
  return async function* (signal) {
    const changed = new Set<string>();
    let woken = deferred();
    const stops = sources.map(({ watch }) =>
      watch((id) => {
        changed.add(id);
        woken.resolve();
      }),
    );
    signal.addEventListener("abort", () => woken.resolve());
    try {
      yield frame("ready", "{}");
      while (!signal.aborted) {
        await woken.promise;
        woken = deferred();
        if (signal.aborted) return;
        const ids = JSON.stringify([...changed]);
        changed.clear();
        yield frame("changed", ids);
        await sleep(COALESCE_MS);
      }
    } finally {
      for (const stop of stops) stop();
    }
  };
}

/** `events`, each with a list of one session's next events. */
export function sessionEvents(sessions: Sessions, sessionId: string, after: number): FrameSource {
  return async function* (signal) {
    if (!sessions.session(sessionId)) return;
    for await (const batch of sessions.follow(sessionId, after, signal)) {
      let lines = [] as string[];
      let length = 0;
      for (const [index, { line }] of batch.entries()) {
        lines.push(line);
        length += line.length;
        if (length < MAX_FRAME_LENGTH && index < batch.length - 1) continue;
        yield frame("events", `[${lines.join(",")}]`);
        lines = [];
        length = 0;
      }
    }
  };
}
