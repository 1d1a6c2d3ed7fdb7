import type { Landing } from "../../contracts/landing.ts";
import { truncate } from "../../core/text.ts";
import type { AutomationDeps } from "../models.ts";
import { type AttentionItem, MAX_SUMMARY_LENGTH } from "./service.ts";

const RECENT_LANDINGS = 50;
const SEEN = "seen-landing";

type Deps = Pick<AutomationDeps, "landings" | "sessions" | "runtime">;

function unseenFailure({ sessions, runtime }: Deps, landing: Landing): AttentionItem[] {
  const { id, sessionId, project, status, error, finishedAt, follows, sourceId } = landing;
  // A task's landings are in its backlog's report.
  if (!error || !finishedAt || status === "canceled" || follows || sourceId) return [];
  const session = sessions.session(sessionId);
  if (!session || session.archived || session.changeState === "discarded") return [];
  const hasMovedOn = finishedAt < (sessions.latestTurn(sessionId)?.createdAt ?? "");
  if (hasMovedOn || runtime.records.get(SEEN, sessionId) === finishedAt) return [];
  const summary = truncate(error.message, MAX_SUMMARY_LENGTH);
  const { title } = session;
  return [{ kind: "failed", id, time: finishedAt, title, project, session, summary, summaryMessage: error }];
}

/** Each session's latest landing, if it stopped short of its branch and nobody has seen that. */
export function unseenLandings(deps: Deps): AttentionItem[] {
  const oldestFirst = deps.landings.list({ limit: RECENT_LANDINGS }).reverse();
  const latest = new Map(oldestFirst.map((landing) => [landing.sessionId, landing]));
  return [...latest.values()].reverse().flatMap((landing) => unseenFailure(deps, landing));
}

export function markLandingSeen({ landings, runtime }: Deps, id: string): void {
  const { sessionId, project, finishedAt } = landings.get(id);
  runtime.records.put(SEEN, sessionId, { project, active: false }, finishedAt);
}
