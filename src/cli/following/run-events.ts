import { setTimeout as sleep } from "node:timers/promises";
import type { SessionEvent } from "../../contracts/events.ts";
import type { Run } from "../../contracts/execution.ts";
import { EXIT, exitCodeOf, toGigaError } from "../../core/errors.ts";
import { isDisconnect } from "../connection.ts";
import type { Cli } from "../context.ts";
import { showError } from "../terminal/views.ts";
import type { Answer } from "./approvals.ts";

const RECONNECT_MS = 100;

export interface Following {
  onEvent(event: SessionEvent): void;
  answer?: Answer | undefined;
}

/** A session's events, once each and in order, across dropped connections and restarts of the service. */
export async function* eventsOf(cli: Cli, sessionId: string, after: number): AsyncGenerator<SessionEvent> {
  for (let cursor = after; ; cli.reconnect()) {
    try {
      for await (const event of (await cli.client()).events(sessionId, { after: cursor })) {
        cursor = event.seq;
        yield event;
      }
    } catch (error) {
      if (!isDisconnect(error)) throw error;
    }
    await sleep(RECONNECT_MS);
  }
}

/** Takes an agent's requests one at a time, and drops one that was settled elsewhere. */
function createAnswerQueue(cli: Cli, answer: Answer | undefined) {
  const open = new Map<string, AbortController>();
  let queue: Promise<unknown> = Promise.resolve();
  return (event: SessionEvent): void => {
    if (event.type === "approval.resolved" || event.type === "question.resolved") open.get(event.data.id)?.abort();
    if (!answer || (event.type !== "approval.requested" && event.type !== "question.requested")) return;
    const settled = new AbortController();
    open.set(event.data.id, settled);
    queue = queue
      // When history is replayed, a request's answer is right behind it.
      .then(() => sleep(0))
      .then(() => (settled.signal.aborted ? undefined : answer(event.data, settled.signal)))
      .catch((error) => cli.out.note(showError(toGigaError(error), cli.out.stderr.paint)));
  };
}

/** Passes on a run's events up to its last, and returns the run as it ended. */
export async function followRun(cli: Cli, run: Run, { onEvent, answer }: Following): Promise<Run> {
  const handleRequests = createAnswerQueue(cli, answer);
  let current = run;
  for await (const event of eventsOf(cli, run.sessionId, run.firstSeq - 1)) {
    if (event.runId !== run.id) continue;
    onEvent(event);
    handleRequests(event);
    // Taken from the events, because the service may be stopping and must not be started again just to ask.
    if (event.type === "run.edited") current = { ...current, prompt: event.data.prompt };
    if (event.type === "run.started") {
      current = { ...current, startedAt: current.startedAt ?? event.time, resumesAt: null };
    }
    if (event.type === "run.handed-over") {
      const { settings } = event.data;
      current = { ...current, settings, agent: settings.savedAgent ?? settings.agent };
    }
    if (event.type === "message.completed") current = { ...current, text: event.data.text };
    if (event.type === "usage.updated") current = { ...current, usage: event.data };
    if (event.type === "run.finished") return { ...current, ...event.data, resumesAt: null, finishedAt: event.time };
    await cli.out.drained();
  }
  return current;
}

export function exitCodeOfRun({ error, tests, prove }: Run): number {
  if (error) return exitCodeOf(error.code);
  return prove && tests === "unproven" ? EXIT.checkFailed : EXIT.ok;
}
