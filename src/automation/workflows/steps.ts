import { MAX_TITLE_LENGTH, type Run, type RunRequest } from "../../contracts/execution.ts";
import type { Environment } from "../../core/environment.ts";
import { keepEnd, listOf, truncate } from "../../core/text.ts";
import { recordCheckpoint, withDefaults } from "../../execution/api.ts";
import { revisionsOf } from "../../projects/api.ts";
import { type ArenaSpec, arenaOf } from "../arena/arena.ts";
import { evaluationOf } from "../evaluations/summary.ts";
import { type AutomationPlan, allEnded, commandRun, type Flow } from "../flow.ts";
import type { AutomationDeps, Contestant } from "../models.ts";
import type { Step, WorkflowFile } from "./definition.ts";
import { fill, type Values } from "./templates.ts";

const MAX_OUTPUT_LENGTH = 64 * 1024;

export interface WorkflowSpec {
  workflow: WorkflowFile;
  inputs: Record<string, string>;
  agents: Record<string, Partial<RunRequest>>;
  evals: Record<string, AutomationPlan>;
  base: string;
}

export interface StepResult {
  error: string | null;
  output: string;
  /** The sessions that hold its work apart from the shared worktree, each with the content that it began from. */
  branches: { sessionId: string; from: string }[];
}

export interface StepContext {
  flow: Flow;
  spec: WorkflowSpec;
  /** The run that made the shared worktree. */
  origin: Run;
  values: Values;
  /** Steps take turns in the shared worktree. */
  inShared<T>(work: () => Promise<T>): Promise<T>;
  branchesOf(stepId: string): StepResult["branches"];
}

function branchOff(
  { flow, origin, values, inShared }: StepContext,
  key: string,
): Promise<StepResult["branches"][number]> {
  return flow.once(`branch/${key}`, () =>
    inShared(async () => {
      const session = await flow.deps.execution.sessions.fork(origin.sessionId, {
        title: truncate(`${flow.record.name}: ${key.split("/")[0]} ${values("item")}`.trim(), MAX_TITLE_LENGTH),
        withoutHistory: true,
      });
      return { sessionId: session.id, from: revisionsOf(session).checkpoint };
    }),
  );
}

/** A value reaches a command through the environment, so the shell never reads it as a command. */
function commandOf({ run = "", env }: Step, values: Values): { command: string; variables: Environment } {
  const words = Array.isArray(run) ? run.map((word, index) => [`GIGA_ARG_${index}`, word] as const) : [];
  const variables = Object.fromEntries(
    [...Object.entries(env), ...words].map(([name, text]) => [name, fill(text, values)]),
  );
  return { variables, command: Array.isArray(run) ? words.map(([name]) => `"$${name}"`).join(" ") : run };
}

function commandOutput({ sessions }: AutomationDeps, run: Run): string {
  let output = "";
  for (const { runId, type, data } of sessions.eventsOfTypes(run.sessionId, ["check.output"]))
    if (runId === run.id && type === "check.output") output = keepEnd(output + data.text, MAX_OUTPUT_LENGTH);
  return output.trimEnd();
}

async function runInWorkspace(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow, spec, origin, values, inShared } = context;
  const branch = step.workspace === "branch" ? await branchOff(context, key) : undefined;
  const sessionId = branch?.sessionId ?? origin.sessionId;
  const { command, variables } = commandOf(step, values);
  const own = {
    sessionId,
    prompt: fill(step.prompt ?? "", values),
    mode: step.mode,
    checks: step.checks,
    fixAttempts: step.repeat,
    permissions: spec.workflow.permissions,
  };
  const request = step.run
    ? commandRun(sessionId, `Step ${step.id}`, [command])
    : withDefaults({ ...own, afresh: true }, spec.agents[step.agent ?? ""] ?? {});
  const start = (): Promise<Run> => flow.run(key, request, variables);
  const run = await (branch ? start() : inShared(start));
  return {
    error: run.error?.message ?? null,
    output: step.run ? commandOutput(flow.deps, run) : run.text,
    branches: branch ? [branch] : [],
  };
}

/** Merges all the branches or, on a conflict, none. */
function mergeBranches(
  { flow: { deps }, origin, inShared }: StepContext,
  branches: StepResult["branches"],
): Promise<StepResult> {
  const { execution, projects, sessions } = deps;
  return inShared(() =>
    execution.sessions.whileIdle(origin.sessionId, async (session) => {
      let tree = await projects.workspaces.currentTree(session);
      for (const { sessionId, from } of branches) {
        const merged = await projects.branches.merge(session.project, {
          base: from,
          ours: tree,
          theirs: revisionsOf(sessions.get(sessionId)).checkpoint,
        });
        if ("conflicts" in merged)
          return { error: `The branches conflict in ${listOf(merged.conflicts)}.`, output: "", branches: [] };
        tree = merged.tree;
      }
      await projects.workspaces.rollBack(session, tree);
      const checkpoint = await projects.workspaces.checkpoint(
        session,
        `joined/${tree}`,
        revisionsOf(session).checkpoint,
      );
      await recordCheckpoint(deps, session, checkpoint);
      return { error: null, output: checkpoint.changes.map(({ file }) => file.path).join("\n"), branches: [] };
    }),
  );
}

async function runArenaStep(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow, spec, values } = context;
  const contestant = (name: string): Contestant => ({ name, settings: spec.agents[name] ?? {} });
  const names = step.arena ?? [];
  const branches = await allEnded(names.map((_, index) => branchOff(context, `${key}/${index}`)));
  const arenaSpec: ArenaSpec = {
    request: {
      prompt: fill(step.prompt ?? "", values),
      checks: step.checks,
      fixAttempts: step.repeat,
      permissions: spec.workflow.permissions,
    },
    contestants: names.map((name, index) => ({ ...contestant(name), sessionId: branches[index]?.sessionId ?? "" })),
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
  const won = branches.filter(({ sessionId }) => sessionId === best?.sessionId);
  if (!best) return { error: ended.error?.message ?? "There is no winner.", output: "", branches: [] };
  return step.workspace === "branch"
    ? { error: null, output: best.text, branches: won }
    : { ...(await mergeBranches(context, won)), output: best.text };
}

/** One attempt at one step, or at one item of it. */
export async function performStep(context: StepContext, step: Step, key: string): Promise<StepResult> {
  const { flow, spec, origin, values } = context;
  const evaluation = spec.evals[step.eval ?? ""];
  if (evaluation) {
    const ended = await flow.child(key, evaluation);
    return {
      error: ended.error?.message ?? null,
      output: evaluationOf(flow.deps, ended)
        .agents.map(({ agent, passed, total }) => `${agent} ${passed}/${total}`)
        .join("\n"),
      branches: [],
    };
  }
  if (step.approval) {
    const { allowed, reason = "" } = await flow.ask(key, fill(step.approval, values), origin);
    return { error: allowed ? null : `It was denied. ${reason}`.trim(), output: reason, branches: [] };
  }
  if (step.join) return mergeBranches(context, step.join.flatMap(context.branchesOf));
  return (step.arena ? runArenaStep : runInWorkspace)(context, step, key);
}
