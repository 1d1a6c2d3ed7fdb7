import type { EventData } from "../../contracts/events.ts";
import { isFinal } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Database, SqlValue } from "../../core/sqlite.ts";
import { type Job, JobPayload } from "../models.ts";
import type { Outbox } from "../outbox/dispatcher.ts";
import { QUEUED, type RunSignal, transition } from "./lifecycle.ts";

export interface IdempotencyKey {
  key: string;
  /** A digest of the request, so that the key cannot answer for a different one. */
  request: string;
}

export interface NewJob extends Pick<Job, "runId" | "sessionId" | "payload"> {
  /** What the run's first event says besides the payload. */
  queued: Pick<EventData<"run.queued">, "workspace" | "branch" | "retryOf">;
  idempotency?: IdempotencyKey | undefined;
}

export interface Jobs {
  enqueue(job: NewJob): void;
  /** Applies a lifecycle signal and records its event in one transaction. Gives nothing when it did not fit. */
  signal(runId: string, signal: RunSignal): Job | undefined;
  get(runId: string): Job | undefined;
  where(condition: string, ...values: SqlValue[]): Job[];
  runForKey(key: IdempotencyKey): string | undefined;
  /** The runs whose key is this prefix and a number, in that order. */
  runsUnder(prefix: string): { runId: string; number: number }[];
}

function payloadAfter(payload: JobPayload, signal: RunSignal): JobPayload {
  if (signal.type === "edit") return { ...payload, prompt: signal.prompt };
  return signal.type === "pause" ? { ...payload, ...signal.deferral } : payload;
}

export function createJobs(database: Database, outbox: Outbox): Jobs {
  const where: Jobs["where"] = (condition, ...values) =>
    database
      .all<Omit<Job, "payload"> & { payload: string }>(
        `SELECT run_id AS runId, session_id AS sessionId, status, attempt, revision, payload FROM jobs WHERE ${condition}`,
        ...values,
      )
      .map((row) => ({ ...row, payload: JobPayload.parse(JSON.parse(row.payload)) }));
  const get: Jobs["get"] = (runId) => where("run_id = ?", runId)[0];

  function save({ runId, status, attempt, revision, payload }: Job): void {
    const update = "UPDATE jobs SET status = ?, attempt = ?, revision = ?, payload = ? WHERE run_id = ?";
    if (isFinal(status)) database.run("DELETE FROM jobs WHERE run_id = ?", runId);
    else database.run(update, status, attempt, revision, JSON.stringify(payload), runId);
  }

  return {
    get,
    where,
    enqueue: ({ runId, sessionId, payload, queued, idempotency }) =>
      outbox.commit(() => {
        database.run(
          "INSERT INTO jobs (run_id, session_id, status, attempt, revision, payload) VALUES (?, ?, ?, ?, ?, ?)",
          runId,
          sessionId,
          QUEUED.status,
          QUEUED.attempt,
          QUEUED.revision,
          JSON.stringify(payload),
        );
        if (idempotency) {
          database.run(
            "INSERT INTO idempotency VALUES (?, ?, ?, ?)",
            idempotency.key,
            idempotency.request,
            runId,
            sessionId,
          );
        }
        const { work, prompt, settings } = payload;
        outbox.add({ sessionId, runId }, { type: "run.queued", data: { ...work, prompt, settings, ...queued } });
      }),
    signal: (runId, signal) =>
      outbox.commit(() => {
        const job = get(runId);
        const step = job && transition(job, signal);
        if (!job || !step) return undefined;
        const next = { ...job, ...step.state, payload: payloadAfter(job.payload, signal) };
        save(next);
        outbox.add(job, step.event);
        return next;
      }),
    runsUnder: (prefix) =>
      database.all(
        `SELECT run_id AS runId, CAST(substr(key, length(?1) + 1) AS INTEGER) AS number FROM idempotency
         WHERE key >= ?1 || '0' AND key < ?1 || ':' AND substr(key, length(?1) + 1) NOT GLOB '*[^0-9]*' ORDER BY number`,
        prefix,
      ),
    runForKey({ key, request }) {
      const earlier = database.get<{ request: string; run_id: string }>("SELECT * FROM idempotency WHERE key = ?", key);
      if (!earlier || earlier.request === request) return earlier?.run_id;
      throw new GigaError("conflict", say("runtime.keyReused", { runId: earlier.run_id }));
    },
  };
}
