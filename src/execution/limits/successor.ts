import type { RunRequest, RunSettings } from "../../contracts/execution.ts";
import type { Rule } from "../../contracts/permissions.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { checkMachine, type MachineDeps } from "../admission/machine.ts";
import type { ExecutionDeps } from "../context.ts";
import { accountOf } from "./accounts.ts";

/** Settles who takes over at a usage limit, so that an agent that could not is refused now and not in the night. */
export async function planSuccessor(
  deps: MachineDeps & Pick<ExecutionDeps, "agentSettings" | "harnesses">,
  request: RunRequest,
  settings: RunSettings,
  place: { root: string; env: Environment; rules: readonly Rule[] },
): Promise<Pick<RunSettings, "onLimit" | "successor">> {
  const { onLimit } = settings;
  if (onLimit === undefined || onLimit === "fail" || onLimit === "wait") return {};
  const saved = await deps.agentSettings(place.root, onLimit, place.env);
  const { agent = settings.agent, model = null, effort = null, provider = null, savedAgent, instructions } = saved;
  const harness = deps.harnesses.get(agent);
  const successor = { agent: harness.id, model, effort, provider, savedAgent, instructions };
  if (accountOf(successor) === accountOf(settings)) {
    // A follow-up may go to the very agent that the session named for its limits.
    if (!request.onLimit) return { onLimit: "wait" };
    throw new GigaError("invalid_input", say("runs.successorSharesAccount", { agent: onLimit }));
  }
  const after = { ...settings, ...successor, account: null };
  if (!settings.on) await checkMachine(deps, harness, after, place.rules, place.env);
  return { successor: { ...successor, model: after.model } };
}
