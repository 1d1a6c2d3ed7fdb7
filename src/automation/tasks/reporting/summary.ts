import type { Run } from "../../../contracts/execution.ts";
import { BLOCKING_FAULTS } from "../../../contracts/limits.ts";
import type { TaskWork } from "../../../contracts/tasks.ts";
import { timestamp } from "../../../core/clock.ts";
import { truncate } from "../../../core/text.ts";
import { latestJudged } from "../../../execution/api.ts";
import type { AutomationDeps } from "../../models.ts";
import type { Measures, TaskRecord } from "../lifecycle.ts";

const MAX_PRODUCTS = 20;
const MAX_SUMMARY_LENGTH = 200;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** A review counts with the run that asked for it. */
export function costOf({ sessions }: AutomationDeps, runs: readonly Run[]): Pick<TaskWork, "costUsd" | "costUnknown"> {
  const reviews = new Set(runs.flatMap(({ review }) => review?.runIds ?? []));
  const turns = [...runs, ...[...reviews].flatMap((id) => sessions.run(id) ?? [])].filter(
    ({ kind, startedAt }) => kind === "turn" && startedAt,
  );
  // A turn that went on at its checks costs nothing, unless one of them failed.
  const hasAskedAgent = ({ startsAtChecks, usage, error }: Run): boolean =>
    !BLOCKING_FAULTS.has(error?.code ?? "") && (!startsAtChecks || usage.inputTokens + usage.outputTokens > 0);
  return {
    costUsd: sum(turns.map(({ usage }) => usage.costUsd ?? 0)),
    costUnknown: turns.some((turn) => turn.usage.costUsd === null && hasAskedAgent(turn)),
  };
}

function durationOf({ startedAt, finishedAt }: Run): number {
  return startedAt && finishedAt ? Date.parse(finishedAt) - Date.parse(startedAt) : 0;
}

const summaryOf = (answer: string): string => truncate(answer.replace(/\s+/g, " ").trim(), MAX_SUMMARY_LENGTH);

/** Reads what a task's session has made and used. It is stored with the task, so that a report reads no session. */
export function measure(deps: AutomationDeps, { sessionId, work }: TaskRecord): Partial<Measures> {
  const session = deps.sessions.session(sessionId ?? "");
  const workedAt = timestamp(deps.clock);
  if (!session) return { workedAt };
  const runs = deps.sessions.runsOf(session.id);
  const turns = runs.filter(({ kind }) => kind === "turn");
  const landings = deps.landings.list({ sessionId: session.id });
  const checks = landings[0]?.checks.length ? landings[0].checks : (turns.at(-1)?.checks ?? []);
  // The queue asks for a host in a run that is only a question.
  const asking = runs.filter(({ kind }) => kind === "turn" || kind === "question");
  const refused = asking.flatMap(({ denied }) => denied.filter(({ kind }) => kind === "network"));
  const products = deps.projects.setUps.checkProducts(session).unignored;
  const { tests, findings, touched = work?.touched ?? [] } = latestJudged(deps.sessions, session) ?? {};
  const made = {
    ...costOf(deps, runs),
    size: session.changes,
    checks: checks.map(({ command, passed }) => ({ command, passed })),
    flaky: landings.some(({ flaky }) => flaky),
    repairs: deps.execution.runs.fixesIn(turns) + sum(landings.map(({ repairs }) => repairs)),
    refusedHosts: [...new Set(refused.map(({ target }) => target))],
    touched,
    checkProducts: [...new Set([...(work?.checkProducts ?? []), ...products])].slice(0, MAX_PRODUCTS),
    durationMs: sum(turns.map(durationOf)),
  };
  const summary = summaryOf(turns.findLast(({ text }) => text)?.text ?? "");
  return { work: made, summary, workedAt, ...(findings && { tests, findings }) };
}
