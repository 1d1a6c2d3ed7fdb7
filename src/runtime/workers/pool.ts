import type { RunOutcome } from "../../contracts/execution.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { say } from "../../core/messages/say.ts";
import { LEASE_MS, type Leases } from "../jobs/leases.ts";
import { type Deferral, type Job, outcomeOf } from "../models.ts";
import { type Dispatcher, LEASE_LOST } from "./dispatch.ts";

const OWNER = "embedded";
const HEARTBEAT_MS = LEASE_MS / 3;

type Ending = RunOutcome | Deferral;

/** Does a job's work. It must return soon after the signal aborts, whose reason is a `GigaError`. */
export type Executor = (job: Job, signal: AbortSignal) => Promise<Ending>;

/** Knows the runs that only wait for another, and so need no slot. */
export function createSlotLoans() {
  const lenders = new Set<string>();
  return {
    has: (runId: string): boolean => lenders.has(runId),
    during<T>(runId: string, wait: () => Promise<T>): Promise<T> {
      lenders.add(runId);
      return wait().finally(() => lenders.delete(runId));
    },
  };
}

interface Deps {
  leases: Leases;
  limit: number;
  loans: ReturnType<typeof createSlotLoans>;
  execute: Executor;
  finish(job: Job, outcome: Ending): void;
  jobs: { get(runId: string): Job | undefined };
  logger: Logger;
}

function timedOut(seconds: number): GigaError {
  return new GigaError("timed_out", say("runtime.timedOut", { seconds }));
}

export function createWorkerPool({ leases, jobs, limit, loans, execute, finish, logger }: Deps): Dispatcher {
  const active = new Map<string, { job: Job; controller: AbortController; done: Promise<void> }>();
  // Outcomes that the disk refused. Each heartbeat offers them again.
  const unsaved = new Map<Job, Ending>();
  let draining = false;

  function guarded(what: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      logger.error(what, error);
    }
  }

  function save(job: Job, outcome: Ending): void {
    unsaved.set(job, outcome);
    guarded(`Could not record the end of ${job.runId}`, () => {
      finish(job, outcome);
      unsaved.delete(job);
    });
  }

  async function work(job: Job, controller: AbortController): Promise<void> {
    const seconds = job.payload.settings.timeoutSeconds;
    const timer = seconds ? setTimeout(() => controller.abort(timedOut(seconds)), seconds * 1000) : undefined;
    const outcome = await execute(job, controller.signal).catch((error) => {
      logger.error(`Run ${job.runId} failed outside its own handling`, error);
      return outcomeOf(toGigaError(error));
    });
    clearTimeout(timer);
    active.delete(job.runId);
    save(job, outcome);
    wake();
  }

  /** A run that waits for a person holds no slot. */
  const needsSlot = (runId: string): boolean => !loans.has(runId) && jobs.get(runId)?.status !== "waiting";
  const hasSlot = (): boolean => active.size < limit || [...active.keys()].filter(needsSlot).length < limit;

  function wake(): void {
    guarded("Could not claim a job", () => {
      while (!draining && hasSlot()) {
        const job = leases.claim(OWNER);
        if (!job) return;
        const controller = new AbortController();
        active.set(job.runId, { job, controller, done: work(job, controller) });
      }
    });
  }

  // Renews before it looks for expired leases, so a pause such as a laptop's sleep never ends a live run.
  const heartbeat = setInterval(() => {
    for (const [job, outcome] of unsaved) save(job, outcome);
    guarded("Could not renew leases", () => {
      if (active.size > 0) {
        leases.renew(
          OWNER,
          Array.from(active.values(), ({ job }) => job),
        );
      }
      for (const job of leases.expired()) save(job, outcomeOf(LEASE_LOST));
    });
    wake();
  }, HEARTBEAT_MS).unref();

  function stop(runId: string, reason: GigaError): Promise<void> | undefined {
    const held = active.get(runId);
    held?.controller.abort(reason);
    return held?.done;
  }

  return {
    wake,
    stop,
    finishUp(runIds) {
      draining = true;
      return Promise.all(runIds.map((runId) => active.get(runId)?.done));
    },
    async drain(reason) {
      draining = true;
      clearInterval(heartbeat);
      await Promise.all([...active.keys()].map((runId) => stop(runId, reason)));
    },
  };
}
