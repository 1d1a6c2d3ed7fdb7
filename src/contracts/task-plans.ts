import * as z from "zod";
import { Prompt } from "./execution.ts";
import { ErrorDetail, Message } from "./serialization.ts";
import { TaskDetail, TaskSettings } from "./tasks.ts";

export const MAX_QUESTIONS = 5;
const MAX_GOAL_LENGTH = 500_000;
const MAX_REPLY_LENGTH = 20_000;

/** Who plans. The tasks are done by whoever the backlog is started with. */
export const PlannerSettings = TaskSettings.pick({
  agent: true,
  model: true,
  effort: true,
  provider: true,
  account: true,
});

/** With no goal, answers or feedback, the project's plan goes on from where it is. */
export const PlanRequest = z.strictObject({
  goal: Prompt.max(MAX_GOAL_LENGTH, `is longer than the limit of ${MAX_GOAL_LENGTH} characters`).optional(),
  file: z.string().max(1000).optional().describe("The name of the file whose text the goal is"),
  settings: PlannerSettings.default({}),
  answers: z
    .array(z.string().max(MAX_REPLY_LENGTH))
    .max(MAX_QUESTIONS)
    .optional()
    .describe("In the order of the questions. An empty one leaves the choice to the agent"),
  feedback: Prompt.max(MAX_REPLY_LENGTH).optional().describe("What should change in the proposed tasks"),
  follow: z.boolean().optional().describe("Only wait for the work that was begun, and try nothing again that failed"),
  detach: z.boolean().optional().describe("Reply at once, while the agent is still at work"),
});
export type PlanRequest = z.infer<typeof PlanRequest>;

export const PlannedTask = TaskDetail.extend({
  checks: z.array(
    z.object({
      command: z.string(),
      passesAlready: z.boolean().nullable().describe("On the base branch. Null if it has not been tried"),
    }),
  ),
});
export type PlannedTask = z.infer<typeof PlannedTask>;

/** A goal, and the tasks that an agent made of it. A project has one at a time. */
export const TaskPlan = z.object({
  goal: z.string().describe("Its beginning, or its file's name"),
  status: z.enum(["working", "interrupted", "asking", "proposed", "settled", "failed"]),
  sessionId: z.string().nullable(),
  questions: z.array(z.string()).describe("Those that wait for an answer"),
  summary: z.string().describe("What the agent said beside the tasks"),
  items: z.array(PlannedTask),
  untried: Message.nullable().describe("Why the checks could not be tried on the base branch"),
  error: ErrorDetail.nullable(),
});
export type TaskPlan = z.infer<typeof TaskPlan>;
