import type { UsageWindow } from "../../contracts/limits.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|milli|[smhd])[a-z]*/gi;
const WAIT = new RegExp(`(?:resets?|retry|try again) (?:after|in) ((?:${AMOUNT.source}[, ]*(?:and )?)+)`, "i");

/** The wait that a message names, as in "will reset after 2h0m0s" or "try again in 3 days 4 hours". */
export function waitNamedIn(message: string): number | undefined {
  const written = WAIT.exec(message)?.[1];
  if (!written) return undefined;
  const parts = [...written.toLowerCase().matchAll(AMOUNT)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 1), 0);
}

export function windowName(minutes: number): string {
  if (minutes % 1440 === 0) return `${minutes / 1440} d`;
  return minutes % 60 === 0 ? `${minutes / 60} h` : `${minutes} min`;
}

/** Agents give the time in seconds since 1970. */
export function usageWindow(name: string, usedPercent: number, resetsAt: number | null | undefined): UsageWindow {
  const time = resetsAt ? new Date(resetsAt * 1000).toJSON() : null;
  return { name, usedPercent: Math.round(usedPercent), resetsAt: time };
}

/** When the last of the full windows resets. */
export function resetOfFull(windows: readonly UsageWindow[]): number | undefined {
  const times = windows.flatMap(({ usedPercent, resetsAt }) =>
    usedPercent >= 100 && resetsAt ? Date.parse(resetsAt) : [],
  );
  return times.length > 0 ? Math.max(...times) : undefined;
}
