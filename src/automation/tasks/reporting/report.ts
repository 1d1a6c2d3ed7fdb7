import { type Task, TaskReport, TaskStatus } from "../../../contracts/tasks.ts";
import { openJournal } from "../../journal.ts";
import type { Automation } from "../../models.ts";
import type { AutomationQueries } from "../../store.ts";
import type { BacklogContext } from "../context.ts";
import { BacklogSpec } from "../models.ts";
import { chosenFor } from "../working/kept-options.ts";
import { readSpending } from "../working/start.ts";
import { listTasks } from "./views.ts";

const MAX_REDOS = 1000;

/** A redo that finds no start at work is a start of its own, for one task. */
function redosAfter({ deps }: BacklogContext, engine: AutomationQueries, start: Automation): Automation[] {
  return engine
    .list({ project: start.project, kind: "backlog", limit: MAX_REDOS })
    .filter(({ createdAt, finishedAt }) => createdAt > start.createdAt && finishedAt)
    .filter((later) => openJournal(deps.runtime.records, later).spec(BacklogSpec).only);
}

const durationOf = ({ createdAt, finishedAt }: Automation): number =>
  Date.parse(finishedAt ?? createdAt) - Date.parse(createdAt);

function describeStart(context: BacklogContext, engine: AutomationQueries, start: Automation): TaskReport["lastStart"] {
  const { records } = context.deps.runtime;
  const journal = openJournal(records, start);
  const redos = redosAfter(context, engine, start);
  const costs = [start, ...redos].flatMap((one) => [...readSpending(openJournal(records, one)).costs]);
  return {
    id: start.id,
    status: start.status,
    options: chosenFor(context, start),
    startedAt: start.createdAt,
    finishedAt: start.finishedAt,
    stoppedAt: readSpending(journal).stoppedAt,
    redos: { count: redos.length, durationMs: redos.reduce((total, redo) => total + durationOf(redo), 0) },
    costUsd: costs.reduce((total, [, { costUsd }]) => total + costUsd, 0),
    unpriced: journal.spec(BacklogSpec).unpriced ?? [],
    unknownCosts: [...new Set(costs.flatMap(([id, { costUnknown }]) => (costUnknown ? id : [])))],
  };
}

const isPaused = ({ waitsFor }: Task): boolean => waitsFor !== null && "resumesAt" in waitsFor;

/** A staged task has an error when its accept or its redo came to nothing. */
function needsPerson(task: Task): boolean {
  const { status, blockedBy, error } = task;
  if (status === "waiting") return !isPaused(task);
  if (status === "failed") return error?.code === "needs_answer";
  return (status === "blocked" && !blockedBy) || (status === "staged" && error !== null);
}

export function reportOf(
  context: BacklogContext,
  engine: AutomationQueries,
  lastStart: Automation | undefined,
): TaskReport {
  const { store } = context;
  const { onto, base, problem, rehearsal } = store.backlog();
  const tasks = listTasks(context);
  const having = (wanted: TaskStatus): Task[] => tasks.filter(({ status }) => status === wanted);
  function isRecent({ id }: Task): boolean {
    const { state } = store.get(id);
    return state.is === "accepted" && state.at >= (lastStart?.createdAt ?? "");
  }
  function isOldFailure({ id, blockedBy }: Task): boolean {
    const { state, workedAt } = store.get(blockedBy ?? id);
    return state.is === "failed" && (workedAt ?? "~") < (lastStart?.createdAt ?? "");
  }
  const isCurrent = rehearsal !== null && rehearsal.commit === context.answers.baseTip;
  const told = new Set(having("blocked").map(({ error }) => error?.code));
  const counts = Object.fromEntries(TaskStatus.options.map((status) => [status, having(status).length]));
  return {
    project: store.project,
    onto,
    base,
    problem,
    rehearsalProblems: isCurrent ? rehearsal.problems.filter(({ code }) => !told.has(code)) : [],
    isRunning: context.start?.isEnding === false,
    lastStart: lastStart ? describeStart(context, engine, lastStart) : null,
    counts: TaskReport.shape.counts.parse(counts),
    held: having("held"),
    needsYou: tasks.filter(needsPerson),
    paused: tasks.filter(isPaused),
    staged: having("staged").toSorted((one, other) => Number(other.isFlagged) - Number(one.isFlagged)),
    unfinished: [...having("running"), ...having("todo")],
    accepted: having("accepted").filter(isRecent),
    failed: [...having("failed"), ...having("blocked")].filter((task) => !needsPerson(task) && !isOldFailure(task)),
  };
}
