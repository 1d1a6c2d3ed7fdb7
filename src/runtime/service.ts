import type { EventDelivery } from "../contracts/events.ts";
import type { RunOutcome, RunResult } from "../contracts/execution.ts";
import type { ProcessLedger } from "../contracts/processes.ts";
import type { Clock } from "../core/clock.ts";
import { settlesWithin } from "../core/concurrency.ts";
import type { GigaError } from "../core/errors.ts";
import type { Logger } from "../core/instrumentation.ts";
import { openDatabase } from "../core/sqlite.ts";
import { type Audit, createAudit } from "./approvals/audit.ts";
import { createInbox, type Inbox } from "./approvals/inbox.ts";
import { createRules, type Rules } from "./approvals/rules.ts";
import { openRuntimeDatabase } from "./db/connection.ts";
import { createLeases } from "./jobs/leases.ts";
import { createJobs, type IdempotencyKey, type NewJob } from "./jobs/repository.ts";
import { type Job, outcomeOf } from "./models.ts";
import { createOutbox } from "./outbox/dispatcher.ts";
import { reconcile, SERVICE_STOPPED } from "./reconciliation/service.ts";
import { createRecords, type Records } from "./records/store.ts";
import { createSideEffects, type SideEffects } from "./side-effects/ledger.ts";
import { createWorkerPool, type Executor, type WorkerPool } from "./workers/pool.ts";
import { createProcessLedger } from "./workers/process-ledger.ts";

export interface Runtime {
  inbox: Inbox;
  rules: Rules;
  audit: Audit;
  processes: ProcessLedger;
  sideEffects: SideEffects;
  records: Records;
  /** Durable when it returns. A new run accepts the session's pending plan or supersedes it. */
  enqueue(job: NewJob & { acceptsPlan?: string | undefined }): void;
  runForKey(key: IdempotencyKey): string | undefined;
  job(runId: string): Job | undefined;
  /** Unfinished jobs in queue order, of one session or of all. */
  jobs(sessionId?: string): Job[];
  /** False when the run has already started. */
  editQueued(runId: string, prompt: string): boolean;
  /** Resolves once the run has ended. */
  cancel(runId: string, reason: GigaError): Promise<void>;
  /** Drops the plans, grants and idempotency keys of a session that is being deleted. Its audit entries stay. */
  forgetSession(sessionId: string): void;
  /** Ends what the last service left behind, then starts taking jobs. */
  start(workers: { limit: number; execute: Executor; salvaged?: ReadonlyMap<string, Partial<RunResult>> }): void;
  /** Delivers the events that a crash left on their way to the sessions. Returns whether all arrived. */
  flush(): boolean;
  /** What SQLite finds wrong with the file, if anything. */
  damage(): string | undefined;
  /** Copies the queue to a file, and names the sessions that it has work for. */
  snapshot(path: string): string[];
  /** Takes no more jobs, gives those in progress this long to finish, and interrupts the rest. */
  drain(graceMs?: number): Promise<void>;
  close(): void;
}

export function openRuntime(deps: { path: string; deliver: EventDelivery; clock: Clock; logger: Logger }): Runtime {
  const { clock, logger } = deps;
  const database = openRuntimeDatabase(deps.path);
  const outbox = createOutbox({ database, ...deps });
  const jobs = createJobs(database, outbox);
  const rules = createRules(database, clock);
  const audit = createAudit(database, clock);
  const inbox = createInbox({ database, outbox, jobs, rules, audit, clock });
  const sideEffects = createSideEffects({ database, outbox, logger });
  let pool: WorkerPool | undefined;

  function finish({ runId, attempt }: Job, outcome: RunOutcome): void {
    outbox.commit(() => {
      if (jobs.get(runId)?.attempt !== attempt) return;
      inbox.withdrawRequests(runId);
      jobs.signal(runId, { type: "finish", attempt, outcome });
    });
  }

  return {
    inbox,
    rules,
    audit,
    sideEffects,
    records: createRecords(database),
    processes: createProcessLedger(database),
    enqueue(job) {
      outbox.commit(() => {
        if (job.acceptsPlan) inbox.resolve(job.acceptsPlan, { allowed: true, by: "user" });
        inbox.withdrawPlans(job.sessionId);
        jobs.enqueue(job);
      });
      // On the next turn of the loop, so that the caller is answered before the work begins.
      setImmediate(() => pool?.wake());
    },
    runForKey: jobs.runForKey,
    job: jobs.get,
    jobs: (sessionId) =>
      sessionId ? jobs.where("session_id = ? ORDER BY position", sessionId) : jobs.where("1 ORDER BY position"),
    editQueued: (runId, prompt) => jobs.signal(runId, { type: "edit", prompt }) !== undefined,
    async cancel(runId, reason) {
      await pool?.stop(runId, reason);
      const job = jobs.get(runId);
      if (job) finish(job, outcomeOf(reason));
      pool?.wake();
    },
    forgetSession: (sessionId) =>
      outbox.commit(() => {
        inbox.withdrawPlans(sessionId);
        database.run("DELETE FROM rules WHERE session_id = ?", sessionId);
        database.run("DELETE FROM idempotency WHERE session_id = ?", sessionId);
      }),
    flush() {
      outbox.dispatch();
      return outbox.isEmpty();
    },
    damage: () =>
      database.all<{ quick_check: string }>("PRAGMA quick_check(1)").find((row) => row.quick_check !== "ok")
        ?.quick_check,
    snapshot(path) {
      database.run("VACUUM INTO ?", path);
      // A service that starts from the copy must not take this one's agents for its own orphans.
      const copy = openDatabase(path);
      copy.exec("DELETE FROM processes");
      copy.close();
      return jobs.where("1").map((job) => job.sessionId);
    },
    start({ limit, execute, salvaged }) {
      outbox.dispatch();
      reconcile(jobs, (job, outcome) => finish(job, { ...salvaged?.get(job.runId), ...outcome }));
      pool = createWorkerPool({
        leases: createLeases({ database, jobs, outbox, clock }),
        limit,
        execute,
        finish,
        logger,
      });
      pool.wake();
    },
    async drain(graceMs = 0) {
      const working = jobs.where("status = 'running'").map((job) => job.runId);
      await settlesWithin(pool?.finishUp(working) ?? Promise.resolve(), graceMs);
      await pool?.drain(SERVICE_STOPPED);
      reconcile(jobs, finish);
    },
    close() {
      outbox.close();
      database.close();
    },
  };
}
