import * as z from "zod";
import { timestamp } from "../../core/clock.ts";
import { createLimiter, deferred, type Limiter } from "../../core/concurrency.ts";
import { errorFromBody, GigaError } from "../../core/errors.ts";
import { type Advice, joined, type Message, say } from "../../core/messages/say.ts";
import { keepEnd } from "../../core/text.ts";
import { allEnded, type Flow, latestRun, latestRuns, type Script } from "../flow.ts";
import { openJournal } from "../journal.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import { unseenWork } from "./branches.ts";
import { failedStep, type StepContext, StepResult, StepState, type WorkflowRun, WorkflowSpec } from "./models.ts";
import { kindOf, needsOf, type Step } from "./schema.ts";
import { performStep } from "./steps.ts";
import { fill, namesIn, parseCondition, type Values } from "./templates.ts";

const MAX_ITEMS = 1000;
/** How much of the end of a command's output is shown, and filled into a text. An environment variable holds little more. */
const MAX_EXCERPT_LENGTH = 64 * 1024;
/** The key of the command that makes the shared worktree. No step can have this name. */
const ORIGIN = ".origin";
const PENDING: StepState = { status: "pending", output: "", error: null };

interface StepOutcome extends StepResult {
  excerpt: string;
}

interface EndedStep extends StepOutcome {
  status: StepState["status"];
  /** Whether the steps that need it are skipped. */
  blocks: boolean;
}

function workflowOf(deps: AutomationDeps, record: Automation): WorkflowRun {
  const journal = openJournal(deps.runtime.records, record);
  const { steps } = journal.spec(WorkflowSpec.pick({ workflow: true })).workflow;
  const states = journal.readAll("show/step/", StepState);
  return {
    sessionId: latestRun(deps, journal, ORIGIN)?.sessionId ?? null,
    outputs: journal.read("show/outputs", z.record(z.string(), z.string())) ?? {},
    steps: steps.map((step, index) => {
      const state = states.get(step.id) ?? PENDING;
      const runIds = [...latestRuns(journal, `${step.id}/`).values()];
      const isUnfinished = state.status === "running" || state.status === "waiting";
      // A question stays in the inbox while its workflow is interrupted.
      const wasCut = record.finishedAt && isUnfinished && !runIds.some((runId) => deps.runtime.job(runId));
      const status = wasCut ? "canceled" : state.status;
      return { id: step.id, kind: kindOf(step), needs: needsOf(steps, index), ...state, status, runIds };
    }),
  };
}

/** Writes the workflow's status to its shared session, which shows it as its own. */
function reportStatus(deps: AutomationDeps, record: Automation): void {
  const { id, name, status, error } = record;
  const sessionId = latestRun(deps, openJournal(deps.runtime.records, record), ORIGIN)?.sessionId;
  if (!sessionId) return;
  const time = timestamp(deps.clock);
  deps.sessions.appendDurably({
    sessionId,
    runId: null,
    time,
    type: "workflow.status",
    data: { id, name, status, error },
  });
}

/** What goes wrong with one step fails that step. A stop, or a bug, ends the whole workflow. */
async function attemptStep(context: StepContext, step: Step, key: string): Promise<StepResult> {
  try {
    return await performStep(context, step, key);
  } catch (error) {
    const isOfThisStep = error instanceof GigaError && error.code !== "service_unavailable";
    if (context.flow.signal.aborted || !isOfThisStep) throw error;
    return failedStep(say("general.inFull", { cause: error }));
  }
}

async function withRetries(context: StepContext, step: Step, itemKey: string): Promise<StepResult> {
  for (let attempt = 0; ; attempt++) {
    const key = `${itemKey}/${attempt}`;
    const result = await context.flow.remember(`step/${key}`, StepResult, () => attemptStep(context, step, key));
    for (const sessionId of result.joined ?? []) context.joined.add(sessionId);
    if (result.error === null || attempt >= step.retries) return result;
  }
}

