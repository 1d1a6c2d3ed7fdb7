import { timeLimitsOf } from "../../../contracts/limits.ts";
import type { Rehearsal } from "../../../contracts/rehearsal.ts";
import type { TaskSettings } from "../../../contracts/tasks.ts";
import type { Environment } from "../../../core/environment.ts";
import { type ErrorBody, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { sha256 } from "../../../core/security.ts";
import { type Asker, type BacklogContext, tipOf } from "../context.ts";
import type { BacklogSpec } from "../models.ts";
import { limitsFor, settingsFor } from "../settings.ts";
import { kindsOfOpenTasks } from "./planning.ts";

async function agentOf({ deps, store }: BacklogContext, settings: TaskSettings, env: Environment) {
  const { runs, readiness } = deps.execution;
  try {
    const chosen = (await runs.preview({ ...settings, prompt: "ready?", cwd: store.project, env })).settings;
    return { agent: chosen.agent, problem: await readiness.problemOf(chosen, env) };
  } catch (error) {
    return { agent: settings.agent ?? "", problem: toGigaError(error).toJSON() };
  }
}

function pricingProblem({ unpriced = [] }: BacklogSpec): ErrorBody | null {
  if (unpriced.length === 0) return null;
  return { code: "invalid_config", ...say("limits.unpriced", { agents: unpriced.join(", ") }) };
}

async function agentsOf(context: BacklogContext, spec: BacklogSpec, env: Environment) {
  const kinds = kindsOfOpenTasks(context, spec);
  const problems = new Map<string, ErrorBody | null>();
  for (const settings of kinds.length > 0 ? kinds : [settingsFor({}, spec.settings)]) {
    const { agent, problem } = await agentOf(context, settings, env);
    problems.set(agent, problems.get(agent) ?? problem);
  }
  return {
    agents: Array.from(problems, ([agent, problem]) => ({ agent, isReady: problem === null })),
    problems: [...problems.values(), pricingProblem(spec)].filter((problem) => problem !== null),
  };
}

/**
 * Tries what the night needs on the base branch, and keeps the result. A start takes over an earlier one that found
 * nothing wrong with the same commit and commands. It leaves the agents out, since its first tasks try those.
 */
export async function rehearseBacklog(
  context: BacklogContext,
  spec: BacklogSpec,
  { env, signal }: Asker,
  { isDryRun }: { isDryRun: boolean },
): Promise<Rehearsal> {
  const { deps, store } = context;
  const { project } = store;
  const { onto = "", base = "" } = spec;
  const { checks, permissions = "sandbox", ...settings } = settingsFor({}, spec.settings);
  const commit = await tipOf(context, base);
  const { config } = deps.projects.trust.policyOf(project);
  const timeoutSeconds = settings.timeoutSeconds ?? timeLimitsOf(deps.userConfig(), config).checkSeconds;
  const { setupSeconds } = limitsFor(context, settings);
  const key = sha256(JSON.stringify([onto, commit, config.setup, checks ?? config.checks, permissions]));
  const last = store.backlog().rehearsal;
  if (!isDryRun && last?.key === key && last.problems.length === 0) return last;

  const request = { project, onto, commit, checks, permissions, timeoutSeconds, setupSeconds, env, isDryRun };
  const found = { ...(await deps.landings.rehearse(request, signal)), base, commit, agents: [] };
  store.saveBacklog({ ...store.backlog(), rehearsal: { ...found, key } });
  if (!isDryRun) return found;
  const { agents, problems } = await agentsOf(context, spec, env);
  return { ...found, agents: agents.filter(({ agent }) => agent), problems: [...found.problems, ...problems] };
}
