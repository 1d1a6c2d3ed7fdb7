import type { StoredEvent } from "./models.ts";

type Waiter = (batch: readonly StoredEvent[]) => void;

export interface Broker {
  publish(sessionId: string, batch: readonly StoredEvent[]): void;
  /** The session's next batch, or an empty one when the signal aborts. Nothing is queued for a busy reader. */
  next(sessionId: string, signal: AbortSignal): Promise<readonly StoredEvent[]>;
}

export function createBroker(): Broker {
  const waiting = new Map<string, Set<Waiter>>();
  return {
    publish(sessionId, batch) {
      for (const wake of waiting.get(sessionId) ?? []) wake(batch);
    },
    next(sessionId, signal) {
      return new Promise((resolve) => {
        const waiters = waiting.get(sessionId) ?? new Set();
        const abort = (): void => wake([]);
        const wake: Waiter = (batch) => {
          signal.removeEventListener("abort", abort);
          waiters.delete(wake);
          if (waiters.size === 0) waiting.delete(sessionId);
          resolve(batch);
        };
        waiting.set(sessionId, waiters.add(wake));
        signal.addEventListener("abort", abort);
      });
    },
  };
}
