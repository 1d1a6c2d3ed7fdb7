import * as z from "zod";
import { complaint } from "../core/problems.ts";
import { CheckResult, MAX_TITLE_LENGTH, Prompt, RunRequest, RunStatus } from "./execution.ts";
import { Finding } from "./findings.ts";
import { TestsVerdict, TouchedFile } from "./proof.ts";
import { ProposalOptions, PullRequest } from "./pull-requests.ts";
import { ErrorDetail, Message } from "./serialization.ts";
import { Totals } from "./workspace.ts";

export const MAX_TASKS = 10_000;

export const TaskId = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u, complaint("complaint.taskName"));

export const TaskStatus = z.enum([
  "todo",
  "running",
  "waiting",
  "staged",
  "accepted",
  "held",
  "blocked",
  "failed",
  "dropped",
]);
export type TaskStatus = z.infer<typeof TaskStatus>;

/** The run options that a task, or a start of the backlog, can have. A task's own come first. */
export const TaskSettings = RunRequest.pick({
  agent: true,
  permissions: true,
  model: true,
  effort: true,
  provider: true,
  account: true,
  preset: true,
  checks: true,
  fixAttempts: true,
  reviewer: true,
  onLimit: true,
  timeoutSeconds: true,
  maxTokens: true,
  maxCostUsd: true,
  noInput: true,
  memory: true,
  mcp: true,
  skills: true,
  attach: true,
  allowSensitive: true,
  literal: true,
  on: true,
});
export type TaskSettings = z.infer<typeof TaskSettings>;

/** What a person chooses for a start of the backlog, beside its branches. */
export const ChosenOptions = z.object({
  parallel: z.int().min(1).max(1000).optional(),
  maxCostUsd: z.number().positive().optional().describe("At this cost nothing new starts"),
  until: z.iso.datetime({ offset: true }).optional().describe("From this time nothing new starts"),
  settings: TaskSettings.optional(),
});
export type ChosenOptions = z.infer<typeof ChosenOptions>;

export const TaskDraft = z.strictObject({
  prompt: Prompt,
  id: TaskId.optional().describe("By default it is made from the title"),
  title: z.string().trim().min(1).max(MAX_TITLE_LENGTH).optional(),
  after: z.array(z.string()).max(MAX_TASKS).optional().describe("The tasks whose files it needs"),
  settings: TaskSettings.optional(),
});
export type TaskDraft = z.infer<typeof TaskDraft>;

/** What a task's session has made and used, over all of its runs. */
export const TaskWork = z.object({
  size: Totals,
  checks: z.array(CheckResult.pick({ command: true, passed: true })),
  flaky: z.boolean(),
  repairs: z.int().describe("How often a failed check or a conflict went back to its agent"),
  refusedHosts: z.array(z.string()),
  touched: z.array(TouchedFile).describe("Existing tests, and definitions of checks, that it changed"),
  checkProducts: z
    .array(z.string())
    .default([])
    .describe("Files that a check wrote and git does not ignore. They were left out"),
  durationMs: z.number(),
  costUsd: z.number().describe("Of the turns whose cost is known"),
  costUnknown: z.boolean().describe("Some turn did not report a cost"),
});
export type TaskWork = z.infer<typeof TaskWork>;

export const TaskWait = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("proposal"), sessionId: z.string().nullable().describe("Whose agent proposed it") }),
  z.object({
    kind: z.literal("approval"),
    itemId: z.string(),
    about: z.string(),
    aboutMessage: Message.optional(),
    host: z.string().optional().describe("Set when it asks for one"),
  }),
  z.object({ kind: z.literal("question"), itemId: z.string(), about: z.string() }),
  z.object({ kind: z.enum(["limit", "outage"]), resumesAt: z.string() }),
]);
export type TaskWait = z.infer<typeof TaskWait>;

const DecisionKind = z.enum(["accept", "drop"]);

