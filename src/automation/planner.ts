import type * as z from "zod";
import type { RunRequest } from "../contracts/execution.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { joined, say } from "../core/messages/say.ts";
import { listOf } from "../core/text.ts";
import { refuseSensitive, requireTrust } from "../execution/api.ts";
import { titleFromPrompt } from "../sessions/api.ts";
import { savedSettings } from "./agents/definition.ts";
import { routeAgent } from "./agents/routing.ts";
import type { ArenaRequest, ArenaSpec } from "./arena/arena.ts";
import type { Definitions } from "./definitions.ts";
import { EVALS } from "./evaluations/definition.ts";
import type { EvalSpec } from "./evaluations/evaluation.ts";
import { candidateCommits, type MiningSpec } from "./evaluations/mining.ts";
import { Baseline, baselineId } from "./evaluations/summary.ts";
import type { AutomationPlan } from "./flow.ts";
import type { AutomationDeps, Contestant } from "./models.ts";
import type { ScheduleFile } from "./schedules/definition.ts";
import { WORKFLOWS } from "./workflows/definition.ts";
import type { WorkflowSpec } from "./workflows/models.ts";
import type { Step, WorkflowFile } from "./workflows/schema.ts";

const MAX_TRIALS = 100_000;

interface EvaluationOptions {
  agents?: string[] | undefined;
  repetitions?: number | undefined;
}

interface MiningOptions {
  name: string;
  check?: string | undefined;
  commits: number;
  cases: number;
}

function inputsFor(
  name: string,
  declared: WorkflowFile["inputs"],
  given: Record<string, string>,
): Record<string, string> {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(declared, key));
  const missing = Object.keys(declared).find((key) => (given[key] ?? declared[key]?.default) === undefined);
  if (unknown || missing) {
    const fault = unknown
      ? say("workflows.unknownInput", { name, input: unknown })
      : say("workflows.missingInput", { name, input: missing });
    const inputs = Object.keys(declared);
    const advice = say("workflows.passInput", { count: inputs.length, inputs: listOf(inputs) });
    throw new GigaError("invalid_input", joined([fault, advice]));
  }
  return Object.fromEntries(Object.keys(declared).map((key) => [key, given[key] ?? declared[key]?.default ?? ""]));
}

async function commitOf({ projects }: AutomationDeps, root: string, ref = "HEAD"): Promise<string> {
  const commit = await projects.branches.lookUp(root, `${ref}^{commit}`);
  if (commit) return commit;
  throw new GigaError("not_found", say("automation.notCommit", { ref, root }));
}

async function planMining(
  { deps, definitions, project }: Planning,
  { name, check, commits, cases }: MiningOptions,
): Promise<AutomationPlan> {
  const policy = deps.projects.trust.policyOf(project);
  requireTrust(project, policy);
  const command = check ?? policy.config.checks.at(-1);
  if (!command) {
    throw new GigaError("invalid_input", say("evals.noTestCommand"));
  }
  if (definitions.names(project, "evals").includes(name)) {
    throw new GigaError("conflict", say("evals.nameTaken", { name }));
  }
  await commitOf(deps, project);
  const spec: MiningSpec = {
    command,
    wanted: cases,
    setup: policy.config.setup,
    commits: await candidateCommits(deps, project, commits),
  };
  return { kind: "mining", name, project, total: spec.commits.length, spec };
}

/** What planning one automation works with. */
interface Planning {
  deps: AutomationDeps;
  definitions: Definitions;
  project: string;
  env: Environment;
  /** The label of the workers that do its runs, whose agents this machine need not have. */
  on?: string | undefined;
}

function settingsOf({ deps, definitions, project, env }: Planning, name: string): Promise<Partial<RunRequest>> {
  const saved = (agent: string): Promise<Partial<RunRequest>> => savedSettings(deps, definitions, project, agent);
  return name === "auto" ? routeAgent(deps, project, env, saved) : saved(name);
}

/** Refuses an agent that could not run. The empty name stands for the default agent. */
async function contestant(planning: Planning, name: string, prompt = "ready?"): Promise<Contestant> {
  const { deps, project, env, on } = planning;
  const settings = name ? await settingsOf(planning, name) : {};
  const preview = await deps.execution.runs.preview({ ...settings, prompt, cwd: project, env, on });
  refuseSensitive(preview.findings);
  const { agent } = preview.settings;
  return { name: name || agent, settings: { ...settings, agent } };
}

async function settingsByName(planning: Planning, names: string[]): Promise<Record<string, Partial<RunRequest>>> {
  const entries = [...new Set(names)].map(async (name) => [name, (await contestant(planning, name)).settings] as const);
  return Object.fromEntries(await Promise.all(entries));
}

