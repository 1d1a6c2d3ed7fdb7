import * as z from "zod";
import { type RunOutcome, RunResult, RunSettings, type RunStatus, WorkOrder } from "../contracts/execution.ts";
import type { GigaError } from "../core/errors.ts";

export interface RunState {
  status: RunStatus;
  /** How many leases the job has had. A worker's report counts only while its attempt is the current one. */
  attempt: number;
  /** Rises with every change. */
  revision: number;
}

/** Why a job that was begun is in the queue again, and how far it had got. It holds no slot, lease or process. */
export const Pause = z.object({
  until: z.number().nullable().describe("Wall time. Null while it waits for a caller's environment"),
  blindTries: z.int().describe("Limits in a row that named no reset time"),
  isOutage: z.boolean().optional().describe("The provider is down, and not at a usage limit"),
  hasBegun: z.boolean().describe("An agent has been given the prompt"),
  fixes: z.int().describe("The fix attempts used"),
  result: RunResult.partial(),
});
export type Pause = z.infer<typeof Pause>;

/** Which worker has a job, and what it was sent. With this, the job outlives a restart of the hub. */
const Hold = z.object({
  worker: z.string(),
  checkpoint: z.string(),
  hasSetup: z.boolean(),
  afterSeq: z.int().describe("The worker's events follow this one in the session's log"),
});
export type Hold = z.infer<typeof Hold>;

/** What a job stores about its run. It is redacted, and holds no environment. */
export const JobPayload = z.object({
  work: WorkOrder.default({ kind: "turn" }),
  prompt: z.string(),
  settings: RunSettings,
  credentials: z.string().nullable().describe("A digest of the service's own credentials; null for a caller's"),
  pause: Pause.optional(),
  hold: Hold.optional(),
});
export type JobPayload = z.infer<typeof JobPayload>;

/** What an attempt gives in the place of an outcome when the job is to go on later. */
export type Deferral = Pick<JobPayload, "settings" | "credentials"> & { pause: Pause };

export interface Job extends RunState {
  runId: string;
  sessionId: string;
  payload: JobPayload;
}

/** A question needs no process and no lease, so it holds up no other job and outlives the service. */
export const isQuestion = (job: Job): boolean => job.payload.work.kind === "question";

export const isPaused = (job: Job): boolean => job.status === "queued" && job.payload.pause !== undefined;

export interface RunRef {
  runId: string;
  sessionId: string;
  project: string;
}

/** The outcome of a run that an error or a stop request ended. */
export function outcomeOf(error: GigaError): RunOutcome {
  if (error.code === "interrupted") return { status: "interrupted", error: error.toJSON() };
  return {
    status: error.code === "canceled" || error.code === "timed_out" ? "canceled" : "failed",
    error: error.toJSON(),
  };
}
