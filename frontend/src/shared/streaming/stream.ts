import type { SessionEvent } from "../../../../src/contracts/events.ts";
import type { RouteName } from "../../../../src/ui/api.ts";
import { call, signedOut, urlOf } from "../api/client.ts";
import { refresh, refreshAll } from "../api/queries.ts";
import { createStore } from "../lib/store.ts";

const RECONNECT_MS = 500;

/** The answers that any session's change can outdate. */
const LIVE_ROUTES: RouteName[] = [
  "GET /api/sessions",
  "GET /api/sessions/{id}",
  "GET /api/runs",
  "GET /api/runs/{id}",
  "GET /api/runs/{id}/timeline",
  "GET /api/attention",
  "GET /api/inbox",
  "GET /api/projects",
  "GET /api/landings",
  "GET /api/tasks",
  "GET /api/tasks/{id}",
  "GET /api/backlog/report",
  "GET /api/backlog/plan",
  "GET /api/schedules",
  "GET /api/automations",
  "GET /api/automations/{id}",
];

const COMMENTS = "GET /api/sessions/{id}/comments";

export interface Follower {
  cursor(): number;
  onEvents(events: SessionEvent[]): void;
}

export const connected = createStore(true);

const followers = new Map<string, Follower>();
let source: EventSource | undefined;
let timer: number | undefined;

function open(): void {
  source?.close();
  const follow = [...followers].map(([sessionId, follower]) => `${sessionId}:${follower.cursor()}`);
  source = new EventSource(urlOf("GET /api/stream", { query: { follow } }));
  source.addEventListener("ready", () => {
    if (connected.get()) void refresh(...LIVE_ROUTES, COMMENTS);
    else refreshAll();
    connected.set(true);
  });
  source.addEventListener("changed", ({ data }) => {
    const ids: string[] = JSON.parse(data);
    if (ids.includes("comments")) void refresh(COMMENTS);
    if (ids.some((id) => id !== "comments")) void refresh(...LIVE_ROUTES);
  });
  source.addEventListener("events", ({ data }) => {
    const events: SessionEvent[] = JSON.parse(data);
    followers.get(events[0]?.sessionId ?? "")?.onEvents(events);
  });
  source.addEventListener("error", () => {
    // The browser would retry with the old cursors, so it is stopped from doing that.
    source?.close();
    connected.set(false);
    // A stream cannot say why it failed. An ordinary request finds out whether we were signed out.
    call("GET /api/service")
      .catch(() => {})
      .finally(() => signedOut.get() || connect(RECONNECT_MS));
  });
}

/** Opens this tab's one stream, or opens it again from each follower's cursor. */
export function connect(delay = 0): void {
  window.clearTimeout(timer);
  timer = window.setTimeout(open, delay);
}

export function follow(sessionId: string, follower: Follower): () => void {
  followers.set(sessionId, follower);
  connect();
  return () => {
    followers.delete(sessionId);
    connect();
  };
}
