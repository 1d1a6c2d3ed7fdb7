import type { EventDelivery } from "../contracts/events.ts";
import type { RunOutcome, RunResult } from "../contracts/execution.ts";
import type { Decision } from "../contracts/permissions.ts";
import type { ProcessLedger } from "../contracts/processes.ts";
import type { Clock } from "../core/clock.ts";
import { settlesWithin } from "../core/concurrency.ts";
import type { GigaError } from "../core/errors.ts";
import type { Logger } from "../core/instrumentation.ts";
import { type Database, openDatabase } from "../core/sqlite.ts";
import { type Audit, createAudit } from "./approvals/audit.ts";
import { createInbox, type Inbox, type Request } from "./approvals/inbox.ts";
import { createRules, type Rules } from "./approvals/rules.ts";
import { openRuntimeDatabase } from "./db/connection.ts";
import { createLeases } from "./jobs/leases.ts";
import { createPauses } from "./jobs/pauses.ts";
import { createJobs, type IdempotencyKey, type Jobs, type NewJob } from "./jobs/repository.ts";
import { type Deferral, isQuestion, type Job, outcomeOf } from "./models.ts";
import { createOutbox, type Outbox } from "./outbox/dispatcher.ts";
import { reconcile, SERVICE_STOPPED } from "./reconciliation/service.ts";
import { createRecords, type Records } from "./records/store.ts";
import { createSideEffects, type SideEffects } from "./side-effects/ledger.ts";
import { CANCELED, type Dispatcher, type RemoteQueue } from "./workers/dispatch.ts";
import { createSlotLoans, createWorkerPool, type Executor } from "./workers/pool.ts";
import { createProcessLedger } from "./workers/process-ledger.ts";
import { createRemoteQueue } from "./workers/remote-queue.ts";

export interface Runtime {
  inbox: Inbox;
  rules: Rules;
  audit: Audit;
  processes: ProcessLedger;
  sideEffects: SideEffects;
  records: Records;
  remote: RemoteQueue;
  /** Durable when it returns. An agent's turn accepts the session's pending plan or supersedes it. */
  enqueue(job: NewJob & { acceptsPlan?: { id: string; decision: Decision } | undefined }): void;
  /** Records a run that only waits for a person, with its request in the inbox. The answer ends it. */
  ask(job: NewJob, question: { project: string; request: Request; id?: string | undefined }): void;
  runForKey(key: IdempotencyKey): string | undefined;
  runsUnder: Jobs["runsUnder"];
  job(runId: string): Job | undefined;
  /** Unfinished turns and commands in queue order, of one session or of all. */
  jobs(sessionId?: string): Job[];
  /** False when the run has already started. */
  editQueued(runId: string, prompt: string): boolean;
  /** Lets a job that is waiting for a time go on now. */
  resumeNow(runId: string): void;
  /** While a run waits for another that it has started, that one can have its slot. */
  lendSlot<T>(runId: string, wait: () => Promise<T>): Promise<T>;
  /** Resolves once the run has ended. */
  cancel(runId: string, reason: GigaError): Promise<void>;
  /** Drops the questions, plans, grants and idempotency keys of a session that is being deleted. Its audit entries stay, without what was said. */
  forgetSession(sessionId: string): void;
  /** Ends what the last service left behind, then starts taking jobs. */
  start(workers: {
    limit: number;
    execute: Executor;
    remote?: Dispatcher;
    salvaged?: ReadonlyMap<string, Partial<RunResult>>;
  }): void;
  /** Delivers the events that a crash left on their way to the sessions. Returns whether all arrived. */
  flush(): boolean;
  /** Overwrites the last copy of whatever was deleted. */
  emptyLog(): void;
  /** What SQLite finds wrong with the file, if anything. */
  damage(): string | undefined;
  /** Copies the queue to a file, and names the sessions that it has work for. */
  snapshot(path: string): string[];
  /** Takes no more jobs, gives those in progress this long to finish, and interrupts the rest. */
  drain(graceMs?: number): Promise<void>;
  close(): void;
}

function unfinished(jobs: Jobs, sessionId?: string): Job[] {
  return sessionId ? jobs.where("session_id = ? ORDER BY position", sessionId) : jobs.where("1 ORDER BY position");
}

function damageOf(database: Database): string | undefined {
  const verdict = database.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check;
  return verdict === "ok" ? undefined : verdict;
}

function copyDatabase(database: Database, path: string): void {
  database.run("VACUUM INTO ?", path);
  // A service that starts from the copy must not take this one's agents for its own orphans, nor its workers' runs.
  const copy = openDatabase(path);
  copy.exec("DELETE FROM processes; UPDATE jobs SET payload = json_remove(payload, '$.hold')");
  copy.close();
}

