import type { RunOutcome } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import type { Jobs } from "../jobs/repository.ts";
import { isQuestion, type Job, outcomeOf } from "../models.ts";

export const SERVICE_STOPPED = new GigaError("interrupted", {
  message: "The service stopped while this run was in progress.",
  remedy: "The worktree is kept. `giga retry` goes on with the conversation.",
});

export const ENVIRONMENT_LOST = new GigaError("interrupted", {
  message: "The service restarted before this run began, and the environment that it was to use is gone.",
  remedy: "`giga retry` starts it with this terminal's environment.",
});

/** Ends what an earlier service left unfinished. These stay: a question, a worker's run, and a queued job that needs no caller's environment. */
export function reconcile(jobs: Jobs, finish: (job: Job, outcome: RunOutcome) => void): void {
  for (const job of jobs.where("1 ORDER BY position")) {
    if (isQuestion(job) || job.payload.hold) continue;
    if (job.status !== "queued") finish(job, outcomeOf(SERVICE_STOPPED));
    else if (job.payload.credentials === null) finish(job, outcomeOf(ENVIRONMENT_LOST));
  }
}
