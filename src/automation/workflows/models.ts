import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import type { Limiter } from "../../core/concurrency.ts";
import { EvalSpec } from "../evaluations/evaluation.ts";
import type { Flow } from "../flow.ts";
import { AgentSettings } from "../models.ts";
import { WorkflowFile } from "./schema.ts";
import type { Values } from "./templates.ts";

export const WorkflowSpec = z.object({
  workflow: WorkflowFile,
  inputs: z.record(z.string(), z.string()),
  agents: z.record(z.string(), AgentSettings),
  evals: z.record(z.string(), z.object({ name: z.string(), project: z.string(), total: z.int(), spec: EvalSpec })),
  base: z.string(),
});
export type WorkflowSpec = z.infer<typeof WorkflowSpec>;

const BranchPoint = z.object({
  sessionId: z.string(),
  from: z.string().describe("The content that it began from"),
  name: z.string().optional().describe("Its step, and its item"),
});
export type BranchPoint = z.infer<typeof BranchPoint>;

/** A session that holds a step's work apart from the shared worktree. */
export const Branch = BranchPoint.extend({
  builtOn: z.array(BranchPoint).default([]).describe("The branches whose work it began with, oldest first"),
});
export type Branch = z.infer<typeof Branch>;

export const StepResult = z.object({
  error: z.string().nullable(),
  errorMessage: Message.optional(),
  advice: Message.optional(),
  output: z.string(),
  isCut: z.boolean().optional().describe("There was more output than is kept"),
  branches: z.array(Branch),
  joined: z.array(z.string()).optional().describe("The sessions that it merged into the shared worktree"),
});
export type StepResult = z.infer<typeof StepResult>;

export const endedWith = (why: Message | null): Pick<StepResult, "error" | "errorMessage"> => ({
  error: why?.message ?? null,
  errorMessage: why ?? undefined,
});

export const failedStep = (why: Message, advice?: Message): StepResult => ({
  ...endedWith(why),
  advice,
  output: "",
  branches: [],
});

export const StepState = z.object({
  status: z.enum(["pending", "running", "waiting", "succeeded", "failed", "skipped", "canceled"]),
  output: z.string(),
  error: z.string().nullable(),
  errorMessage: Message.optional(),
  warning: z.string().optional(),
  warningMessage: Message.optional(),
});
export type StepState = z.infer<typeof StepState>;

export const WorkflowRun = z.object({
  sessionId: z.string().nullable().describe("The shared worktree's session, which is what you review and apply"),
  steps: z.array(
    StepState.extend({ id: z.string(), kind: z.string(), needs: z.array(z.string()), runIds: z.array(z.string()) }),
  ),
  outputs: z.record(z.string(), z.string()),
});
export type WorkflowRun = z.infer<typeof WorkflowRun>;

export interface StepContext {
  flow: Flow;
  spec: WorkflowSpec;
  /** The session of the shared worktree. */
  sharedId: string;
  values: Values;
  /** Steps take turns in the shared worktree. */
  inShared: Limiter;
  branchesOf(stepId: string): Branch[];
  /** The sessions whose work the shared worktree has. */
  joined: Set<string>;
}
