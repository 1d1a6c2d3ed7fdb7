import * as z from "zod";
import { ProposalOptions } from "../../contracts/pull-requests.ts";
import { Rehearsal } from "../../contracts/rehearsal.ts";
import { ErrorDetail } from "../../contracts/serialization.ts";
import { PlannerSettings } from "../../contracts/task-plans.ts";
import { ChosenOptions, TaskSettings } from "../../contracts/tasks.ts";

export const STAGING_BRANCH = "giga/next";

export const StartOptions = z.strictObject({
  onto: z.string().min(1).optional().describe(`The staging branch, by default ${STAGING_BRANCH}`),
  base: z.string().min(1).optional().describe("The branch that it follows, by default the one that is checked out"),
  ...ChosenOptions.shape,
});
export type StartOptions = z.infer<typeof StartOptions>;

export const StartRequest = StartOptions.extend({
  forget: z
    .array(z.enum(["agent", "reviewer", "checks", "parallel", "maxCostUsd", "until"]))
    .optional()
    .describe("After a stop, these options of the stopped start no longer hold"),
});
export type StartRequest = z.infer<typeof StartRequest>;

/** The frozen spec of one start of a backlog. With `only`, it does just that task. */
export const BacklogSpec = StartOptions.extend({
  only: z.string().optional(),
  unpriced: z.array(z.string()).optional(),
});
export type BacklogSpec = z.infer<typeof BacklogSpec>;

/** Where in which file an import found a task, so that the next import knows it again. */
export const Listing = z.object({
  file: z.string(),
  key: z.string(),
  place: z.string(),
  after: z.array(z.string()).describe("The order that the file stated"),
  digest: z.string().describe("Of its own words"),
});
export type Listing = z.infer<typeof Listing>;

/** What is stored about a goal that an agent turns into tasks. */
export const Plan = z.object({
  key: z.string().describe("Names its agent's turns"),
  goal: z.string(),
  digest: z.string().describe("Of the whole goal"),
  isFile: z.boolean(),
  settings: PlannerSettings,
  sessionId: z.string().nullable().default(null),
  request: z.string().nullable().describe("The prompt that its agent has not answered yet"),
  round: z.int().default(0).describe("Rises with each request"),
  questions: z.array(z.string()).default([]),
  answers: z.array(z.object({ question: z.string(), answer: z.string() })).default([]),
  tasks: z.array(z.string()).default([]),
  summary: z.string().default(""),
  /** How its tasks' checks ended on the base branch. */
  trial: z
    .object({
      commit: z.string(),
      results: z.array(z.object({ command: z.string(), passes: z.boolean() })),
      problem: ErrorDetail.nullable(),
    })
    .default({ commit: "", results: [], problem: null }),
  error: ErrorDetail.nullable().default(null),
});
export type Plan = z.infer<typeof Plan>;

/** What is stored about a project's backlog as a whole. */
export const Backlog = z.object({
  project: z.string(),
  onto: z.string().default(STAGING_BRANCH),
  /** The same as `onto` where the work goes straight to a branch of the user's. */
  base: z.string().nullable().default(null),
  /** The commit of the base branch that the staging branch was last built on. */
  standsOn: z.string().nullable().default(null),
  problem: ErrorDetail.nullable().default(null),
  /** The settings of the last start. A redo uses them, and an accept or a rebuild their checks. */
  settings: TaskSettings.default({}),
  lastStartId: z.string().nullable().default(null),
  /** The latest, with a digest of what it tried. */
  rehearsal: Rehearsal.extend({ key: z.string() }).nullable().default(null),
  plan: Plan.nullable().default(null),
  /** The tasks whose pull requests following will open, once those before them have merged. */
  awaited: ProposalOptions.omit({ follow: true })
    .extend({ tasks: z.array(z.string()) })
    .nullable()
    .default(null),
  /** Imported tasks that `giga clean` has removed, so that the same import does not bring them back. */
  forgotten: z
    .array(
      z.object({ id: z.string(), source: z.string(), digest: z.string(), listing: Listing.nullable().default(null) }),
    )
    .default([]),
});
export type Backlog = z.infer<typeof Backlog>;
