import * as z from "zod";
import { Prompt, RunSettings } from "../../contracts/execution.ts";
import { Profile } from "../../contracts/permissions.ts";
import { VariableName } from "../../contracts/secrets.ts";
import { listOf } from "../../core/text.ts";
import { type DefinitionType, reference } from "../definitions.ts";
import { Commands, Name, Scalar } from "../models.ts";
import { namesIn, parseCondition } from "./templates.ts";

const KINDS = ["prompt", "run", "approval", "eval", "join"] as const;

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

export type Step = z.infer<ReturnType<typeof stepSchema>>;

export interface WorkflowFile {
  description?: string | undefined;
  inputs: Record<string, { description?: string | undefined; default?: string | undefined } | null>;
  permissions?: Profile | undefined;
  concurrency: number;
  steps: Step[];
  outputs: Record<string, string>;
}

export const kindOf = (step: Step): "agent" | "command" | "approval" | "arena" | "eval" | "join" =>
  step.arena
    ? "arena"
    : step.prompt
      ? "agent"
      : step.run
        ? "command"
        : step.approval
          ? "approval"
          : step.eval
            ? "eval"
            : "join";

export function needsOf(steps: readonly Step[], index: number): string[] {
  const { needs, join = [] } = steps[index] ?? {};
  return [
    ...new Set([
      ...(needs ?? (join.length > 0 ? [] : steps.slice(Math.max(0, index - 1), index).map(({ id }) => id))),
      ...join,
    ]),
  ];
}

function ancestorsOf(steps: readonly Step[], index: number): Set<string> {
  const found = new Set(needsOf(steps, index));
  for (const id of found)
    for (const earlier of needsOf(
      steps,
      steps.findIndex((step) => step.id === id),
    ))
      found.add(earlier);
  return found;
}

type Report = (path: PropertyKey[], message: string) => void;

function checkNames(
  workflow: WorkflowFile,
  names: string[],
  earlier: Set<string>,
  path: PropertyKey[],
  report: Report,
  hasItem = false,
): void {
  for (const name of names) {
    const [, input, step] = /^(?:inputs\.([^.]+)|steps\.([^.]+)\.(?:output|status))$/.exec(name) ?? [];
    if ((input && Object.hasOwn(workflow.inputs, input)) || (step && earlier.has(step)) || (name === "item" && hasItem))
      continue;
    report(path, step ? `${step} is not a step that comes before this one` : `there is no variable ${name}`);
  }
}

function checkStep(workflow: WorkflowFile, step: Step, index: number, report: Report): void {
  const at = (field: string): PropertyKey[] => ["steps", index, field];
  const { steps } = workflow;
  const earlier = ancestorsOf(steps, index);
  if (steps.findIndex(({ id }) => id === step.id) !== index) report(at("id"), `${step.id} is used twice`);
  if (KINDS.filter((kind) => step[kind] !== undefined).length !== 1)
    report(at("id"), `a step needs exactly one of ${KINDS.join(", ")}`);
  for (const field of ["agent", "arena", "judge", "mode", "checks", "repeat"] as const)
    if (step[field] !== undefined && !step.prompt) report(at(field), "this goes with a prompt");
  if (!step.run && Object.keys(step.env).length > 0) report(at("env"), "this goes with run");
  const unknown = needsOf(steps, index).find((need) => !steps.some(({ id }) => id === need));
  if (unknown) report(at(step.join?.includes(unknown) ? "join" : "needs"), `there is no step ${unknown}`);
  if (earlier.has(step.id)) report(at("needs"), `this makes a cycle through ${listOf([...earlier])}`);
  const shellText = { run: typeof step.run === "string" ? step.run : "", checks: step.checks?.join() ?? "" };
  for (const [field, text] of Object.entries(shellText))
    if (namesIn(text).length > 0)
      report(at(field), "a value cannot go into shell text: pass it in env, or write run as a list");
  const condition = step.if === undefined ? undefined : parseCondition(step.if);
  if (step.if !== undefined && !condition)
    report(at("if"), "must be NAME, or NAME followed by ==, !=, contains or lacks and some text");
  checkNames(workflow, condition ? [condition.name] : [], earlier, at("if"), report);
  const templates = {
    prompt: step.prompt,
    run: step.run,
    approval: step.approval,
    env: Object.values(step.env),
    for_each: step.for_each,
  };
  for (const [field, text] of Object.entries(templates))
    checkNames(
      workflow,
      [text ?? []].flat().flatMap(namesIn),
      earlier,
      at(field),
      report,
      field !== "for_each" && step.for_each !== undefined,
    );
}

const BUILT_IN = {
  "plan-implement-review": `description: Plans a task, asks you, implements it until the checks pass, and reviews it.
inputs:
  task: { description: What to do }
steps:
  - { id: plan, agent: planner, prompt: "{{inputs.task}}" }
  - { id: confirm, approval: "Carry out this plan?\\n\\n{{steps.plan.output}}" }
  - { id: implement, agent: implementer, prompt: "{{inputs.task}}\\n\\nFollow this plan:\\n{{steps.plan.output}}" }
  - { id: review, agent: reviewer, workspace: branch, prompt: "Review the uncommitted change. Its task was: {{inputs.task}}" }
outputs:
  review: "{{steps.review.output}}"
`,
  "parallel-review": `description: Reviews from three angles at once, and merges the findings.
inputs:
  subject: { description: What to review, default: the latest commit }
steps:
  - id: angles
    agent: reviewer
    workspace: branch
    for_each: [correctness, security, missing tests]
    prompt: "Review {{inputs.subject}} for {{item}} alone."
  - { id: summary, agent: reviewer, prompt: "Merge these reviews into one list without repeats:\\n\\n{{steps.angles.output}}" }
outputs:
  review: "{{steps.summary.output}}"
`,
};

export const WORKFLOWS: DefinitionType<WorkflowFile> = {
  kind: "workflows",
  builtIn: BUILT_IN,
  needsTrust: ({ permissions = "ask", steps }) =>
    permissions !== "ask" || steps.some(({ run, checks }) => run || checks?.length),
  schema: (known) =>
    z
      .strictObject({
        description: z.string().optional(),
        inputs: z
          .record(Name, z.strictObject({ description: z.string().optional(), default: Scalar.optional() }).nullable())
          .default({}),
        permissions: Profile.optional(),
        concurrency: z.int().min(1).max(100).default(4),
        steps: z
          .array(stepSchema(reference(known, "agents"), reference(known, "evals")))
          .min(1)
          .max(200),
        outputs: z.record(Name, z.string()).default({}),
      })
      .superRefine((workflow, context) => {
        const report: Report = (path, message) => context.addIssue({ code: "custom", path, message });
        for (const [index, step] of workflow.steps.entries()) checkStep(workflow, step, index, report);
        for (const [name, text] of Object.entries(workflow.outputs))
          checkNames(workflow, namesIn(text), new Set(workflow.steps.map(({ id }) => id)), ["outputs", name], report);
      }),
};
