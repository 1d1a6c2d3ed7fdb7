import { useEffect, useMemo } from "react";
import type { SessionEvent } from "../../../../src/contracts/events.ts";
import { call } from "../../shared/api/client.ts";
import { refresh } from "../../shared/api/queries.ts";
import { createStore, useStore } from "../../shared/lib/store.ts";
import { type Follower, follow } from "../../shared/streaming/stream.ts";

const MAX_TEXT_LENGTH = 32 * 1024;
const MAX_EVENTS = 4000;
const PAINT_MS = 50;

export interface Log {
  /** Neighbouring pieces of one text are joined. Undefined until the first page has come. */
  events: SessionEvent[] | undefined;
  /** Where the page before these ends, if there is one. */
  before: number | null;
  error: Error | null;
}

type Piece = Extract<SessionEvent, { type: `${string}.delta` | `${string}.output` }>;

const isPiece = (event: SessionEvent | undefined): event is Piece => /\.(delta|output)$/.test(event?.type ?? "");

/** A long text keeps its end, so that a flood costs the page no more than a short answer. */
export const joinText = (before: string, more: string): string => {
  const whole = before + more;
  return whole.length > MAX_TEXT_LENGTH ? `…${whole.slice(-MAX_TEXT_LENGTH)}` : whole;
};

function append(into: SessionEvent[], event: SessionEvent): void {
  const last = into.at(-1);
  if (isPiece(event) && isPiece(last) && last.type === event.type && last.data.id === event.data.id) {
    into[into.length - 1] = { ...last, data: { id: last.data.id, text: joinText(last.data.text, event.data.text) } };
  } else into.push(event);
}

const touchesFiles = ({ type }: SessionEvent): boolean => /^(run\.finished|tool\.finished|change\.)/.test(type);

function openLog(id: string) {
  const store = createStore<Log>({ events: undefined, before: null, error: null });
  let events: SessionEvent[] = [];
  let before: number | null = null;
  let cursor = 0;
  let limit = MAX_EVENTS;
  let loading = false;
  let filesChanged = false;
  let timer: number | undefined;

  function paint(): void {
    timer = undefined;
    if (events.length > limit) {
      events = events.slice(-limit / 2);
      before = events[0]?.seq ?? null;
    }
    store.set({ events: [...events], before, error: null });
    if (filesChanged) {
      void refresh(
        "GET /api/sessions/{id}/diff",
        "GET /api/sessions/{id}/files",
        "GET /api/sessions/{id}/artifacts",
        "GET /api/sessions/{id}/checks",
      );
    }
    filesChanged = false;
  }

  const follower: Follower = {
    cursor: () => cursor,
    onEvents(batch) {
      for (const event of batch.filter(({ seq }) => seq > cursor)) append(events, event);
      cursor = Math.max(cursor, batch.at(-1)?.seq ?? 0);
      filesChanged ||= batch.some(touchesFiles);
      if (timer === undefined) timer = window.setTimeout(paint, PAINT_MS);
    },
  };

  function start(): () => void {
    let stop = (): void => {};
    let stopped = false;
    call("GET /api/sessions/{id}/history", { id, query: {} }).then(
      (page) => {
        if (stopped) return;
        events = page.items;
        before = page.before;
        cursor = page.lastSeq;
        paint();
        stop = follow(id, follower);
      },
      (error) => store.set({ ...store.get(), error }),
    );
    return () => {
      stopped = true;
      stop();
    };
  }

  async function loadEarlier(): Promise<void> {
    if (loading || before === null) return;
    loading = true;
    try {
      const page = await call("GET /api/sessions/{id}/history", { id, query: { before } });
      events = [...page.items, ...events];
      before = page.before;
      limit = limit + 2 * page.items.length;
      paint();
    } finally {
      loading = false;
    }
  }

  return { store, start, loadEarlier };
}

export type LiveLog = Log & { loadEarlier(): Promise<void> };

/** A session's latest events, kept up to date. */
export function useLog(sessionId: string): LiveLog {
  const log = useMemo(() => openLog(sessionId), [sessionId]);
  useEffect(log.start, [log]);
  return { ...useStore(log.store), loadEarlier: log.loadEarlier };
}
