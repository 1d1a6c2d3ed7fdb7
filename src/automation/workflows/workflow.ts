import * as z from "zod";
import { createLimiter, deferred, type Limiter } from "../../core/concurrency.ts";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { allEnded, type Flow } from "../flow.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import { kindOf, needsOf, type Step } from "./definition.ts";
import { performStep, type StepContext, type StepResult, type WorkflowSpec } from "./steps.ts";
import { fill, parseCondition, type Values } from "./templates.ts";

const MAX_ITEMS = 1000;

const StepState = z.object({
  status: z.enum(["pending", "running", "waiting", "succeeded", "failed", "skipped", "canceled"]),
  output: z.string(),
  error: z.string().nullable(),
});
type StepState = z.infer<typeof StepState>;

export const WorkflowRun = z.object({
  sessionId: z.string().nullable().describe("The shared worktree's session, which is what you review and apply"),
  steps: z.array(
    StepState.extend({ id: z.string(), kind: z.string(), needs: z.array(z.string()), runIds: z.array(z.string()) }),
  ),
  outputs: z.record(z.string(), z.string()),
});
export type WorkflowRun = z.infer<typeof WorkflowRun>;

type Ended = StepState & Pick<StepResult, "branches"> & { blocks: boolean };

export function workflowOf(
  { runtime: { records }, sessions }: AutomationDeps,
  { id, finishedAt }: Automation,
): WorkflowRun {
  const { steps } = (records.recall(id, "spec") as WorkflowSpec).workflow;
  const states = records.journal(id, "show/step/") as Map<string, StepState>;
  return {
    sessionId: sessions.run(String(records.recall(id, "latest/.origin")))?.sessionId ?? null,
    outputs: (records.recall(id, "show/outputs") ?? {}) as Record<string, string>,
    steps: steps.map((step, index) => {
      const { status = "pending", output = "", error = null } = states.get(step.id) ?? {};
      const wasCut = finishedAt && (status === "running" || status === "waiting");
      return {
        id: step.id,
        kind: kindOf(step),
        needs: needsOf(steps, index),
        status: wasCut ? "canceled" : status,
        output,
        error,
        runIds: Array.from(records.journal(id, `latest/${step.id}/`).values(), String),
      };
    }),
  };
}

async function withRetries(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow } = context;
  for (let attempt = 0; ; attempt++) {
    const result = await flow.once(`step/${key}/${attempt}`, () =>
      performStep(context, step, `${key}/${attempt}`).catch((error): StepResult => {
        if (flow.signal.aborted || !(error instanceof GigaError) || error.code === "service_unavailable") throw error;
        return { error: `${error.message} ${error.remedy}`, output: "", branches: [] };
      }),
    );
    if (result.error === null || attempt >= step.retries) return result;
  }
}

async function runStep(context: StepContext, step: Step, withSlot: Limiter): Promise<Omit<Ended, "blocks">> {
  const { for_each: listed } = step;
  const items =
    typeof listed === "string"
      ? fill(listed, context.values)
          .split("\n")
          .map((line) => line.trim())
          .filter(Boolean)
      : (listed?.map((item) => fill(item, context.values)) ?? [""]);
  if (items.length > MAX_ITEMS)
    return { status: "failed", error: `It has more than ${MAX_ITEMS} items.`, output: "", branches: [] };
  const results = await allEnded(
    items.map((item, index) => {
      const attempt = (): Promise<StepResult> => {
        context.flow.show(`step/${step.id}`, {
          status: step.approval ? "waiting" : "running",
          output: "",
          error: null,
        });
        return withRetries(
          { ...context, values: (name) => (name === "item" ? item : context.values(name)) },
          step,
          `${step.id}/${index}`,
        );
      };
      // A person's time takes no slot.
      return step.approval ? attempt() : withSlot(attempt);
    }),
  );
  const error = results.find((result) => result.error !== null)?.error ?? null;
  return {
    status: error ? "failed" : "succeeded",
    error,
    output: results.map(({ output }) => output).join("\n"),
    branches: results.flatMap(({ branches }) => branches),
  };
}

export async function runWorkflow(flow: Flow, spec: WorkflowSpec): Promise<void> {
  const { workflow, inputs, base } = spec;
  const { name, project } = flow.record;
  const origin = await flow.run(".origin", {
    prompt: `Workflow ${name}`,
    title: name,
    agent: "echo",
    checks: [],
    cwd: project,
    base,
  });
  if (origin.error) throw errorFromBody(origin.error);
  const [ended, endings] = [new Map<string, Ended>(), new Map(workflow.steps.map(({ id }) => [id, deferred<Ended>()]))];
  const values: Values = (reference) => {
    const [source, key = "", field] = reference.split(".");
    return (source === "inputs" ? inputs[key] : ended.get(key)?.[field === "status" ? "status" : "output"]) ?? "";
  };
  const context: StepContext = {
    flow,
    spec,
    origin,
    values,
    inShared: createLimiter(1),
    branchesOf: (id) => ended.get(id)?.branches ?? [],
  };
  const withSlot = createLimiter(workflow.concurrency);

  async function settle(step: Step, index: number): Promise<Ended> {
    const needs = await Promise.all(needsOf(workflow.steps, index).map((id) => endings.get(id)?.promise));
    const condition = step.if === undefined ? undefined : parseCondition(step.if);
    // A step that asks how another ended is there for its failure too.
    const isBlocked = needs.some((need) => need?.blocks) && !condition?.name.endsWith(".status");
    const isSkipped = isBlocked || condition?.holds(values) === false;
    const result = isSkipped
      ? { status: "skipped" as const, output: "", error: null, branches: [] }
      : await runStep(context, step, withSlot);
    const { status, output, error } = result;
    flow.show(`step/${step.id}`, { status, output, error }, true);
    const ending = { ...result, blocks: isBlocked || (status === "failed" && !step.optional) };
    ended.set(step.id, ending);
    return ending;
  }
  for (const [index, step] of workflow.steps.entries())
    settle(step, index).then(endings.get(step.id)?.resolve, endings.get(step.id)?.reject);
  await allEnded(Array.from(endings.values(), ({ promise }) => promise));

  flow.show(
    "outputs",
    Object.fromEntries(Object.entries(workflow.outputs).map(([key, template]) => [key, fill(template, values)])),
  );
  const [id, failed] = [...ended].find(([, { status, blocks }]) => status === "failed" && blocks) ?? [];
  if (failed)
    throw new GigaError("check_failed", {
      message: `The step ${id} failed: ${failed.error}`,
      remedy: `The work so far is kept: \`giga diff ${origin.sessionId}\`.`,
    });
}
