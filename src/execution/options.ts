import type { Run, RunRequest, RunSettings } from "../contracts/execution.ts";
import type { ProjectConfig, UserConfig } from "../contracts/settings.ts";
import { GigaError } from "../core/errors.ts";
import { REDACTED } from "../core/redaction.ts";

export interface Defaults {
  /** The session's latest run, when there is one. */
  previous: Run | undefined;
  project: ProjectConfig;
  user: UserConfig;
}

export function configuredAgent(request: RunRequest, { previous, project, user }: Defaults): string | undefined {
  return request.agent ?? previous?.agent ?? project.agent ?? user.agent;
}

/** Each setting comes from the request, else the session's last run, else the project, else the user. */
export function resolveSettings(
  request: RunRequest,
  agent: string,
  { previous, project, user }: Defaults,
): RunSettings {
  const last = previous?.settings;
  const sameAgent = last?.agent === agent ? last : undefined;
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
    model: request.model === undefined ? (sameAgent?.model ?? null) : request.model,
    effort: request.effort === undefined ? (sameAgent?.effort ?? null) : request.effort,
    checks: request.checks ?? (last?.checks.length ? last.checks : project.checks),
    fixAttempts: request.fixAttempts ?? last?.fixAttempts ?? project.fix_attempts ?? user.fix_attempts ?? 0,
    timeoutSeconds: request.timeoutSeconds ?? null,
    noInput: request.noInput ?? false,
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
