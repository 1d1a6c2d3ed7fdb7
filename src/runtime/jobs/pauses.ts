import type { Clock } from "../../core/clock.ts";
import type { Deferral, Job } from "../models.ts";
import type { Jobs } from "./repository.ts";

// A timer stands still while the machine sleeps, so the pool's heartbeat looks at the wall clock too.
const LONGEST_TIMER_MS = 24 * 60 * 60 * 1000;

export interface Pauses {
  /** Puts a job back in the queue until its time. */
  begin(job: Job, deferral: Deferral): void;
  /** Lets a paused job go on now. */
  end(runId: string): void;
  /** Takes up the pauses of an earlier service. Those that lacked an environment try this one's. */
  restore(): void;
}

export function createPauses(jobs: Jobs, clock: Clock, wake: () => void): Pauses {
  function wakeAt(until: number): void {
    setTimeout(wake, Math.min(Math.max(0, until - clock.now()) + 1, LONGEST_TIMER_MS)).unref();
  }

  function begin({ runId, attempt }: Job, deferral: Deferral): void {
    jobs.signal(runId, { type: "pause", attempt, deferral });
    if (deferral.pause.until !== null) wakeAt(deferral.pause.until);
  }

  function end(runId: string): void {
    const job = jobs.get(runId);
    if (job?.status !== "queued" || !job.payload.pause) return;
    begin(job, { ...job.payload, pause: { ...job.payload.pause, until: clock.now() } });
  }

  return {
    begin,
    end,
    restore() {
      for (const { runId, payload } of jobs.where("payload -> '$.pause' IS NOT NULL")) {
        if (payload.pause?.until) wakeAt(payload.pause.until);
        else end(runId);
      }
    },
  };
}