async function planEvaluation(planning: Planning, name: string, options: EvaluationOptions = {}) {
  const { deps, definitions, project } = planning;
  const written = await definitions.use(project, EVALS, name);
  const file = { ...written, repetitions: options.repetitions ?? written.repetitions };
  const ownAgents = file.agents.length > 0 ? file.agents : [""];
  const names = [...new Set(options.agents ?? ownAgents)];
  const total = file.cases.length * names.length * file.repetitions;
  if (total > MAX_TRIALS) {
    throw new GigaError("too_large", say("evals.tooManyTrials", { total, max: MAX_TRIALS }));
  }
  const bases = file.cases.flatMap(({ base, commit }) => (commit ? `${commit}^` : (base ?? [])));
  for (const ref of new Set(bases)) await commitOf(deps, project, ref);

  const judges = file.cases.flatMap(({ graders }) => graders.flatMap(({ judge }) => judge ?? []));
  const spec: EvalSpec = {
    file,
    base: await commitOf(deps, project),
    contestants: await Promise.all(names.map((agent) => contestant(planning, agent))),
    judges: await settingsByName(planning, judges),
    baseline: Baseline.parse(deps.runtime.records.get("baseline", baselineId({ project, name }))),
  };
  return { kind: "eval" as const, name, project, total, spec };
}

function agentsOf({ prompt, agent = "", arena = [agent], judge }: Step): string[] {
  if (!prompt) return [];
  return judge ? [...arena, judge] : arena;
}

async function planWorkflow(planning: Planning, name: string, given: Record<string, string>): Promise<AutomationPlan> {
  const { deps, definitions, project, env } = planning;
  const workflow = await definitions.use(project, WORKFLOWS, name);
  const inputs = inputsFor(name, workflow.inputs, given);
  await refuseSecrets(deps, project, `Inputs: ${Object.values(inputs).join("\n")}`, env);
  const evals: WorkflowSpec["evals"] = {};
  for (const step of workflow.steps) {
    if (step.eval) evals[step.eval] = await planEvaluation(planning, step.eval);
  }
  const agents = await settingsByName(planning, workflow.steps.flatMap(agentsOf));
  const spec: WorkflowSpec = { workflow, inputs, agents, evals, base: await commitOf(deps, project) };
  return { kind: "workflow", name, project, total: workflow.steps.length, spec };
}

async function planArena(planning: Planning, asked: z.infer<typeof ArenaRequest>): Promise<AutomationPlan> {
  const { deps, project } = planning;
  const { agents, judge, ...request } = asked;
  const spec: ArenaSpec = {
    request: { ...request, base: await commitOf(deps, project, request.base) },
    contestants: await Promise.all(agents.map((name) => contestant(planning, name, request.prompt))),
    judge: judge ? await contestant(planning, judge) : undefined,
  };
  return { kind: "arena", name: titleFromPrompt(request.prompt), project, total: agents.length, spec };
}

async function planScheduled(planning: Planning, name: string, file: ScheduleFile): Promise<AutomationPlan> {
  if (file.workflow) return planWorkflow(planning, file.workflow, file.inputs);
  if (file.eval) return planEvaluation(planning, file.eval);
  const { project } = planning;
  const { settings } = await contestant(planning, file.agent ?? "", file.prompt);
  const permissions = file.permissions ?? settings.permissions;
  const onLimit = file.on_limit ?? settings.onLimit;
  const spec = { ...settings, permissions, onLimit, prompt: file.prompt, cwd: project };
  return { kind: "prompt", name, project, total: 1, spec };
}

/** Freezes what an automation needs, and refuses what could not run before any of it starts. */
export function createPlanner(planning: Planning) {
  return {
    settingsOf: (agent: string) => settingsOf(planning, agent),
    workflow: (name: string, inputs: Record<string, string>) => planWorkflow(planning, name, inputs),
    arena: (request: z.infer<typeof ArenaRequest>) => planArena(planning, request),
    evaluation: (name: string, options: EvaluationOptions) => planEvaluation(planning, name, options),
    mining: (options: MiningOptions) => planMining(planning, options),
    scheduled: (name: string, file: ScheduleFile) => planScheduled(planning, name, file),
  };
}
export type Planner = ReturnType<typeof createPlanner>;

export async function refuseSecrets(
  { execution }: AutomationDeps,
  cwd: string,
  prompt: string,
  env: Environment,
): Promise<void> {
  refuseSensitive((await execution.runs.preview({ prompt, agent: "echo", cwd, env })).findings);
}
