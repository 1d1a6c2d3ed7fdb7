import type { SessionEvent } from "../../contracts/events.ts";
import type { Decision } from "../../contracts/permissions.ts";
import { timestamp } from "../../core/clock.ts";
import { type Deferred, deferred } from "../../core/concurrency.ts";
import type { Hold, Job } from "../../runtime/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { createRecorder, type Recorder } from "../invocation/persistence.ts";
import type { LiveRuns } from "../runs/progress.ts";
import { HUBS_OWN, isLogged } from "./protocol.ts";

export type HoldDeps = LiveRuns & Pick<ExecutionDeps, "sessions" | "runtime" | "clock" | "logger">;

const PAGE_SIZE = 2000;

/** The hub's state for a run that a worker has. */
export interface Held {
  worker: string;
  job: Job;
  recorder: Recorder;
  /** Settles once the worker's assignment is made. */
  sent: Promise<Hold>;
  /** How many of the worker's events are in the session's log. */
  logged: number;
  /** By the id of the inbox item. */
  asked: Map<string, Promise<Decision>>;
  messages: string[];
  changed: Deferred<void>;
  isCanceled?: boolean;
  finishing?: Promise<void>;
}

export function recorderFor(deps: HoldDeps, { runId, sessionId }: Job): Recorder {
  const onFailure = (error: unknown): void => deps.logger.error(`Could not write to ${sessionId}`, error);
  return createRecorder({ ...deps, sessionId, runId, onFailure });
}

export function openHold(deps: HoldDeps, about: Pick<Held, "worker" | "job" | "recorder" | "sent">): Held {
  const held: Held = { ...about, logged: 0, asked: new Map(), messages: [], changed: deferred() };
  function send(text: string): void {
    held.messages.push(text);
    held.changed.resolve();
    held.changed = deferred();
  }
  deps.live.set(held.job.runId, { recorder: held.recorder, steering: { send, accepts: () => !held.finishing } });
  return held;
}

function* eventsOf({ sessions }: HoldDeps, { sessionId, runId }: Job): Generator<SessionEvent> {
  let after = sessions.run(runId)?.firstSeq ?? 0;
  for (;;) {
    const { items } = sessions.eventPage(sessionId, { after, limit: PAGE_SIZE });
    const last = items.at(-1);
    if (!last) return;
    yield* items.filter((event) => event.runId === runId);
    after = last.seq;
  }
}

/** After a restart, works the state out again from the session's log and the inbox. */
export function restoreHold(deps: HoldDeps, job: Job, hold: Hold): Held {
  const held = openHold(deps, {
    worker: hold.worker,
    job,
    recorder: recorderFor(deps, job),
    sent: Promise.resolve(hold),
  });
  for (const event of eventsOf(deps, job)) {
    if (event.seq > hold.afterSeq && isLogged(event)) held.logged += 1;
    if (event.type === "run.steered") held.messages.push(event.data.text);
    if (event.type === "approval.resolved" || event.type === "question.resolved") {
      held.asked.set(event.data.id, Promise.resolve(event.data.decision));
    }
  }
  const { inbox } = deps.runtime;
  for (const { id, runId } of inbox.list()) if (runId === job.runId) held.asked.set(id, inbox.decisionOn(id));
  return held;
}

/** A batch can come twice. `before` counts the logged events ahead of it, which shows the ones that are new. */
export function recordEvents(
  { sessions, runtime, clock }: HoldDeps,
  held: Held,
  events: readonly SessionEvent[],
  before = held.logged,
): void {
  const { sessionId, runId } = held.job;
  let position = before;
  for (const event of events) {
    const isNew = position >= held.logged;
    if (isLogged(event)) position += 1;
    if (!isNew || HUBS_OWN.test(event.type)) continue;
    if (event.type === "policy.decided") runtime.audit.record(held.job, event.data.action, event.data.decision);
    const { seq: _, ...draft } = event;
    // The queue here is the one record of status, so a worker's pause goes through it.
    if (event.type === "run.status") runtime.remote.showWait(runId, event.data.resumesAt);
    else if (event.type === "run.started") runtime.remote.showWait(runId);
    else sessions.append({ ...draft, sessionId, runId, time: timestamp(clock) });
    held.logged = position;
  }
}
