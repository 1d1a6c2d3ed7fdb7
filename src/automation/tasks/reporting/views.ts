import { wordsOf } from "../../../contracts/finding-words.ts";
import type { InboxItem } from "../../../contracts/permissions.ts";
import type { Task, TaskDetail, TaskWait } from "../../../contracts/tasks.ts";
import { firstTwinOf } from "../../../contracts/twins.ts";
import { GigaError } from "../../../core/errors.ts";
import { joined, type Message, say, word } from "../../../core/messages/say.ts";
import { isPaused } from "../../../runtime/api.ts";
import type { BacklogContext } from "../context.ts";
import { decisionOn } from "../deciding/decisions.ts";
import { blockedBy } from "../graph.ts";
import { findingsOf, isFlagged } from "../judging/findings.ts";
import { isAtWork, shownState, type TaskRecord } from "../lifecycle.ts";
import { measure } from "./summary.ts";

type Standing = Pick<Task, "status" | "waitsFor">;

const about = (asked: Message) => ({ about: asked.message, aboutMessage: asked });

function waitFor(item: InboxItem): TaskWait {
  if (item.kind === "approval") {
    const { kind, target } = item.action;
    // An agent's own tool can name any text, and the report puts a host into a command.
    const host = kind === "network" && /^[\w.:-]+$/.test(target) ? target : undefined;
    return { kind: "approval", itemId: item.id, ...about(joined([word(kind), target])), host };
  }
  if (item.kind === "question") return { kind: "question", itemId: item.id, about: item.question };
  return { kind: "approval", itemId: item.id, ...about(say("tasks.itsPlan")) };
}

/** The queues say whether a task is at work. Its record can be older than a crash. */
function standingOfRunning({ deps, atWork }: BacklogContext, task: TaskRecord, inbox: InboxItem[]): Standing {
  const landing = task.state.is === "landing" ? deps.landings.find(task.state.landingId) : undefined;
  const item = inbox.find(({ sessionId, runId }) => sessionId === task.sessionId || runId === landing?.checkRunId);
  if (item) return { status: "waiting", waitsFor: waitFor(firstTwinOf(item, inbox)) };
  const [job] = task.sessionId ? deps.runtime.jobs(task.sessionId) : [];
  const resumesAt = job && deps.execution.runs.get(job.runId).resumesAt;
  const kind = job?.payload.pause?.isOutage ? "outage" : "limit";
  if (resumesAt) return { status: "waiting", waitsFor: { kind, resumesAt } };
  const isLanding = landing && !landing.finishedAt && !landing.error;
  // A run that is paused with no time to resume has lost its environment.
  const isRunning = job && !isPaused(job);
  return { status: atWork.has(task.id) || isRunning || isLanding ? "running" : "todo", waitsFor: null };
}

function standingOf(context: BacklogContext, task: TaskRecord, inbox: InboxItem[]): Standing & Pick<Task, "error"> {
  const state = shownState(task);
  if (state.is === "proposed") {
    return { status: "waiting", waitsFor: { kind: "proposal", sessionId: state.by }, error: null };
  }
  if (state.is === "working" || state.is === "landing") {
    return { ...standingOfRunning(context, task, inbox), error: null };
  }
  if (state.is === "held") {
    const [first] = findingsOf(task);
    const words = say("findings.taskHeld", { id: task.id, first: first && wordsOf(first) });
    return { status: "held", waitsFor: null, error: new GigaError("held", words).toJSON() };
  }
  return { status: state.is, waitsFor: null, error: "error" in state ? state.error : null };
}

function blockedError(cause: TaskRecord): Task["error"] {
  return { code: "conflict", ...say("tasks.comesAfterStuck", { id: cause.id, state: shownState(cause).is }) };
}

const HOLDS_UP: ReadonlySet<TaskRecord["state"]["is"]> = new Set(["failed", "held", "blocked", "dropped"]);

/** Every task as it stands now, oldest first. */
export function listTasks(context: BacklogContext, tasks = context.store.all()): Task[] {
  const { deps, store } = context;
  const inbox = deps.runtime.inbox.list();
  const causes = tasks.filter((task) => HOLDS_UP.has(shownState(task).is)).map(({ id }) => id);
  const blocked = blockedBy(tasks, causes);
  return tasks.map((task): Task => {
    const { id, title, after, sessionId, commit, tests, work, createdAt } = task;
    const shown = {
      id,
      title,
      after,
      sessionId,
      commit,
      tests,
      work,
      createdAt,
      findings: findingsOf(task),
      isFlagged: isFlagged(context, task),
      decision: decisionOn(context, task),
      summary: task.summary,
      pullRequest: task.pullRequest,
      leftBehind: task.release?.leftBehind ?? null,
    };
    const cause = task.state.is === "todo" ? blocked.get(id) : undefined;
    if (!cause) return { ...shown, ...standingOf(context, task, inbox), blockedBy: null };
    return { ...shown, status: "blocked", waitsFor: null, error: blockedError(store.get(cause)), blockedBy: cause };
  });
}

export function showTasks(context: BacklogContext, tasks: readonly Pick<TaskRecord, "id">[]): Task[] {
  const ids = new Set(tasks.map(({ id }) => id));
  return listTasks(context).filter(({ id }) => ids.has(id));
}

export function detailOf(context: BacklogContext, typed: string): TaskDetail {
  const { deps, store } = context;
  const record = store.get(typed);
  const [task] = showTasks(context, [record]);
  if (!task) throw new Error(`${record.id} is stored and not listed`);
  const answer = deps.sessions.latestTurn(record.sessionId ?? "")?.text ?? "";
  const work = (isAtWork(record) && measure(deps, record).work) || record.work;
  return { ...task, work, answer, prompt: record.prompt, settings: record.settings };
}
