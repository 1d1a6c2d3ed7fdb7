import {
  type CommandRequest,
  NO_AGENT,
  type Run,
  type RunRequest,
  type RunSettings,
  type WorkOrder,
} from "../../contracts/execution.ts";
import type { ProjectConfig, UserConfig } from "../../contracts/settings.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { REDACTED } from "../../core/redaction.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";

export interface Defaults {
  /** The session's latest turn, when there is one. */
  previous: Run | undefined;
  project: ProjectConfig;
  user: UserConfig;
}

export function configuredAgent(request: RunRequest, { previous, project, user }: Defaults): string | undefined {
  return request.agent ?? previous?.settings.agent ?? project.agent ?? user.agent;
}

type Configurable = NonNullable<WorkOrder["defaulted"]>[number];
type Choices = { [Name in Configurable]?: RunSettings[Name] | undefined };

/** Of the settings that the configuration also has, those that the user chose for this run. */
function choicesOf({ settings, defaulted }: Run): Choices {
  const { checks, fixAttempts, permissions } = settings;
  // A turn that was imported or taken in a terminal does not say. There, having no checks was nobody's choice.
  const unchosen = defaulted ?? (checks.length === 0 ? ["checks" as const] : []);
  const choices: Choices = { checks, fixAttempts, permissions };
  for (const name of unchosen) choices[name] = undefined;
  // Its worktree holds code that nobody has watched, so a change of the default must not run that unconfined.
  if (permissions === "sandbox") choices.permissions = permissions;
  return choices;
}

/** A choice stays with the session. What nobody chose follows the configuration as it is now. */
export function resolveConfigurable(
  request: Choices,
  { previous, project, user }: Defaults,
): { values: Pick<RunSettings, Configurable>; defaulted: Configurable[] } {
  const earlier = previous ? choicesOf(previous) : {};
  if (!request.checks && earlier.checks?.some((check) => check.includes(REDACTED))) {
    throw new GigaError("invalid_input", say("runs.checkNotStored"));
  }
  const chosen = {
    checks: request.checks ?? earlier.checks,
    fixAttempts: request.fixAttempts ?? earlier.fixAttempts,
    permissions: request.permissions ?? earlier.permissions,
  };
  const values = {
    checks: chosen.checks ?? project.checks,
    fixAttempts: chosen.fixAttempts ?? project.fix_attempts ?? user.fix_attempts ?? 0,
    permissions: chosen.permissions ?? project.permissions ?? user.permissions ?? "workspace",
  };
  const names = ["checks", "fixAttempts", "permissions"] as const;
  return { values, defaulted: names.filter((name) => chosen[name] === undefined) };
}

function resolveAccount(request: RunRequest, agent: string, last: RunSettings | undefined): RunSettings["account"] {
  const account = last?.agent === agent ? last.account : request.account;
  if (request.account === undefined || (request.account ?? null) === (account ?? null)) return account;
  throw new GigaError("conflict", say("runs.accountIsFixed", { hasAccount: Boolean(account), account }));
}

/** Each setting comes from the request, else the session's last turn, else the project, else the user. */
export function resolveSettings(request: RunRequest, agent: string, defaults: Defaults): RunSettings {
  const last = defaults.previous?.settings;
  // A model or an effort means something only to the agent, and the provider, that it was chosen for.
  const sameAgent = [last, defaults.project].find((source) => source?.agent === agent);
  const provider = request.provider === undefined ? sameAgent?.provider : request.provider;
  const sameProvider = (sameAgent?.provider ?? null) === (provider ?? null) ? sameAgent : undefined;
  const configured = last ? last.reviewer : (defaults.project.reviewer ?? defaults.user.reviewer);
  const reviewer = request.reviewer === undefined ? configured : request.reviewer;
  return {
    agent,
    reviewer,
    prove: reviewer ? true : (request.prove ?? last?.prove),
    isRepair: request.isRepair,
    mode: request.mode ?? last?.mode ?? "edit",
    ...resolveConfigurable(request, defaults).values,
    provider,
    account: resolveAccount(request, agent, last),
    savedAgent: request.savedAgent,
    instructions: request.instructions,
    routing: request.routing,
    routingMessage: request.routingMessage,
    onLimit: request.onLimit ?? last?.onLimit,
    maxTokens: request.maxTokens,
    maxCostUsd: request.maxCostUsd,
    model: request.model === undefined ? (sameProvider?.model ?? null) : request.model,
    effort: request.effort === undefined ? (sameAgent?.effort ?? null) : request.effort,
    timeoutSeconds: request.timeoutSeconds ?? null,
    turnSeconds: request.turnSeconds,
    checkSeconds: request.checkSeconds,
    setupSeconds: request.setupSeconds,
    noInput: request.noInput ?? false,
    memory: request.memory ?? last?.memory,
    mcp: request.mcp ? [...new Set(request.mcp)] : last?.mcp,
    skills: request.skills ?? last?.skills,
    on: request.on === undefined ? last?.on : request.on,
    startedBy: request.startedBy ?? last?.startedBy,
  };
}