/** One change that is wanted, in a project's backlog. */
export const Task = z.object({
  id: z.string(),
  title: z.string(),
  status: TaskStatus,
  after: z.array(z.string()),
  sessionId: z.string().nullable(),
  commit: z.string().nullable().describe("On the staging branch, or on the base branch once it is accepted"),
  tests: TestsVerdict.nullable(),
  findings: z.array(Finding).describe("The gravest first"),
  isFlagged: z.boolean().describe("Because of its findings, an accept takes it only if it is named"),
  summary: z.string().describe("One line of its agent's last words"),
  error: ErrorDetail.nullable(),
  decision: z
    .object({ kind: DecisionKind, error: ErrorDetail.nullable().describe("Why it came to nothing") })
    .nullable()
    .describe("What a person decided in the Cockpit, while that waits for its turn"),
  waitsFor: TaskWait.nullable(),
  blockedBy: z.string().nullable().describe("The failed, held, blocked or dropped task that it comes after"),
  work: TaskWork.nullable(),
  pullRequest: PullRequest.nullable(),
  leftBehind: Message.nullable().describe("What could not be removed or stopped when it was accepted or dropped"),
  createdAt: z.string(),
});
export type Task = z.infer<typeof Task>;

export const TaskDetail = Task.extend({
  prompt: z.string(),
  settings: TaskSettings,
  answer: z.string().describe("What its agent said last"),
});
export type TaskDetail = z.infer<typeof TaskDetail>;

export const TaskReport = z.object({
  project: z.string(),
  onto: z.string().describe("The staging branch"),
  base: z.string().nullable().describe("The branch that accepted tasks land on"),
  problem: ErrorDetail.nullable().describe("Why the staging branch does not follow the base branch"),
  rehearsalProblems: z.array(ErrorDetail).describe("What the last rehearsal found wrong with the base branch as it is"),
  isRunning: z.boolean().describe("A start or a redo is at work now"),
  lastStart: z
    .object({
      id: z.string(),
      status: RunStatus,
      options: ChosenOptions,
      startedAt: z.string(),
      finishedAt: z.string().nullable(),
      stoppedAt: z.enum(["max-cost", "until"]).nullable().describe("The limit after which nothing new started"),
      redos: z.object({ count: z.int(), durationMs: z.number() }).describe("Those that have run by themselves since"),
      costUsd: z.number().describe("With those redos"),
      unpriced: z.array(z.string()).describe("The agents whose cost was not known ahead, if it has a cost limit"),
      unknownCosts: z.array(z.string()).describe("The tasks whose cost is not in that sum, or not all of it"),
    })
    .nullable(),
  counts: z.record(TaskStatus, z.int()),
  held: z.array(Task),
  needsYou: z.array(Task).describe("Those that ask something, and those that something other than a task blocks"),
  paused: z.array(Task).describe("Those that wait out a usage limit or an outage, and go on by themselves"),
  staged: z.array(Task).describe("Those that are flagged come first"),
  unfinished: z.array(Task).describe("Those that are running or still to do"),
  accepted: z.array(Task).describe("Since the last start"),
  failed: z.array(Task).describe("Those that failed since the last start, and those that a task blocks"),
});
export type TaskReport = z.infer<typeof TaskReport>;

export const AcceptOptions = z.object({
  confirmed: z.boolean().optional().describe("Take the named tasks, whatever their findings"),
  allowSecrets: z.boolean().optional().describe("Also those that add a secret"),
});
export type AcceptOptions = z.infer<typeof AcceptOptions>;

export const Decision = AcceptOptions.extend({
  kind: DecisionKind,
  tasks: z.array(z.string()).min(1).max(MAX_TASKS).describe("Only these, so an accept names all that they come after"),
  expect: z.string().optional().describe("The digest of the last one's diff, as it was shown"),
});
export type Decision = z.infer<typeof Decision>;

export const ProposeOptions = ProposalOptions.extend({
  each: z.boolean().optional().describe("One pull request for each task, checked alone on the base branch"),
  title: z.string().trim().min(1).max(MAX_TITLE_LENGTH).optional(),
});
export type ProposeOptions = z.infer<typeof ProposeOptions>;

export const Imported = z.object({
  items: z.array(Task).describe("The tasks that were added, or in a dry run would be"),
  known: z.array(z.string()).describe("Tasks that the backlog already had"),
  updated: z.array(z.string()).describe("Known tasks that had not begun, and took the new text"),
  account: z.array(Message).describe("How the list was read"),
  leftOut: z.array(z.string()).describe("What was not imported, and why"),
  leftOutMessages: z.array(Message),
});
export type Imported = z.infer<typeof Imported>;
