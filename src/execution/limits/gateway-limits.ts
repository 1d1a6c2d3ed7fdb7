import { Outage, UsageLimit } from "../../contracts/limits.ts";
import type { RouteGrant } from "../../contracts/providers.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { agentFailure } from "../../harnesses/api.ts";
import type { RunContext } from "../context.ts";
import { goesOnAfterLimit } from "./accounts.ts";

// An agent's own retry is cheaper than a new process, up to about this wait.
const SHORT_WAIT_MS = 60_000;

/** Some agents sleep through a 429 without a word. The gateway has seen it, so a long wait ends the turn at once. */
export function onGatewayLimit(
  run: RunContext,
  { status, text, waitMs }: Parameters<Required<RouteGrant>["onLimit"]>[0],
): void {
  const failure = agentFailure(run.harness, text, status, waitMs === undefined ? undefined : Date.now() + waitMs);
  const silenceMs = run.userConfig.service.silence_seconds * 1000;
  const patienceMs = goesOnAfterLimit(run.settings) ? Math.min(SHORT_WAIT_MS, silenceMs) : silenceMs;
  const isFirst = !run.gatewayRefusal;
  run.gatewayRefusal = failure;
  if (failure instanceof UsageLimit && (failure.resetsAt ?? 0) - Date.now() >= patienceMs) run.fail(failure);
  else if (isFirst) run.recorder.notice("agent_retrying", say("agents.providerAnswered", { status }));
}

/** Some agents try again for ever. What they last said of it is the cause, if nothing else comes. */
export function failureBehindRetry({ harness }: RunContext, notice: string): GigaError {
  const failure = agentFailure(harness, notice);
  if (failure.code !== "agent_failed") return failure;
  return new Outage(say("limits.providerDown", { agent: harness.name, cause: notice }));
}

/** Where the provider's last answer was a refusal, that is why the agent failed or fell silent, whatever it says. */
export function causeOfTurnFailure(run: RunContext | undefined, failure: GigaError): GigaError {
  const provider = run?.settings.provider;
  // Through a provider, the agent's own sign-in plays no part.
  if (failure.code === "agent_signed_out" && provider) {
    return new GigaError("provider_unauthorized", say("providers.refusedRun", { provider }));
  }
  const isVague = ["rate_limited", "provider_unavailable", "agent_failed", "agent_unresponsive"].includes(failure.code);
  return (isVague && run?.gatewayRefusal) || failure;
}
