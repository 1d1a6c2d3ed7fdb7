import type { RunOutcome } from "../../contracts/execution.ts";
import { constantError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Jobs } from "../jobs/repository.ts";
import { isQuestion, type Job, outcomeOf } from "../models.ts";

export const SERVICE_STOPPED = constantError("interrupted", () => say("runtime.serviceStopped"));

export const ENVIRONMENT_LOST = constantError("interrupted", () => say("runtime.environmentLost"));

/** Ends what an earlier service left unfinished. These stay: a question, a worker's run, and a queued job that needs no caller's environment. */
export function reconcile(jobs: Jobs, finish: (job: Job, outcome: RunOutcome) => void): void {
  for (const job of jobs.where("1 ORDER BY position")) {
    if (isQuestion(job) || job.payload.hold) continue;
    if (job.status !== "queued") finish(job, outcomeOf(SERVICE_STOPPED));
    else if (job.payload.credentials === null) finish(job, outcomeOf(ENVIRONMENT_LOST));
  }
}