/** A step without `for_each` has one item, which is empty. */
function itemsOf({ for_each: listed }: Step, values: Values): string[] {
  if (listed === undefined) return [""];
  if (Array.isArray(listed)) return listed.map((item) => fill(item, values));
  const lines = fill(listed, values).split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

const refusedStep = (why: Message, advice?: Message): StepOutcome => ({ ...failedStep(why, advice), excerpt: "" });

/** A list or a condition that was made from a part of an output would be wrong without a sign. */
function cutSourceOf({ for_each: listed = [], if: condition = "" }: Step, ended: Map<string, EndedStep>) {
  const names = [...[listed].flat().flatMap(namesIn), parseCondition(condition)?.name];
  return [...ended].find(([id, { isCut }]) => isCut && names.includes(`steps.${id}.output`))?.[0];
}

async function runStep(
  context: StepContext,
  step: Step,
  items: string[],
  withSlot: Limiter,
  warned: Pick<StepState, "warning" | "warningMessage">,
): Promise<StepOutcome> {
  if (items.length > MAX_ITEMS) return refusedStep(say("workflows.tooManyItems", { max: MAX_ITEMS }));

  function runItem(item: string, index: number): Promise<StepResult> {
    const state: StepState = { ...PENDING, status: step.approval ? "waiting" : "running", ...warned };
    context.flow.show(`step/${step.id}`, state);
    const values: Values = (name) => (name === "item" ? item : context.values(name));
    return withRetries({ ...context, values }, step, `${step.id}/${index}`);
  }
  // A person's time takes no slot.
  const results = await allEnded(
    items.map((item, index) => (step.approval ? runItem(item, index) : withSlot(() => runItem(item, index)))),
  );
  const failure = results.find(({ error }) => error !== null);
  return {
    error: failure?.error ?? null,
    errorMessage: failure?.errorMessage,
    advice: failure?.advice,
    output: results.map(({ output }) => output).join("\n"),
    excerpt: results.map(({ output }) => (step.run ? keepEnd(output, MAX_EXCERPT_LENGTH) : output)).join("\n"),
    isCut: results.some(({ isCut }) => isCut),
    branches: results.flatMap(({ branches }) => branches),
  };
}

/** Runs each step once those that it needs have ended, and adds it to `ended`. */
async function runSteps(context: StepContext, ended: Map<string, EndedStep>): Promise<void> {
  const { steps, concurrency } = context.spec.workflow;
  const endings = new Map(steps.map(({ id }) => [id, deferred()]));
  const withSlot = createLimiter(concurrency);
  const wholeValues = valuesOf(context.spec.inputs, ended, "output");

  async function settle(step: Step, needs: string[]): Promise<void> {
    await Promise.all(needs.map((id) => endings.get(id)?.promise));
    const condition = step.if === undefined ? undefined : parseCondition(step.if);
    // A step that asks how another ended is there for its failure too.
    const isBlocked = needs.some((id) => ended.get(id)?.blocks) && !condition?.name.endsWith(".status");
    const cutId = cutSourceOf(step, ended);
    if (isBlocked || (!cutId && condition?.holds(wholeValues) === false)) {
      context.flow.show(`step/${step.id}`, { ...PENDING, status: "skipped" }, true);
      ended.set(step.id, { status: "skipped", output: "", excerpt: "", error: null, branches: [], blocks: isBlocked });
      return;
    }
    const warningMessage = unseenWork(context, step, needs);
    const warned = { warning: warningMessage?.message, warningMessage };
    const result = cutId
      ? refusedStep(say("workflows.outputTooLong", { id: cutId }), say("workflows.printLess"))
      : await runStep(context, step, itemsOf(step, wholeValues), withSlot, warned);
    const { excerpt: output, error, errorMessage } = result;
    const state: StepState = { status: error ? "failed" : "succeeded", output, error, errorMessage, ...warned };
    context.flow.show(`step/${step.id}`, state, true);
    ended.set(step.id, { ...result, status: state.status, blocks: error !== null && !step.optional });
  }

  for (const [index, step] of steps.entries()) {
    const ending = endings.get(step.id);
    settle(step, needsOf(steps, index)).then(ending?.resolve, ending?.reject);
  }
  await allEnded(Array.from(endings.values(), ({ promise }) => promise));
}

function valuesOf(inputs: WorkflowSpec["inputs"], ended: Map<string, EndedStep>, text: "output" | "excerpt"): Values {
  return (name) => {
    const [source, key = "", field] = name.split(".");
    if (source === "inputs") return inputs[key] ?? "";
    const step = ended.get(key);
    return (field === "status" ? step?.status : step?.[text]) ?? "";
  };
}

function whereToLook({ sessions }: AutomationDeps, sharedId: string): Advice {
  const hasChanges = (sessions.session(sharedId)?.changes.files ?? 0) > 0;
  return hasChanges
    ? say("workflows.sharedWorkKept", { sessionId: sharedId })
    : say("workflows.seeLogs", { sessionId: sharedId });
}

async function runWorkflow(flow: Flow): Promise<void> {
  const spec = flow.journal.spec(WorkflowSpec);
  const { name, project } = flow.record;
  const origin = await flow.command(ORIGIN, {
    label: say("workflows.label", { name }),
    title: name,
    checks: [],
    cwd: project,
    base: spec.base,
    permissions: spec.workflow.permissions,
  });
  if (origin.error) throw errorFromBody(origin.error);
  reportStatus(flow.deps, flow.record);

  const ended = new Map<string, EndedStep>();
  const values = valuesOf(spec.inputs, ended, "excerpt");
  const context: StepContext = {
    flow,
    spec,
    sharedId: origin.sessionId,
    values,
    inShared: createLimiter(1),
    branchesOf: (id) => ended.get(id)?.branches ?? [],
    joined: new Set(),
  };
  await runSteps(context, ended);

  const outputs = Object.entries(spec.workflow.outputs).map(([key, template]) => [key, fill(template, values)]);
  flow.show("outputs", Object.fromEntries(outputs));
  for (const [id, step] of ended) {
    if (step.status !== "failed" || !step.blocks) continue;
    const failure = say("workflows.stepFailed", { id, cause: step.errorMessage ?? step.error });
    throw new GigaError("check_failed", joined([failure, step.advice ?? whereToLook(flow.deps, origin.sessionId)]));
  }
}

export const WORKFLOW: Script<WorkflowRun> = { run: runWorkflow, view: workflowOf, onEnd: reportStatus };
