import type { RunRequest, RunSettings } from "../../../../src/contracts/execution.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { PROFILES } from "../../entities/run/profiles.ts";
import { useApi } from "../../shared/api/queries.ts";

/** What the user picked in the composer. The service fills in the rest, as it does for the CLI. */
export type Picks = Partial<
  Pick<
    RunRequest,
    | "agent"
    | "model"
    | "effort"
    | "mode"
    | "permissions"
    | "checks"
    | "fixAttempts"
    | "reviewer"
    | "onLimit"
    | "includeUncommitted"
    | "provider"
    | "account"
    | "mcp"
    | "skills"
    | "on"
  >
>;

export const MODES = ["edit", "plan", "read"] as const;

/** The settings that a run would get now, in the order that the service resolves them. */
export function useEffectiveSettings(picks: Picks, cwd: string, last: RunSettings | undefined) {
  const agents = useAgents();
  const config = useApi("GET /api/project", { query: { cwd } }, { enabled: cwd !== "" }).data?.config;
  const settings = useApi("GET /api/settings").data?.items;
  const mine = (key: string): string | undefined => settings?.find((setting) => setting.key === key)?.value?.toString();
  const installed = agents.find(
    ({ kind, command, status }) => kind !== "scripted" && command.length > 0 && status !== "missing",
  )?.id;
  const chosen = picks.agent ?? last?.savedAgent ?? last?.agent ?? config?.agent ?? mine("agent") ?? installed;
  // A saved agent's harness is known only once it has run.
  const agent = agents.find(({ id }) => id === chosen)?.id ?? (picks.agent ? undefined : last?.agent);
  const same = [last, config].find((source) => source?.agent === agent);
  const configuredReviewer = last ? last.reviewer : (config?.reviewer ?? mine("reviewer"));
  return {
    presets: config?.presets ?? {},
    chosen,
    agent,
    provider: picks.provider === undefined ? same?.provider : picks.provider,
    account: last?.agent === agent ? last?.account : picks.account,
    model: picks.model === undefined ? same?.model : picks.model,
    effort: picks.effort === undefined ? same?.effort : picks.effort,
    tools: { mcp: picks.mcp ?? last?.mcp ?? [], skills: picks.skills ?? last?.skills ?? [] },
    on: picks.on === undefined ? last?.on : picks.on,
    reviewer: picks.reviewer === undefined ? configuredReviewer : picks.reviewer,
    onLimit: picks.onLimit ?? last?.onLimit ?? "fail",
    mode: picks.mode ?? last?.mode ?? "edit",
    permissions:
      picks.permissions ??
      last?.permissions ??
      config?.permissions ??
      PROFILES.find((name) => name === mine("permissions")) ??
      "workspace",
    checks: picks.checks ?? (last?.checks.length ? last.checks : (config?.checks ?? [])),
    fixAttempts: picks.fixAttempts ?? last?.fixAttempts ?? config?.fix_attempts ?? Number(mine("fix_attempts") ?? 0),
  };
}

export function useWorkbench(agent: string | undefined) {
  return useApi("GET /api/harnesses/{id}/workbench", { id: agent ?? "" }, { enabled: agent !== undefined }).data;
}
