import { setTimeout as sleep } from "node:timers/promises";

interface Backoff {
  /** The pause before each further attempt, in milliseconds. */
  delays: readonly number[];
  /** Only for failures after which nothing has happened, so that repeating is safe. */
  when(error: unknown): boolean;
  signal?: AbortSignal;
}

export async function withBackoff<T>(work: () => Promise<T>, { delays, when, signal }: Backoff): Promise<T> {
  for (const delay of delays) {
    try {
      return await work();
    } catch (error) {
      if (signal?.aborted || !when(error)) throw error;
    }
    // Spread out, so that those who collided once do not collide again.
    await sleep(delay * (0.75 + Math.random() / 2), undefined, { signal });
  }
  return work();
}
