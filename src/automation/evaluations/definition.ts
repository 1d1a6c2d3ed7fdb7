import * as z from "zod";
import { Prompt, ShellCommand } from "../../contracts/execution.ts";
import { Profile } from "../../contracts/permissions.ts";
import { complaint } from "../../core/problems.ts";
import { type DefinitionType, reference } from "../definitions.ts";
import { Name, Scalar } from "../models.ts";

const Pattern = z.string().refine((source) => {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}, complaint("complaint.pattern"));

const graderSchema = (agent: z.ZodType<string>) =>
  z
    .strictObject({
      command: Scalar.pipe(ShellCommand).optional().describe("Passes with exit code 0"),
      file: z
        .string()
        .optional()
        .describe("Must exist. `contains` and `matches` are then about it, and otherwise about the answer"),
      contains: Scalar.optional(),
      matches: Pattern.optional(),
      judge: agent.optional(),
      criteria: z.string().optional(),
    })
    .refine(
      ({ command, file, contains, matches, judge, criteria }) =>
        [command, file ?? contains ?? matches, judge].filter((kind) => kind !== undefined).length === 1 &&
        !judge === !criteria,
      complaint("complaint.grader"),
    );

const evalSchema = (agent: z.ZodType<string>) =>
  z.strictObject({
    description: z.string().optional(),
    agents: z.array(agent).default([]),
    repetitions: z.int().min(1).max(10_000).default(1),
    concurrency: z.int().min(1).max(100).default(4),
    permissions: Profile.optional(),
    timeout: z.number().positive().max(604_800).optional(),
    setup: ShellCommand.optional().describe("For cases with a commit, whose repositories are fresh"),
    cases: z
      .array(
        z.strictObject({
          id: Name,
          prompt: Prompt,
          base: z.string().optional(),
          commit: z
            .string()
            .regex(/^[0-9a-f]{7,64}$/)
            .optional()
            .describe("The agent gets a fresh repository with this commit's parent"),
          tests: z.array(z.string()).default([]).describe("That commit's files which are put in place after the agent"),
          graders: z.array(graderSchema(agent)).min(1),
        }),
      )
      .min(1)
      .max(10_000)
      .refine((cases) => new Set(cases.map(({ id }) => id)).size === cases.length, complaint("complaint.caseTwice")),
  });

/** The file as a started evaluation keeps it, when the agents that it names no longer need to exist. */
export const EvalFile = evalSchema(z.string());
export type EvalFile = z.infer<typeof EvalFile>;
export type EvalCase = EvalFile["cases"][number];

export const EVALS: DefinitionType<EvalFile> = {
  kind: "evals",
  schema: (known) => evalSchema(reference(known, "agents")),
  needsTrust: ({ permissions = "ask", setup, cases }) =>
    permissions !== "ask" || Boolean(setup) || cases.some(({ graders }) => graders.some(({ command }) => command)),
};