/** The settings of a command or a question, before any that it has of its own. */
export const WITHOUT_AGENT: RunSettings = {
  agent: NO_AGENT,
  mode: "edit",
  permissions: "workspace",
  model: null,
  effort: null,
  checks: [],
  fixAttempts: 0,
  timeoutSeconds: null,
  noInput: false,
};

/** Refuses flags that contradict each other, rather than letting one win. */
export function checkCombination(request: RunRequest): void {
  const workspaceFlags = [
    request.base && "--base",
    request.includeUncommitted && "--include-uncommitted",
    request.inPlace && "--in-place",
  ].flatMap((flag) => flag || []);
  const sessionFlags = [request.sessionId && "--session", request.continue && "--continue"].flatMap(
    (flag) => flag || [],
  );
  const [first, second] = [...sessionFlags, ...workspaceFlags];
  if (!second) return;
  throw new GigaError("invalid_input", say("runs.placesConflict", { first, second }));
}

/** Fills in what the request leaves open. */
export function withDefaults(request: RunRequest, defaults: Partial<RunRequest>): RunRequest {
  const given = Object.entries(request).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(given), prompt: request.prompt };
}

export function withPreset(request: RunRequest, { presets }: ProjectConfig): RunRequest {
  if (request.preset === undefined) return request;
  const preset = Object.hasOwn(presets, request.preset) ? presets[request.preset] : undefined;
  if (!preset) {
    throw new GigaError("not_found", say("runs.unknownPreset", { preset: request.preset, file: PROJECT_CONFIG_FILE }));
  }
  const { fix_attempts: fixAttempts, ...settings } = preset;
  return withDefaults(request, { ...settings, fixAttempts });
}

export function requireTurn({ id, kind }: Run, action: "edited" | "steered" | "repeated"): void {
  if (kind === "turn") return;
  throw new GigaError("invalid_input", say("runs.notTurn", { id, kind, action }));
}

/** The request that does a turn again as it was. With another agent, the model and effort are left to that. */
export function repeatOf(run: Run, changes: Partial<RunRequest>): RunRequest {
  requireTurn(run, "repeated");
  const { notes: _, givenSkills: __, outside: ___, successor: ____, ...settings } = run.settings;
  if (JSON.stringify([run.prompt, settings.checks]).includes(REDACTED)) {
    throw new GigaError("invalid_input", say("runs.promptNotStored", { runId: run.id, sessionId: run.sessionId }));
  }
  // Given to the agent that was named for its limits, it has nobody left to hand over to.
  if (changes.agent && changes.agent === settings.onLimit) settings.onLimit = "wait";
  const ownChoices =
    changes.agent && changes.agent !== settings.agent
      ? { model: null, effort: null, provider: null, account: null, savedAgent: undefined, instructions: undefined }
      : {};
  return withDefaults({ ...changes, prompt: run.prompt }, { ...settings, ...ownChoices });
}

/** The request that tries a turn again in its session, with the user's choices and the present configuration. */
export function retryOfTurn(run: Run, env: RunRequest["env"]): RunRequest {
  return { ...repeatOf(run, { sessionId: run.sessionId, env }), ...choicesOf(run) };
}

export function retryOfCommand(run: Run, env: RunRequest["env"]): CommandRequest {
  const { id, sessionId, program, setup, prove, settings } = run;
  if (run.step || run.kind === "question") {
    throw new GigaError("conflict", say("runs.stepNotRepeatable", { id }));
  }
  if (JSON.stringify([program, settings.checks]).includes(REDACTED)) {
    throw new GigaError("invalid_input", say("runs.commandNotStored", { id }));
  }
  const { checks, permissions } = choicesOf(run);
  const { timeoutSeconds, checkSeconds, setupSeconds, noInput } = settings;
  const work = { program, setup, prove, checks: program ? undefined : checks };
  return { ...work, sessionId, permissions, timeoutSeconds, checkSeconds, setupSeconds, noInput, env };
}
