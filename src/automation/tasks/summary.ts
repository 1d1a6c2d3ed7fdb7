import type { Run } from "../../contracts/execution.ts";
import type { TaskWork } from "../../contracts/tasks.ts";
import type { AutomationDeps } from "../models.ts";
import { HINDRANCES, type TaskRecord } from "./models.ts";

const MAX_LANDINGS = 1000;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function costOf(runs: readonly Run[]): Pick<TaskWork, "costUsd" | "costUnknown"> {
  const turns = runs.filter(({ kind, startedAt }) => kind === "turn" && startedAt);
  return {
    costUsd: sum(turns.map(({ usage }) => usage.costUsd ?? 0)),
    costUnknown: turns.some(({ usage, error }) => usage.costUsd === null && !HINDRANCES.has(error?.code ?? "")),
  };
}

function durationOf({ startedAt, finishedAt }: Run): number {
  return startedAt && finishedAt ? Date.parse(finishedAt) - Date.parse(startedAt) : 0;
}

/** Each round of checks after a turn's first followed a failure that was handed back. */
function fixesIn({ sessions }: AutomationDeps, sessionId: string, runs: readonly Run[]): number {
  const rounds = new Map<string | null, Set<number>>();
  for (const { type, runId, data } of sessions.eventsOfTypes(sessionId, ["check.started"])) {
    if (type === "check.started") rounds.set(runId, (rounds.get(runId) ?? new Set<number>()).add(data.attempt));
  }
  return sum(runs.map(({ id }) => (rounds.get(id)?.size ?? 1) - 1));
}

/** The fix attempts of the turns at a session's end that a crash cut short. */
export function fixesBeforeCrash(deps: AutomationDeps, sessionId: string): number {
  const turns = deps.sessions.runsOf(sessionId).filter(({ kind }) => kind === "turn");
  const lastFinished = turns.findLastIndex(({ status }) => status !== "interrupted");
  return fixesIn(deps, sessionId, turns.slice(lastFinished + 1));
}

/** Reads what a task's session has made and used. It is stored with the task, so that a report reads no session. */
export function summarize(deps: AutomationDeps, { sessionId, work }: TaskRecord): TaskWork | null {
  const session = deps.sessions.session(sessionId ?? "");
  if (!session) return work;
  const runs = deps.sessions.runsOf(session.id);
  const turns = runs.filter(({ kind }) => kind === "turn");
  const landings = deps.landings.list({ sessionId: session.id, limit: MAX_LANDINGS });
  const checks = landings[0]?.checks.length ? landings[0].checks : (turns.at(-1)?.checks ?? []);
  const refused = turns.flatMap(({ denied }) => denied.filter(({ kind }) => kind === "network"));
  return {
    ...costOf(runs),
    size: session.changes,
    checks: checks.map(({ command, passed }) => ({ command, passed })),
    flaky: landings.some(({ flaky }) => flaky),
    repairs: fixesIn(deps, session.id, turns) + sum(landings.map(({ repairs }) => repairs)),
    refusedHosts: [...new Set(refused.map(({ target }) => target))],
    touched: work?.touched ?? [],
    durationMs: sum(turns.map(durationOf)),
  };
}
