import { timeLimitsOf } from "../../contracts/limits.ts";
import type { TaskSettings } from "../../contracts/tasks.ts";
import type { BacklogContext } from "./context.ts";

const DEFAULTS: TaskSettings = { permissions: "sandbox", fixAttempts: 2, onLimit: "wait" };

const withoutUnset = (settings: TaskSettings): TaskSettings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));

/** A task's own settings win, but its checks come on top of the shared ones. */
export function overlay(shared: TaskSettings, own: TaskSettings = {}): TaskSettings {
  const { model, effort, provider, account, ...forAnyAgent } = shared;
  // A model means something only to the agent that it was chosen for.
  const isOtherAgent = own.agent !== undefined && shared.agent !== undefined && own.agent !== shared.agent;
  const checks = own.checks?.length && shared.checks ? [...new Set([...shared.checks, ...own.checks])] : undefined;
  return { ...withoutUnset(isOtherAgent ? forAnyAgent : shared), ...withoutUnset(own), ...withoutUnset({ checks }) };
}

export const settingsFor = (own: TaskSettings, shared: TaskSettings = {}): TaskSettings => ({
  ...DEFAULTS,
  ...overlay(shared, own),
});

/** `--timeout` is the limit of a turn, and no check or set-up may take longer either. */
export function limitsFor({ deps, store }: BacklogContext, { timeoutSeconds, checks }: TaskSettings) {
  const { config } = deps.projects.trust.policyOf(store.project);
  const { rehearsal } = store.backlog();
  // The time of one check says nothing about another.
  const isTimed = (checks ?? config.checks).every((check) => rehearsal?.steps.some(({ command }) => command === check));
  const limits = timeLimitsOf(deps.userConfig(), config, isTimed ? rehearsal : null);
  return {
    turnSeconds: timeoutSeconds ?? limits.turnSeconds,
    checkSeconds: Math.min(timeoutSeconds ?? Infinity, limits.checkSeconds),
    setupSeconds: Math.min(timeoutSeconds ?? Infinity, limits.setupSeconds),
  };
}
