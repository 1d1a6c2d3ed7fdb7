import * as z from "zod";
import type { RunSettings } from "../../contracts/execution.ts";
import { AccountLimits, type UsageLimit, type UsageWindow } from "../../contracts/limits.ts";
import { timestamp } from "../../core/clock.ts";
import type { ExecutionDeps } from "../context.ts";

const KIND = "account-limits";
const FIRST_BACKOFF_MS = 30_000;
const LONGEST_BACKOFF_MS = 30 * 60_000;
// No allowance is for longer than a month, so a later time is a mistake, such as milliseconds for seconds.
const LONGEST_WAIT_MS = 32 * 86_400_000;
// A request at the very moment of the reset can still be refused.
const MARGIN_MS = 1000;

const Stored = z.object({
  ...AccountLimits.omit({ pausedUntil: true }).shape,
  limit: z
    .object({ since: z.number(), until: z.number(), inARow: z.int(), isOutage: z.boolean().optional() })
    .nullable(),
});
type Stored = z.infer<typeof Stored>;

type Deps = Pick<ExecutionDeps, "runtime" | "clock">;
type Payer = Pick<RunSettings, "agent" | "account" | "provider">;

export const goesOnAfterLimit = ({ onLimit = "fail" }: RunSettings): boolean => onLimit !== "fail";

/** Whose allowance a run uses. */
export function accountOf({ agent, account, provider }: Payer): string {
  if (provider) return `provider ${provider}`;
  return account ? `${agent} (${account})` : agent;
}

export const isUsableReset = (resetsAt: number | undefined, now: number): resetsAt is number =>
  resetsAt !== undefined && resetsAt > now && resetsAt < now + LONGEST_WAIT_MS;

/** When to try again. With no reset time, each limit in a row doubles the wait. */
export function nextTry(resetsAt: number | undefined, inARow: number, now: number): number {
  if (isUsableReset(resetsAt, now)) return Math.ceil(resetsAt) + MARGIN_MS;
  return now + Math.min(FIRST_BACKOFF_MS * 2 ** inARow, LONGEST_BACKOFF_MS);
}

function read({ runtime }: Deps, name: string): Stored | undefined {
  return Stored.safeParse(runtime.records.get(KIND, name)).data;
}

function change(deps: Deps, name: string, changes: Partial<Stored>): void {
  const stored = { name, windows: [], limit: null, ...read(deps, name), reportedAt: timestamp(deps.clock), ...changes };
  deps.runtime.records.put(KIND, name, { project: "", active: false }, stored);
}

export function noteWindows(deps: Deps, payer: Payer, windows: UsageWindow[]): void {
  const name = accountOf(payer);
  // Some agents report them with every request, and mostly unchanged.
  const isNews = windows.length > 0 && JSON.stringify(windows) !== JSON.stringify(read(deps, name)?.windows);
  if (isNews) change(deps, name, { windows });
}

export function pauseOf(deps: Deps, payer: Payer): Stored["limit"] {
  const limit = read(deps, accountOf(payer))?.limit;
  return limit && limit.until > deps.clock.now() ? limit : null;
}

/** Pauses the account, and gives until when. Runs that meet one limit together count as one. */
export function noteLimit(deps: Deps, payer: Payer, { resetsAt, code }: UsageLimit): number {
  const name = accountOf(payer);
  const now = deps.clock.now();
  const earlier = read(deps, name)?.limit;
  const isPaused = earlier && earlier.until > now;
  if (isPaused && !isUsableReset(resetsAt, now)) return earlier.until;
  const isRecent = earlier && earlier.until > now - LONGEST_BACKOFF_MS;
  const inARow = isRecent ? earlier.inARow + Number(!isPaused) : 0;
  const until = nextTry(resetsAt, inARow, now);
  change(deps, name, { limit: { since: now, until, inARow, isOutage: code === "provider_unavailable" } });
  return until;
}

/** Lets runs try the account again. The limit stays on record until a turn has gone through. */
export function endPause(deps: Deps, payer: Payer): void {
  const name = accountOf(payer);
  const limit = read(deps, name)?.limit;
  if (limit) change(deps, name, { limit: { ...limit, until: Math.min(limit.until, deps.clock.now()) } });
}

/** Lifts a pause that began before this time. Says whether there was one. */
export function liftLimit(deps: Deps, payer: Payer, before: number): boolean {
  const name = accountOf(payer);
  const limit = read(deps, name)?.limit;
  if (!limit || limit.since > before) return false;
  change(deps, name, { limit: null });
  return true;
}

/** Each account that is paused, or has a window that has not reset since it was reported. */
export function listLimits({ runtime, clock }: Deps): AccountLimits[] {
  const now = clock.now();
  return runtime.records
    .list(KIND, { limit: 1000 })
    .flatMap((value) => Stored.safeParse(value).data ?? [])
    .map(({ limit, windows, ...account }) => ({
      ...account,
      windows: windows.filter(({ resetsAt }) => !resetsAt || Date.parse(resetsAt) > now),
      pausedUntil: limit && limit.until > now ? new Date(limit.until).toISOString() : null,
    }))
    .filter((account) => account.windows.length > 0 || account.pausedUntil)
    .sort((one, other) => one.name.localeCompare(other.name));
}
