import type { RunOutcome } from "../../contracts/execution.ts";
import { constantError, type GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Hold, Job } from "../models.ts";

/** Gets queued jobs to those who do them. The queue stays the one record of their status. */
export interface Dispatcher {
  /** Starts whatever can start now. Called on each change, so nothing polls for work. */
  wake(): void;
  /** Resolves once the run has ended. Gives nothing when this one does not hold it. */
  stop(runId: string, reason: GigaError): Promise<void> | undefined;
  /** Starts no more, and resolves when these runs have ended by themselves. */
  finishUp(runIds: readonly string[]): Promise<unknown>;
  /** Stops every run and starts no more. */
  drain(reason: GigaError): Promise<void>;
}

/** What a dispatcher to other machines sees of the queue. */
export interface RemoteQueue {
  /** The ids of the queued runs for workers that are first in their session, and of those that workers have. */
  ready(): string[];
  get(runId: string): Job | undefined;
  /** Gives nothing for a job that is not queued, so only one worker ever has it. */
  claim(runId: string): Job | undefined;
  keep(runId: string, hold: Hold): void;
  /** Shows that the run waits on its worker until this time, or without one that it goes on. */
  showWait(runId: string, resumesAt?: string | null): void;
  /** Ends the job, unless that attempt is over. */
  finish(job: Job, outcome: RunOutcome): void;
}

export const LEASE_LOST = constantError("interrupted", () => say("workers.leaseLost"));

export const CANCELED = constantError("canceled", () => say("runtime.canceled"));
