import type { RunSettings, Usage } from "../../contracts/execution.ts";
import type { Harness } from "../../contracts/harness.ts";
import type { ModelAccess, ModelRoute } from "../../contracts/providers.ts";
import { type Environment, pickEnvironment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { type Advice, say } from "../../core/messages/say.ts";
import { countOf } from "../../core/text.ts";
import type { ExecutionDeps, RunContext } from "../context.ts";
import { onGatewayLimit } from "../limits/gateway-limits.ts";

type Deps = Pick<ExecutionDeps, "models">;

/** Refuses a provider, account or budget that this agent cannot honour, and settles the model. */
export async function checkRouting(
  { models }: Deps,
  harness: Harness,
  settings: RunSettings,
  env: Environment,
): Promise<void> {
  const refuse = (why: Advice): never => {
    throw new GigaError("unsupported_setting", why);
  };
  if (settings.account) {
    if (!harness.accounts) refuse(say("runs.noAccounts", { harness: harness.name }));
    models.accountFolder(harness.id, settings.account);
  }
  if (settings.provider) {
    if (!harness.route) {
      refuse(say("runs.takesNoProvider", { harness: harness.name }));
    }
    settings.model = await models.check(settings, env);
  } else if (harness.needsProvider) refuse(say("runs.needsProvider", { harness: harness.name }));
  else if (settings.maxTokens || settings.maxCostUsd) {
    refuse(say("runs.budgetNeedsGateway"));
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
  return new GigaError("budget_exceeded", say("runs.budgetReached", { budget }));
}

/** Lets the run's agent use its provider, under a key that works only while the run lasts. */
export function openRoute({ models }: Deps, run: RunContext, key: string): ModelRoute | undefined {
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
      if (!told.has(message.message)) recorder.notice(code, message);
      told.add(message.message);
    },
  });
  run.onEnd(close);
  return route;
}
