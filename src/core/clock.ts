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
