import type { RunSettings } from "../../contracts/execution.ts";
import type { Harness } from "../../contracts/harness.ts";
import type { Rule } from "../../contracts/permissions.ts";
import type { Environment } from "../../core/environment.ts";
import type { ExecutionDeps, ProcessDeps } from "../context.ts";
import { checkReadiness } from "./readiness.ts";
import { accountEnvironment, checkRouting } from "./routing.ts";

export type MachineDeps = Pick<ExecutionDeps, "models" | "tools"> & Pick<ProcessDeps, "sandboxes">;

/** What must hold on the machine that does the run. */
export async function checkMachine(
  deps: MachineDeps,
  harness: Harness,
  settings: RunSettings,
  rules: readonly Rule[],
  env: Environment,
): Promise<void> {
  checkReadiness(harness, settings, rules, env);
  if (settings.permissions === "sandbox") await deps.sandboxes.programFor(env);
  await checkRouting(deps, harness, settings, env);
  if (settings.permissions === "sandbox" && !settings.provider) {
    harness.sandbox?.modelAccess?.(accountEnvironment(deps.models, harness, settings.account, env), settings.model);
  }
  if (settings.mcp?.length) await deps.tools.check(settings.mcp, env);
}
