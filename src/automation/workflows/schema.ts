import * as z from "zod";
import { Prompt, RunSettings } from "../../contracts/execution.ts";
import { Profile } from "../../contracts/permissions.ts";
import { VariableName } from "../../contracts/secrets.ts";
import { Commands, Name, Scalar } from "../models.ts";

const stepSchema = (agent: z.ZodType<string>, evaluation: z.ZodType<string>) =>
  z.strictObject({
    id: Name,
    needs: z
      .union([z.array(Name), Name.transform((one) => [one])])
      .optional()
      .describe("By default, the step before"),
    if: z.string().optional(),
    retries: z.int().min(0).max(10).default(0),
    optional: z.boolean().default(false).describe("Its failure does not fail the workflow"),
    for_each: z
      .union([z.array(Scalar).max(1000), z.string()])
      .optional()
      .describe("A list, or text with one item a line"),
    workspace: z.enum(["shared", "branch"]).default("shared"),
    from: Name.optional().describe("With `workspace: branch`, the step whose branch this one starts from"),
    prompt: Prompt.optional(),
    agent: agent.optional(),
    arena: z.array(agent).min(1).max(26).optional().describe("Agents that all get the prompt"),
    judge: agent.optional(),
    mode: z.enum(["edit", "read"]).optional(),
    checks: Commands.optional(),
    repeat: RunSettings.shape.fixAttempts.optional().describe("How often to go on until the checks pass"),
    run: z
      .union([z.array(Scalar).min(1), Scalar])
      .optional()
      .describe("A shell command, or a program and its arguments"),
    env: z.record(VariableName, Scalar).default({}),
    approval: z.string().optional(),
    eval: evaluation.optional(),
    join: z.array(Name).optional().describe("Steps whose branches are merged into the shared worktree"),
  });

export const workflowSchema = (agent: z.ZodType<string>, evaluation: z.ZodType<string>) =>
  z.strictObject({
    description: z.string().optional(),
    inputs: z
      .record(Name, z.strictObject({ description: z.string().optional(), default: Scalar.optional() }).nullable())
      .default({}),
    permissions: Profile.optional(),
    on_limit: RunSettings.shape.onLimit.describe(
      "At a usage limit: fail, wait or an agent. A step with retries waits by default",
    ),
    concurrency: z.int().min(1).max(100).default(4),
    steps: z.array(stepSchema(agent, evaluation)).min(1).max(200),
    outputs: z.record(Name, z.string()).default({}),
  });

/** The file as a started workflow keeps it, when the agents and evals that it names no longer need to exist. */
export const WorkflowFile = workflowSchema(z.string(), z.string());
export type WorkflowFile = z.infer<typeof WorkflowFile>;
export type Step = WorkflowFile["steps"][number];

export function kindOf(step: Step): "agent" | "command" | "approval" | "arena" | "eval" | "join" {
  if (step.arena) return "arena";
  if (step.prompt) return "agent";
  if (step.run) return "command";
  if (step.approval) return "approval";
  return step.eval ? "eval" : "join";
}

/** A step comes after those whose branches it takes. One that names no step at all comes after the one before it. */
export function needsOf(steps: readonly Step[], index: number): string[] {
  const { needs, join = [], from } = steps[index] ?? {};
  const sources = from ? [from, ...join] : join;
  const previous = steps[index - 1];
  const implied = previous && sources.length === 0 ? [previous.id] : [];
  return [...new Set([...(needs ?? implied), ...sources])];
}
