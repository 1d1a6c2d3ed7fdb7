import type { RunSettings } from "../../contracts/execution.ts";
import type { Environment } from "../../core/environment.ts";
import type { PlanningDeps } from "./planning.ts";

const RUNS_TO_LOOK_AT = 20;

export async function unpricedAgent(
  { harnesses, readiness, models, sessions, userConfig }: PlanningDeps,
  { agent, provider, model: chosen }: RunSettings,
  env: Environment,
): Promise<string | undefined> {
  const harness = harnesses.get(agent);
  if (!provider && (harness.reportsCost || harness.kind === "scripted")) return undefined;
  const model = chosen ?? (await readiness.statusOf(harness, env, { probe: true })).model;
  if (model && (await models.pricerFor(model, provider, userConfig().prices))) return undefined;
  // Only its own runs tell whether an agent that the user added reports a cost.
  const latest = sessions.listRuns({ agent, status: "succeeded", limit: RUNS_TO_LOOK_AT }).items;
  const last = latest.find(({ settings }) => !settings.provider && settings.model === chosen);
  if (!provider && harness.kind !== "builtin" && last?.usage.costUsd) return undefined;
  return model ? `${agent} (${model})` : agent;
}
