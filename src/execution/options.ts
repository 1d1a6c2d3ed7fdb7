import type { Run, RunRequest, RunSettings } from "../contracts/execution.ts";
import type { ProjectConfig, UserConfig } from "../contracts/settings.ts";
import { GigaError } from "../core/errors.ts";
import { REDACTED } from "../core/redaction.ts";
import { PROJECT_CONFIG_FILE } from "../projects/api.ts";

export interface Defaults {
  /** The session's latest run, when there is one. */
  previous: Run | undefined;
  project: ProjectConfig;
  user: UserConfig;
}

export function configuredAgent(request: RunRequest, { previous, project, user }: Defaults): string | undefined {
  return request.agent ?? previous?.settings.agent ?? project.agent ?? user.agent;
}

/** Each setting comes from the request, else the session's last run, else the project, else the user. */
export function resolveSettings(
  request: RunRequest,
  agent: string,
  { previous, project, user }: Defaults,
): RunSettings {
  const last = previous?.settings;
  // A model or an effort means something only to the agent that it was chosen for.
  const sameAgent = [last, project].find((source) => source?.agent === agent);
  const provider = request.provider === undefined ? sameAgent?.provider : request.provider;
  const account = last?.agent === agent ? last.account : request.account;
  if (request.account !== undefined && (request.account ?? null) !== (account ?? null)) {
    throw new GigaError("conflict", {
      message: `This session stays with ${account ? `the account ${account}` : "the agent's own login"}, which holds its conversation.`,
      remedy: "Start a new session for another account.",
    });
  }
  if (!request.checks && last?.checks.some((check) => check.includes(REDACTED))) {
    throw new GigaError("invalid_input", {
      message: "This session's check held a secret, so it was not stored whole.",
      remedy: "Pass --check again, and let the command read the secret from a variable.",
    });
  }
  return {
    agent,
    mode: request.mode ?? last?.mode ?? "edit",
    permissions: request.permissions ?? last?.permissions ?? project.permissions ?? user.permissions ?? "workspace",
    provider,
    account,
    savedAgent: request.savedAgent,
    instructions: request.instructions,
    routing: request.routing,
    maxTokens: request.maxTokens,
    maxCostUsd: request.maxCostUsd,
    model:
      request.model === undefined
        ? (sameAgent?.provider ?? null) === (provider ?? null)
          ? (sameAgent?.model ?? null)
          : null
        : request.model,
    effort: request.effort === undefined ? (sameAgent?.effort ?? null) : request.effort,
    checks: request.checks ?? (last?.checks.length ? last.checks : project.checks),
    fixAttempts: request.fixAttempts ?? last?.fixAttempts ?? project.fix_attempts ?? user.fix_attempts ?? 0,
    timeoutSeconds: request.timeoutSeconds ?? null,
    noInput: request.noInput ?? false,
    memory: request.memory ?? last?.memory,
    mcp: request.mcp ? [...new Set(request.mcp)] : last?.mcp,
    skills: request.skills ?? last?.skills,
    on: request.on === undefined ? last?.on : request.on,
    startedBy: request.startedBy ?? last?.startedBy,
  };
}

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
  throw new GigaError("invalid_input", {
    message: `${first} and ${second} cannot be used together: each decides where the run works.`,
    remedy: "Leave one of them out.",
  });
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
    throw new GigaError("not_found", {
      message: `The project has no preset named ${request.preset}.`,
      remedy: `Add [presets.${request.preset}] to ${PROJECT_CONFIG_FILE}, or see \`giga project show\`.`,
    });
  }
  const { fix_attempts: fixAttempts, ...settings } = preset;
  return withDefaults(request, { ...settings, fixAttempts });
}

/** The request that does a run again. With another agent, the model and effort are left to that. */
export function repeatOf(
  { id, sessionId, prompt, settings: { notes: _, givenSkills: __, outside: ___, ...settings } }: Run,
  changes: Partial<RunRequest>,
): RunRequest {
  if (JSON.stringify([prompt, settings.checks]).includes(REDACTED)) {
    throw new GigaError("invalid_input", {
      message: `${id} held a secret, so it was not stored whole and cannot be repeated.`,
      remedy: `Send it again: \`giga run "…" --session ${sessionId}\`.`,
    });
  }
  const ownChoices =
    changes.agent && changes.agent !== settings.agent
      ? { model: null, effort: null, provider: null, account: null, savedAgent: undefined, instructions: undefined }
      : {};
  return withDefaults({ ...changes, prompt }, { ...settings, ...ownChoices });
}
