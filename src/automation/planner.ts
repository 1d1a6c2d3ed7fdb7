import type * as z from "zod";
import type { RunRequest } from "../contracts/execution.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { listOf } from "../core/text.ts";
import { refuseFindings, requireTrust } from "../execution/api.ts";
import { titleFromPrompt } from "../sessions/api.ts";
import { savedSettings } from "./agents/definition.ts";
import { routeAgent } from "./agents/routing.ts";
import type { ArenaRequest, ArenaSpec } from "./arena/arena.ts";
import type { Definitions } from "./definitions.ts";
import { EVALS } from "./evaluations/definition.ts";
import type { EvalSpec } from "./evaluations/evaluation.ts";
import { candidateCommits, type MiningSpec } from "./evaluations/mining.ts";
import { baselineId, type Evaluation } from "./evaluations/summary.ts";
import type { AutomationPlan } from "./flow.ts";
import type { AutomationDeps, Contestant } from "./models.ts";
import type { ScheduleFile } from "./schedules/definition.ts";
import { WORKFLOWS, type WorkflowFile } from "./workflows/definition.ts";
import type { WorkflowSpec } from "./workflows/steps.ts";

const MAX_TRIALS = 100_000;

interface MiningOptions {
  name: string;
  check?: string | undefined;
  commits: number;
  cases: number;
}

export interface Planner {
  /** The same, for runs on workers with this label, whose agents this machine need not have. */
  on(label: string | undefined): Planner;
  settingsOf(root: string, agent: string, env: Environment): Promise<Partial<RunRequest>>;
  workflow(root: string, name: string, inputs: Record<string, string>, env: Environment): Promise<AutomationPlan>;
  arena(root: string, request: z.infer<typeof ArenaRequest>, env: Environment): Promise<AutomationPlan>;
  evaluation(
    root: string,
    name: string,
    options: { agents?: string[] | undefined; repetitions?: number | undefined },
    env: Environment,
  ): Promise<AutomationPlan>;
  mining(root: string, options: MiningOptions): Promise<AutomationPlan>;
  scheduled(root: string, name: string, file: ScheduleFile, env: Environment): Promise<AutomationPlan>;
}

function inputsFor(
  name: string,
  declared: WorkflowFile["inputs"],
  given: Record<string, string>,
): Record<string, string> {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(declared, key));
  const missing = Object.keys(declared).find((key) => (given[key] ?? declared[key]?.default) === undefined);
  if (unknown || missing) {
    throw new GigaError("invalid_input", {
      message: unknown ? `${name} has no input ${unknown}.` : `${name} needs the input ${missing}.`,
      remedy: `Pass --input NAME=VALUE. Its inputs are: ${listOf(Object.keys(declared)) || "none"}.`,
    });
  }
  return Object.fromEntries(Object.keys(declared).map((key) => [key, given[key] ?? declared[key]?.default ?? ""]));
}

async function commitOf({ projects }: AutomationDeps, root: string, ref = "HEAD"): Promise<string> {
  const commit = await projects.branches.lookUp(root, `${ref}^{commit}`);
  if (commit) return commit;
  throw new GigaError("not_found", {
    message: `${ref} is not a commit in ${root}.`,
    remedy: "This needs a git repository with a commit.",
  });
}

async function planMining(
  deps: AutomationDeps,
  definitions: Definitions,
  project: string,
  { name, check, commits, cases }: MiningOptions,
): Promise<AutomationPlan> {
  const policy = deps.projects.trust.policyOf(project);
  requireTrust(project, policy);
  const command = check ?? policy.config.checks.at(-1);
  if (!command)
    throw new GigaError("invalid_input", {
      message: "There is no command that runs the tests.",
      remedy: "Pass --check, or run `giga init`.",
    });
  if (definitions.names(project, "evals").includes(name))
    throw new GigaError("conflict", {
      message: `There is already an eval named ${name}.`,
      remedy: "Choose another --name.",
    });
  await commitOf(deps, project);
  const spec: MiningSpec = {
    command,
    wanted: cases,
    setup: policy.config.setup,
    commits: await candidateCommits(deps, project, commits),
  };
  return { kind: "mining", name, project, total: spec.commits.length, spec };
}

