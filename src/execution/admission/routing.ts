import type { RunSettings, Usage } from "../../contracts/execution.ts";
import type { Harness } from "../../contracts/harness.ts";
import type { ModelAccess, ModelRoute } from "../../contracts/providers.ts";
import { type Environment, pickEnvironment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { countOf } from "../../core/text.ts";
import type { ExecutionDeps, RunContext, RunDeps } from "../context.ts";
import { onGatewayLimit } from "../limits/gateway-limits.ts";

/** Refuses a provider, account or budget that this agent cannot honour, and settles the model. */
export async function checkRouting(
  { models }: ExecutionDeps,
  harness: Harness,
  settings: RunSettings,
  env: Environment,
): Promise<void> {
  const refuse = (message: string, remedy: string): never => {
    throw new GigaError("unsupported_setting", { message, remedy });
  };
  if (settings.account) {
    if (!harness.accounts) refuse(`${harness.name} has no accounts.`, "Leave out --account.");
    models.accountFolder(harness.id, settings.account);
  }
  if (settings.provider) {
    if (!harness.route) {
      refuse(
        `${harness.name} cannot be pointed at a provider.`,
        "Leave out --provider, or give it the address from `giga gateway info` in its own settings.",
      );
    }
    settings.model = await models.check(settings, env);
  } else if (harness.needsProvider) refuse(`${harness.name} needs a provider.`, "Pass --provider and --model.");
  else if (settings.maxTokens || settings.maxCostUsd) {
    refuse(
      "A budget is kept by the gateway, which this run does not go through.",
      "Pass --provider, or limit the run with --timeout.",
    );
  }
}

/** The environment of an agent that uses a named account. A key or an address in it would win over that account's login. */
export function accountEnvironment(
  models: ModelAccess,
  harness: Harness,
  account: string | null | undefined,
  env: Environment,
): Environment {
  if (!account) return env;
  const kept = pickEnvironment(models.withoutKeys(env), (name) => !harness.accounts?.overriddenBy?.test(name));
  return { ...kept, ...harness.accounts?.environment(models.accountFolder(harness.id, account)) };
}

function budgetReached({ maxTokens, maxCostUsd }: RunSettings, usage: Usage): string | undefined {
  if (maxTokens && usage.inputTokens + usage.outputTokens >= maxTokens) return countOf(maxTokens, "token");
  if (maxCostUsd && (usage.costUsd ?? Infinity) >= maxCostUsd) return `$${maxCostUsd}`;
  return undefined;
}

function overBudget(settings: RunSettings, usage: Usage): GigaError | undefined {
  const budget = budgetReached(settings, usage);
  if (!budget) return undefined;
  return new GigaError("budget_exceeded", {
    message: `The run reached its budget of ${budget} and was stopped.`,
    remedy: "Its work so far is kept. Continue the session with a larger budget.",
  });
}

/** Lets the run's agent use its provider, under a key that works only while the run lasts. */
export function openRoute({ models }: RunDeps, run: RunContext, key: string): ModelRoute | undefined {
  const { settings, recorder } = run;
  if (!settings.provider) return undefined;
  const told = new Set<string>();
  const { route, close } = models.grant({
    key,
    provider: settings.provider,
    model: settings.model ?? "",
    env: run.callerEnv,
    onLimit: (answer) => onGatewayLimit(run, answer),
    onUsage(usage) {
      run.gatewayRefusal = undefined;
      recorder.meter(usage);
      const failure = overBudget(settings, recorder.usage());
      if (!failure) return;
      close();
      run.fail(failure);
    },
    onNotice(code, message) {
      if (!told.has(message)) recorder.notice(code, message);
      told.add(message);
    },
  });
  run.onEnd(close);
  return route;
}
