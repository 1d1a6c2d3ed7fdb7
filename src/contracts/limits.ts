import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { joined, type Message, say } from "../core/messages/say.ts";
import type { ProjectConfig, UserConfig } from "./settings.ts";

/** A period for which an account has an allowance, as its agent reports it. */
export const UsageWindow = z.object({
  name: z.string().describe("Its length, such as `5 h` or `7 d`, else the agent's own name for it"),
  usedPercent: z.number(),
  resetsAt: z.string().nullable(),
});
export type UsageWindow = z.infer<typeof UsageWindow>;

export const AccountLimits = z.object({
  name: z.string().describe("A provider, an agent with its own login, or `AGENT (ACCOUNT)`"),
  windows: z.array(UsageWindow),
  pausedUntil: z.string().nullable().describe("Until then, runs that can wait do not start on it"),
  reportedAt: z.string(),
});
export type AccountLimits = z.infer<typeof AccountLimits>;

type Passing = "rate_limited" | "provider_unavailable";

/** A failure that passes with time, unlike a spent budget or a bad key. */
export class UsageLimit extends GigaError {
  /** In milliseconds since 1970, where the provider said when. */
  readonly resetsAt: number | undefined;

  constructor(limit: Message, resetsAt: number | undefined, code: Passing = "rate_limited") {
    super(code, joined([limit, say("agents.waitOrHandOver")]));
    this.resetsAt = resetsAt;
  }
}

/** The provider, or its sign-in server, is down or cannot be reached. It is waited out like a usage limit. */
export class Outage extends UsageLimit {
  constructor(cause: Message, resetsAt?: number) {
    super(cause, resetsAt, "provider_unavailable");
  }
}

const HOUR_SECONDS = 3600;
const SHORTEST_CHECK_SECONDS = 600;

/** The project's settings win over the user's. Until a rehearsal has timed the checks, each may take an hour. */
export function timeLimitsOf(
  user: Pick<UserConfig, "limits">,
  project: Pick<ProjectConfig, "limits">,
  rehearsal?: { checksMs: number | null } | null,
): Record<"turnSeconds" | "checkSeconds" | "setupSeconds", number> {
  const { turn_seconds, check_seconds, setup_seconds } = { ...user.limits, ...project.limits };
  const checksMs = rehearsal?.checksMs ?? null;
  const tenRehearsals = checksMs === null ? null : Math.max(SHORTEST_CHECK_SECONDS, Math.ceil((10 * checksMs) / 1000));
  return {
    turnSeconds: turn_seconds ?? 2 * HOUR_SECONDS,
    checkSeconds: check_seconds ?? tenRehearsals ?? HOUR_SECONDS,
    setupSeconds: setup_seconds ?? HOUR_SECONDS,
  };
}

/** The codes of work that was stopped at a limit. Trying it again would cost as much once more. */
export const PASSED_LIMITS: ReadonlySet<string> = new Set(["timed_out", "out_of_memory", "disk_filled"]);

/** Faults of the machine or the account. They block a task or a landing, and do not fail it. */
export const BLOCKING_FAULTS: ReadonlySet<string> = new Set([
  "agent_not_installed",
  "agent_signed_out",
  "provider_unauthorized",
  "provider_unavailable",
  "rate_limited",
  "secret_unavailable",
  "unknown_agent",
  "unknown_provider",
  "sandbox_unavailable",
  "project_not_trusted",
  "invalid_config",
  "git_missing",
  "setup_failed",
  "storage_failed",
]);