interface Parts extends Pick<Runtime, "inbox" | "audit"> {
  database: Database;
  outbox: Outbox;
  jobs: Jobs;
  finish(job: Job, ending: RunOutcome): void;
}

function forgetSession({ database, outbox, jobs, inbox, audit, finish }: Parts, sessionId: string): void {
  outbox.commit(() => {
    for (const question of unfinished(jobs, sessionId)) finish(question, outcomeOf(CANCELED));
    inbox.withdrawPlans(sessionId);
    database.run("DELETE FROM rules WHERE session_id = ?", sessionId);
    database.run("DELETE FROM idempotency WHERE session_id = ?", sessionId);
    audit.forgetWords(sessionId);
  });
  database.emptyLog();
}

export function openRuntime(deps: { path: string; deliver: EventDelivery; clock: Clock; logger: Logger }): Runtime {
  const { clock, logger } = deps;
  const database = openRuntimeDatabase(deps.path);
  const outbox = createOutbox({ database, ...deps });
  const jobs = createJobs(database, outbox);
  const rules = createRules(database, clock);
  const audit = createAudit(database, clock);
  const inbox = createInbox({ database, outbox, jobs, rules, audit, clock, onWait: () => wake() });
  const sideEffects = createSideEffects({ database, outbox, logger });
  const dispatchers: Dispatcher[] = [];
  const wake = (): void => dispatchers.forEach((dispatcher) => void dispatcher.wake());
  const loans = createSlotLoans();
  const pauses = createPauses(jobs, clock, wake);

  function finish(job: Job, ending: RunOutcome | Deferral): void {
    const { runId, attempt } = job;
    outbox.commit(() => {
      if (jobs.get(runId)?.attempt !== attempt) return;
      inbox.withdrawRequests(runId);
      if ("pause" in ending) return pauses.begin(job, ending);
      const outcome = { ...job.payload.pause?.result, ...ending, denied: audit.deniedTo(job) };
      jobs.signal(runId, { type: "finish", attempt, outcome });
    });
    // The session's next run may be the other dispatcher's.
    setImmediate(wake);
  }

  return {
    inbox,
    rules,
    audit,
    sideEffects,
    records: createRecords(database),
    remote: createRemoteQueue(database, jobs, finish),
    processes: createProcessLedger(database),
    enqueue(job) {
      outbox.commit(() => {
        if (job.acceptsPlan) inbox.resolve(job.acceptsPlan.id, job.acceptsPlan.decision);
        if (job.payload.work.kind === "turn") inbox.withdrawPlans(job.sessionId);
        jobs.enqueue(job);
      });
      // On the next turn of the loop, so that the caller is answered before the work begins.
      setImmediate(wake);
    },
    ask: (job, { project, request, id }) =>
      outbox.commit(() => {
        jobs.enqueue(job);
        jobs.signal(job.runId, { type: "claim" });
        void inbox.open({ runId: job.runId, sessionId: job.sessionId, project }, request, id);
      }),
    runForKey: jobs.runForKey,
    runsUnder: jobs.runsUnder,
    job: jobs.get,
    jobs: (sessionId) => unfinished(jobs, sessionId).filter((job) => !isQuestion(job)),
    editQueued: (runId, prompt) => jobs.signal(runId, { type: "edit", prompt }) !== undefined,
    resumeNow: pauses.end,
    lendSlot: loans.during,
    async cancel(runId, reason) {
      await Promise.all(dispatchers.map((dispatcher) => dispatcher.stop(runId, reason)));
      const job = jobs.get(runId);
      if (job) finish(job, outcomeOf(reason));
    },
    forgetSession: (sessionId) => forgetSession({ database, outbox, jobs, inbox, audit, finish }, sessionId),
    flush() {
      outbox.dispatch();
      return outbox.isEmpty();
    },
    emptyLog: database.emptyLog,
    damage: () => damageOf(database),
    snapshot(path) {
      copyDatabase(database, path);
      return jobs.where("1").map((job) => job.sessionId);
    },
    start({ limit, execute, salvaged, remote }) {
      outbox.dispatch();
      reconcile(jobs, (job, outcome) => finish(job, { ...salvaged?.get(job.runId), ...outcome }));
      pauses.restore();
      const leases = createLeases({ database, jobs, outbox, clock });
      dispatchers.push(
        createWorkerPool({ leases, jobs, limit, loans, execute, finish, logger }),
        ...(remote ? [remote] : []),
      );
      wake();
    },
    async drain(graceMs = 0) {
      const working = jobs.where("status = 'running'").map((job) => job.runId);
      await settlesWithin(Promise.all(dispatchers.map((dispatcher) => dispatcher.finishUp(working))), graceMs);
      await Promise.all(dispatchers.splice(0).map((dispatcher) => dispatcher.drain(SERVICE_STOPPED)));
      reconcile(jobs, finish);
    },
    close() {
      outbox.close();
      database.close();
    },
  };
}
