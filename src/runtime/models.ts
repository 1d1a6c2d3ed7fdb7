import * as z from "zod";
import { type RunOutcome, RunSettings, WorkOrder } from "../contracts/execution.ts";
import type { GigaError } from "../core/errors.ts";
import type { RunState } from "./jobs/lifecycle.ts";

/** What a job stores about its run. It is redacted, and holds no environment. */
export const JobPayload = z.object({
  work: WorkOrder.default({ kind: "turn" }),
  prompt: z.string(),
  settings: RunSettings,
  credentials: z.string().nullable().describe("A digest of the service's own credentials; null for a caller's"),
});
export type JobPayload = z.infer<typeof JobPayload>;

export interface Job extends RunState {
  runId: string;
  sessionId: string;
  payload: JobPayload;
}

/** A question needs no process and no lease, so it holds up no other job and outlives the service. */
export const isQuestion = (job: Job): boolean => job.payload.work.kind === "question";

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
