import type { EventData } from "../../contracts/events.ts";
import type { CommandRequest, Run, RunRequest } from "../../contracts/execution.ts";
import type { Session, Sessions } from "../../sessions/api.ts";
import type { Admission, AdmissionOptions } from "../admission/admission.ts";
import type { ExecutionDeps } from "../context.ts";
import { askQuestion, type QuestionRequest } from "./questions.ts";

// Work that is made of runs asks for each by a key. Every attempt under a key is stored with its job, in one
// transaction, so the caller has nothing to write down, and after a crash it only asks again.

export type Work = { turn: RunRequest } | { command: CommandRequest } | { question: QuestionRequest };

export interface EnsureOptions {
  /** Ends the waiting. The run itself goes on. */
  signal: AbortSignal;
  /** A run that was canceled by this time was stopped along with its caller, and goes on too. */
  stoppedAt?: string | undefined;
  /** Of the session that a turn makes, if that is no person's work. */
  purpose?: Session["purpose"] | undefined;
  /** Told of the latest attempt, before each wait. */
  onRun?(run: Run): void;
}

export type Course = (EventData<"run.phase">["phase"] | "steered")[];

interface Deps extends Pick<ExecutionDeps, "sessions" | "runtime"> {
  admit: Admission;
  get(runId: string): Run;
  finished(runId: string, signal: AbortSignal): Promise<Run>;
}

/** Oldest first. Those of a session that was deleted are forgotten. */
export function attemptsOf({ runtime, get }: Pick<Deps, "runtime" | "get">, key: string): Run[] {
  return runtime.runsUnder(`${key}/`).map(({ runId }) => get(runId));
}

/** Each round of checks after a turn's first followed a failure that was handed back. */
export function fixesIn(sessions: Sessions, turns: readonly Run[]): number {
  const rounds = new Map(turns.map(({ id }) => [id, new Set<number>()]));
  for (const sessionId of new Set(turns.map((turn) => turn.sessionId))) {
    for (const { type, runId, data } of sessions.eventsOfTypes(sessionId, ["check.started"])) {
      if (type === "check.started") rounds.get(runId ?? "")?.add(data.attempt);
    }
  }
  return [...rounds.values()].reduce((total, { size }) => total + Math.max(0, size - 1), 0);
}

/** The phases that a run has entered, in order, with a mark wherever a person steered it. */
export function courseOf(sessions: Sessions, { id, sessionId }: Run): Course {
  return [...sessions.eventsOfTypes(sessionId, ["run.phase", "run.steered"])]
    .filter(({ runId }) => runId === id)
    .map(({ type, data }) => (type === "run.phase" ? data.phase : "steered"));
}

/** Whether the agent had done all that it was asked, and its files were saved. */
function hadReachedChecks(sessions: Sessions, run: Run): boolean {
  const { rewound, workspace } = sessions.get(run.sessionId);
  if (rewound.includes(run.id)) return false;
  // A session from a backup has no worktree yet, and makes it from the files that were backed up.
  const isSaved = run.checkpoint !== null || workspace.state === "planned";
  const course = courseOf(sessions, run);
  const first = course.findIndex((phase) => phase === "checks" || phase === "findings");
  const wasSteered = course.includes("steered", first + 1);
  return !wasSteered && (run.startsAtChecks === true || (first !== -1 && isSaved));
}

function wasCutShort({ status, error, finishedAt }: Run, stoppedAt = ""): boolean {
  return status === "interrupted" || (error?.code === "canceled" && (finishedAt ?? "") <= stoppedAt);
}

/** A further attempt goes on in the session of the one before, with the fix attempts that are left. */
async function startAttempt(
  { sessions, runtime, admit }: Deps,
  { idempotencyKey, purpose }: AdmissionOptions & { idempotencyKey: string },
  work: Work,
  earlier: Run[],
) {
  const last = earlier.at(-1);
  if ("question" in work) {
    const idSeed = last ? undefined : work.question.idSeed;
    return askQuestion({ sessions, runtime }, { ...work.question, idSeed }, idempotencyKey);
  }
  const goesOn = last !== undefined && sessions.get(last.sessionId).workspace.state !== "discarded";
  const place = goesOn ? { sessionId: last.sessionId, cwd: undefined, base: undefined } : {};
  if ("command" in work) return admit.command({ ...work.command, ...place }, { idempotencyKey });
  if (!goesOn) return admit.turn(work.turn, { idempotencyKey, purpose });

  const used = fixesIn(sessions, earlier);
  const allowed = work.turn.fixAttempts ?? earlier[0]?.settings.fixAttempts ?? 0;
  const left = used > 0 ? { fixAttempts: Math.max(0, allowed - used) } : {};
  const options = { idempotencyKey, purpose, retryOf: last.id, startsAtChecks: hadReachedChecks(sessions, last) };
  return admit.turn({ ...work.turn, ...place, ...left }, options);
}

export async function ensure(deps: Deps, key: string, work: Work, options: EnsureOptions): Promise<Run> {
  const { signal, stoppedAt, purpose, onRun } = options;
  for (;;) {
    const earlier = attemptsOf(deps, key);
    let run = earlier.at(-1);
    if (!run || wasCutShort(run, stoppedAt)) {
      signal.throwIfAborted();
      const number = (deps.runtime.runsUnder(`${key}/`).at(-1)?.number ?? -1) + 1;
      run = deps.get(await startAttempt(deps, { idempotencyKey: `${key}/${number}`, purpose }, work, earlier));
    }
    onRun?.(run);
    const ended = await deps.finished(run.id, signal);
    if (ended.status !== "interrupted") return ended;
  }
}