/** Freezes what an automation needs, and refuses what could not run before any of it starts. */
export function createPlanner(deps: AutomationDeps, definitions: Definitions, on?: string): Planner {
  const { execution, runtime } = deps;
  const saved = (root: string, name: string): Promise<Partial<RunRequest>> =>
    savedSettings(deps, definitions, root, name);
  const settingsOf: Planner["settingsOf"] = (root, name, env) =>
    name === "auto" ? routeAgent(deps, root, env, (other) => saved(root, other)) : saved(root, name);

  async function contestant(root: string, name: string, env: Environment, prompt = "ready?"): Promise<Contestant> {
    const settings = name ? await settingsOf(root, name, env) : {};
    const preview = await execution.runs.preview({ ...settings, prompt, cwd: root, env, on });
    refuseFindings(preview.findings);
    return { name: name || preview.settings.agent, settings: { ...settings, agent: preview.settings.agent } };
  }
  const byName = async (root: string, names: string[], env: Environment) =>
    Object.fromEntries(
      await Promise.all(
        [...new Set(names)].map(async (name) => [name, (await contestant(root, name, env)).settings] as const),
      ),
    );

  const evaluation: Planner["evaluation"] = async (project, name, { agents, repetitions }, env) => {
    const written = await definitions.use(project, EVALS, name);
    const file = { ...written, repetitions: repetitions ?? written.repetitions };
    const names = [...new Set(agents ?? (file.agents.length > 0 ? file.agents : [""]))];
    const total = file.cases.length * names.length * file.repetitions;
    if (total > MAX_TRIALS)
      throw new GigaError("too_large", {
        message: `That is ${total} runs, and the limit is ${MAX_TRIALS}.`,
        remedy: "Use fewer cases, agents or repetitions.",
      });
    for (const ref of new Set(file.cases.flatMap(({ base, commit }) => (commit ? `${commit}^` : (base ?? [])))))
      await commitOf(deps, project, ref);
    const spec: EvalSpec = {
      ...{
        file,
        base: await commitOf(deps, project),
        contestants: await Promise.all(names.map((agent) => contestant(project, agent, env))),
      },
      judges: await byName(
        project,
        file.cases.flatMap(({ graders }) => graders.flatMap(({ judge }) => judge ?? [])),
        env,
      ),
      baseline: (runtime.records.get("baseline", baselineId({ project, name })) ?? []) as Evaluation["cells"],
    };
    return { kind: "eval", name, project, total, spec };
  };

  const workflow: Planner["workflow"] = async (project, name, given, env) => {
    const file = await definitions.use(project, WORKFLOWS, name);
    const inputs = inputsFor(name, file.inputs, given);
    await refuseSecrets(deps, project, `Inputs: ${Object.values(inputs).join("\n")}`, env);
    const names = file.steps.flatMap(({ prompt, agent = "", arena, judge }) =>
      prompt ? [...(arena ?? [agent]), ...(judge ? [judge] : [])] : [],
    );
    const evals = await Promise.all(
      file.steps
        .flatMap((step) => step.eval ?? [])
        .map(async (other) => [other, await evaluation(project, other, {}, env)] as const),
    );
    const spec: WorkflowSpec = {
      workflow: file,
      inputs,
      agents: await byName(project, names, env),
      evals: Object.fromEntries(evals),
      base: await commitOf(deps, project),
    };
    return { kind: "workflow", name, project, total: file.steps.length, spec };
  };

  return {
    ...{ settingsOf, evaluation, workflow },
    on: (label) => createPlanner(deps, definitions, label),
    async arena(project, { agents, judge, ...request }, env) {
      const spec: ArenaSpec = {
        request: { ...request, base: await commitOf(deps, project, request.base) },
        contestants: await Promise.all(agents.map((name) => contestant(project, name, env, request.prompt))),
        judge: judge ? await contestant(project, judge, env) : undefined,
      };
      return { kind: "arena", name: titleFromPrompt(request.prompt), project, total: agents.length, spec };
    },
    mining: (project, options) => planMining(deps, definitions, project, options),
    async scheduled(project, name, file, env) {
      if (file.workflow) return workflow(project, file.workflow, file.inputs, env);
      if (file.eval) return evaluation(project, file.eval, {}, env);
      return {
        kind: "task",
        name,
        project,
        total: 1,
        spec: {
          ...(await contestant(project, file.agent ?? "", env, file.prompt)).settings,
          prompt: file.prompt,
          cwd: project,
        },
      };
    },
  };
}

export async function refuseSecrets(
  { execution }: AutomationDeps,
  cwd: string,
  prompt: string,
  env: Environment,
): Promise<void> {
  refuseFindings((await execution.runs.preview({ prompt, agent: "echo", cwd, env })).findings);
}
