import * as z from "zod";
import type { CommandRequest, Run, RunRequest } from "../../contracts/execution.ts";
import { say } from "../../core/messages/say.ts";
import { withDefaults } from "../../execution/api.ts";
import { type ArenaSpec, arenaOf } from "../arena/arena.ts";
import { evaluationOf } from "../evaluations/summary.ts";
import { allEnded } from "../flow.ts";
import type { Contestant } from "../models.ts";
import { branchOff, mergeBranches, takeBack } from "./branches.ts";
import { endedWith, failedStep, type StepContext, type StepResult } from "./models.ts";
import type { Step } from "./schema.ts";
import { fill } from "./templates.ts";

// An agent's answer is cut at the same length.
const MAX_OUTPUT_LENGTH = 1_000_000;

/** A value reaches a command through the environment, so the shell never reads it as a command. */
function commandRequest({ spec, values }: StepContext, step: Step, sessionId: string): CommandRequest {
  const { run = "" } = step;
  const words = Array.isArray(run) ? run.map((word, index) => [`GIGA_ARG_${index}`, word] as const) : [];
  const templates = [...Object.entries(step.env), ...words];
  return {
    sessionId,
    label: say("workflows.stepLabel", { id: step.id }),
    checks: [Array.isArray(run) ? words.map(([name]) => `"$${name}"`).join(" ") : run],
    variables: Object.fromEntries(templates.map(([name, text]) => [name, fill(text, values)])),
    permissions: spec.workflow.permissions,
    untrusted: true,
  };
}

/** Retries against a usage limit would all be spent in seconds, so a step that has some waits instead. */
function onLimitOf(
  { workflow }: StepContext["spec"],
  { retries }: Step,
  agent: Partial<RunRequest> = {},
): string | undefined {
  return workflow.on_limit ?? agent.onLimit ?? (retries > 0 ? "wait" : undefined);
}

function turnRequest({ spec, values }: StepContext, step: Step, sessionId: string): RunRequest {
  const settings = spec.agents[step.agent ?? ""] ?? {};
  const request = {
    sessionId,
    prompt: fill(step.prompt ?? "", values),
    mode: step.mode,
    checks: step.checks,
    fixAttempts: step.repeat,
    permissions: spec.workflow.permissions,
    onLimit: onLimitOf(spec, step, settings),
    afresh: true,
  };
  return withDefaults(request, settings);
}

function runIn(context: StepContext, step: Step, key: string, sessionId: string): Promise<Run> {
  if (step.run) return context.flow.command(key, commandRequest(context, step, sessionId));
  return context.flow.turn(key, turnRequest(context, step, sessionId));
}

function resultOf({ flow }: StepContext, step: Step, run: Run): StepResult {
  const printed = step.run ? flow.deps.execution.commands.outputOf(run, MAX_OUTPUT_LENGTH)[0]?.output : undefined;
  const isLong = (printed ?? run.text).length >= MAX_OUTPUT_LENGTH - 1;
  const isCut = isLong || (printed !== undefined && run.checks[0]?.isOutputCut === true);
  return { ...endedWith(run.error), output: printed?.trimEnd() ?? run.text, isCut, branches: [] };
}

async function runOnBranch(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const branch = await branchOff(context, step, key);
  const run = await runIn(context, step, key, branch.sessionId);
  const result = resultOf(context, step, run);
  if (!run.error) return { ...result, branches: [branch] };
  const advice = say("workflows.workKept", { sessionId: branch.sessionId, runId: run.id });
  // The work of an optional step that failed is no part of the result, so a join leaves it out.
  return { ...result, advice, branches: step.optional ? [] : [branch] };
}

function runInShared(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow, sharedId, inShared } = context;
  return inShared(async () => {
    const run = await runIn(context, step, key, sharedId);
    if (run.error && step.optional) {
      // An attempt that a crash cut short made edits too, so the files go back to before the first.
      const firstId = flow.journal.read(`run/${key}/0`, z.string()) ?? run.id;
      const before = (flow.deps.sessions.run(firstId)?.checkpoint ?? run.checkpoint)?.before;
      if (before) await flow.once(`back/${key}`, () => takeBack(context, step, run, before));
    }
    return resultOf(context, step, run);
  });
}

async function runArenaStep(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow, spec, values } = context;
  const contestant = (name: string): Contestant => ({ name, settings: spec.agents[name] ?? {} });
  const names = step.arena ?? [];
  const branches = await allEnded(names.map((_, index) => branchOff(context, step, `${key}/${index}`)));
  const arenaSpec: ArenaSpec = {
    request: {
      prompt: fill(step.prompt ?? "", values),
      checks: step.checks,
      fixAttempts: step.repeat,
      permissions: spec.workflow.permissions,
      // Handed over, a candidate would not be the agent that it is ranked as.
      onLimit: (onLimitOf(spec, step) ?? "fail") === "fail" ? undefined : "wait",
    },
    contestants: names.map((name, index) => ({ ...contestant(name), sessionId: branches[index]?.sessionId })),
    judge: step.judge ? contestant(step.judge) : undefined,
  };
  const ended = await flow.child(key, {
    kind: "arena",
    name: `${flow.record.name}: ${step.id}`,
    project: flow.record.project,
    total: names.length,
    spec: arenaSpec,
  });
  const { candidates, winner } = arenaOf(flow.deps, ended);
  const best = candidates.find(({ id }) => id === winner);
  if (!best) {
    return failedStep(ended.error ?? say("workflows.noWinner"), say("workflows.seeCandidates", { id: ended.id }));
  }
  const won = branches.filter(({ sessionId }) => sessionId === best.sessionId);
  if (step.workspace === "branch") return { error: null, output: best.text, branches: won };
  return { ...(await mergeBranches(context, won)), output: best.text };
}

/** One attempt at one step, or at one item of it. */
export async function performStep(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow, spec, sharedId, values } = context;
  const evaluation = spec.evals[step.eval ?? ""];
  if (evaluation) {
    const ended = await flow.child(key, { ...evaluation, kind: "eval" });
    const rates = evaluationOf(flow.deps, ended).agents.map(
      ({ agent, passed, total }) => `${agent} ${passed}/${total}`,
    );
    return { ...endedWith(ended.error), output: rates.join("\n"), branches: [] };
  }
  if (step.approval) {
    const { refusal, reason } = await flow.ask(key, { sessionId: sharedId, question: fill(step.approval, values) });
    return { ...endedWith(refusal), output: reason, branches: [] };
  }
  if (step.join) return mergeBranches(context, step.join.flatMap(context.branchesOf));
  if (step.arena) return runArenaStep(context, step, key);
  return step.workspace === "branch" ? runOnBranch(context, step, key) : runInShared(context, step, key);
}
