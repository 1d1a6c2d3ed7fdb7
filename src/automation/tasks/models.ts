import * as z from "zod";
import { RunRequest } from "../../contracts/execution.ts";
import { ErrorDetail } from "../../contracts/serialization.ts";
import { Task, TaskSettings } from "../../contracts/tasks.ts";

export const STAGING_BRANCH = "giga/next";

/** Faults of the machine or the account. They say nothing about the task, which the next start tries again. */
export const HINDRANCES: ReadonlySet<string> = new Set([
  "agent_not_installed",
  "agent_signed_out",
  "provider_unauthorized",
  "secret_unavailable",
  "unknown_agent",
  "unknown_provider",
  "sandbox_unavailable",
  "project_not_trusted",
  "setup_failed",
  "storage_failed",
]);

/** A task as it is stored. `waiting`, and being blocked by another task, are worked out when it is shown. */
export const TaskRecord = z.object({
  ...Task.omit({ status: true, waitsFor: true, blockedBy: true }).shape,
  project: z.string(),
  prompt: z.string(),
  settings: TaskSettings,
  /** Where an import found it, so that the next import knows it again. */
  source: z.string().nullable(),
  proposedBy: z.string().nullable(),
  state: z.enum(["proposed", "todo", "running", "staged", "accepted", "blocked", "failed", "dropped"]),
  /** What is left to do: a turn of its agent, or only the landing of what that made. */
  step: z.enum(["turn", "land"]),
  /** Rises with each run or landing that is asked for, and is part of that request's idempotency key. */
  attempt: z.int(),
  /** Stored before it is sent, so that after a crash the very same request is sent again. */
  request: RunRequest.nullable(),
  runId: z.string().nullable(),
  landingId: z.string().nullable(),
  /** What a redo tells its agent. */
  feedback: z.string().nullable(),
  /** The landings that first put its commits on the staging branch. A rebuild and an accept repeat them. */
  pieces: z.array(z.string()),
  isDropping: z.boolean(),
  acceptedAt: z.string().nullable(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

export const StartOptions = z.strictObject({
  onto: z.string().min(1).optional().describe(`The staging branch, by default ${STAGING_BRANCH}`),
  base: z.string().min(1).optional().describe("The branch that it follows, by default the one that is checked out"),
  parallel: z.int().min(1).max(1000).optional(),
  maxCostUsd: z.number().positive().optional().describe("At this cost nothing new starts"),
  until: z.iso.datetime({ offset: true }).optional().describe("From this time nothing new starts"),
  settings: TaskSettings.optional(),
});
export type StartOptions = z.infer<typeof StartOptions>;

/** The frozen spec of one start of a backlog. With `only`, it does just that task. */
export const BacklogSpec = StartOptions.extend({ only: z.string().optional() });
export type BacklogSpec = z.infer<typeof BacklogSpec>;

/** What is stored about a project's backlog as a whole. */
export const Backlog = z.object({
  onto: z.string().default(STAGING_BRANCH),
  /** The same as `onto` where the work goes straight to a branch of the user's. */
  base: z.string().nullable().default(null),
  /** The commit of the base branch that the staging branch was last built on. */
  standsOn: z.string().nullable().default(null),
  problem: ErrorDetail.nullable().default(null),
  /** The settings of the last start. A redo uses them, and an accept or a rebuild their checks. */
  settings: TaskSettings.default({}),
  lastStartId: z.string().nullable().default(null),
});
export type Backlog = z.infer<typeof Backlog>;
