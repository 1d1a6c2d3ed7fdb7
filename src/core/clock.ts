export interface Clock {
  /** Wall time in milliseconds, for records. It can jump. */
  now(): number;
  /** Milliseconds on a clock that never jumps, for durations and leases. */
  elapsed(): number;
}

export const systemClock: Clock = { now: () => Date.now(), elapsed: () => performance.now() };

export function timestamp(clock: Clock): string {
  return new Date(clock.now()).toISOString();
}

export const DAY_MS = 86_400_000;
export const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };

function nextTimeOfDay(hour: number, minute: number, now: number): number {
  const time = new Date(now);
  time.setHours(hour, minute, 0, 0);
  if (time.getTime() <= now) time.setDate(time.getDate() + 1);
  return time.getTime();
}

/** Reads `07:00` or `7am` as the next such time, `8h` as a length from now, and `2030-01-31T07:00` as it is. */
export function deadlineOf(text: string, now: number): number | undefined {
  const [, amount, unit = ""] = /^(\d{1,6}(?:\.\d+)?) ?([smhd])$/.exec(text) ?? [];
  if (amount) return now + Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  if (hour) return nextTimeOfDay(Number(hour), Number(minute), now);
  const [, dial, past = "0", half] = /^(1[0-2]|0?[1-9])(?::([0-5]\d))? ?([ap])m$/i.exec(text) ?? [];
  if (dial) return nextTimeOfDay((Number(dial) % 12) + (half?.toLowerCase() === "p" ? 12 : 0), Number(past), now);
  const time = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}
