import type { CommandRequest, RunSettings } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { commandLineOf } from "../../core/text.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import { type Defaults, resolveConfigurable, WITHOUT_AGENT } from "../admission/options.ts";
import { type JobPlan, type PlanningDeps, planPlace } from "../admission/planning.ts";
import type { Configuration } from "../context.ts";

/** The session's own checks, else the project's. Whoever asks for checks means some, also after `--no-check`. */
export function checksFor(defaults: Defaults): string[] {
  const { checks } = resolveConfigurable({}, defaults).values;
  return checks.length > 0 ? checks : defaults.project.checks;
}

function requireChecks(defaults: Defaults): string[] {
  const checks = checksFor(defaults);
  if (checks.length > 0) return checks;
  throw new GigaError("invalid_input", say("commands.noChecks", { file: PROJECT_CONFIG_FILE }));
}

/** A command works as the session's last turn did: with its permissions, on its machine, without its provider's keys. */
export async function planCommand(
  deps: PlanningDeps,
  request: CommandRequest,
): Promise<JobPlan & { accepted: Configuration }> {
  const { program, setup, prove, wavering, step } = request;
  const placed = await planPlace(deps, request);
  const { policy, userConfig } = placed.accepted;
  const defaults = { previous: deps.sessions.latestTurn(placed.sessionId), project: policy.config, user: userConfig };
  const inherited = step ? undefined : defaults.previous?.settings;
  const checks = program ? [] : (request.checks ?? (prove ? checksFor : requireChecks)(defaults));
  const { values, defaulted } = resolveConfigurable({ checks, permissions: request.permissions }, defaults);
  const settings: RunSettings = {
    ...WITHOUT_AGENT,
    checks,
    permissions: values.permissions,
    timeoutSeconds: request.timeoutSeconds ?? null,
    checkSeconds: request.checkSeconds,
    setupSeconds: request.setupSeconds,
    noInput: request.noInput ?? false,
    provider: inherited?.provider,
    on: request.on === undefined ? inherited?.on : request.on,
  };
  if (settings.on) await deps.checkLabel(settings.on);
  if (!request.checks) defaulted.push("checks");
  const purpose = program ? commandLineOf(program) : say(prove ? "commands.provingLabel" : "commands.checkingLabel");
  const name = request.label ?? purpose;
  const label = typeof name === "string" ? undefined : name;
  return {
    ...placed,
    work: { kind: "command", program, setup, prove, wavering, step, label, defaulted },
    prompt: typeof name === "string" ? name : name.message,
    settings,
  };
}
