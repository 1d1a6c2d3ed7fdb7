import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Route } from "../routers/route.ts";
import type { RouteName } from "../routers/table.ts";
import { type Caller, personOf, refuseAgent } from "./access.ts";

/** Listed one by one, so that a new route is closed to viewers. None of these changes anything or starts a program of the user's. */
const FOR_VIEWERS: ReadonlySet<string> = new Set<RouteName>([
  "GET /api/me",
  "DELETE /api/me",
  "GET /api/service",
  "GET /api/stream",
  "GET /api/workers",
  "GET /api/harnesses",
  "GET /api/projects",
  "GET /api/attention",
  "GET /api/inbox",
  "GET /api/audit",
  "GET /api/usage",
  "GET /api/runs",
  "GET /api/runs/{id}",
  "GET /api/runs/{id}/timeline",
  "GET /api/runs/{id}/comparison",

  "GET /api/sessions",
  "GET /api/sessions/{id}",
  "GET /api/sessions/{id}/events",
  "GET /api/sessions/{id}/history",
  "GET /api/sessions/{id}/checks",
  "GET /api/runs/{id}/checks",

  "GET /api/sessions/{id}/export",
  "GET /api/sessions/{id}/diff",
  "GET /api/sessions/{id}/diff/file",
  "GET /api/sessions/{id}/patch",
  "GET /api/sessions/{id}/comments",

  "GET /api/landings",
  "GET /api/landings/{id}",
  "GET /api/tasks",
  "GET /api/tasks/{id}",
  "GET /api/backlog/report",
  "GET /api/automations",
  "GET /api/automations/{id}",
  "GET /api/automations/{id}/progress",
  "GET /api/automations/{id}/report",
]);

/** `sessionOf` gives the session that the route's id names, or true when it has no id. */
export function authorize(caller: Caller, route: string, { openToRuns }: Route, sessionOf: () => string | true): void {
  if (
    caller.kind === "run" &&
    !(openToRuns === "any-session" || (openToRuns && [true, caller.sessionId].includes(sessionOf())))
  ) {
    throw refuseAgent();
  }
  if (caller.kind === "worker" && !route.includes(" /api/worker/")) {
    throw new GigaError("forbidden", say("team.workerToken"));
  }
  if (personOf(caller)?.role === "viewer" && !FOR_VIEWERS.has(route)) {
    throw new GigaError("forbidden", say("team.viewerOnly"));
  }
}
