import type { AgentConnection } from "../../contracts/harness.ts";

/** Messages that the user sends to a run in progress. Each reaches the agent in this turn or as the next one. */
export interface Steering {
  /** False once the run has stopped listening. */
  accepts(): boolean;
  send(text: string): void;
  /** Runs a turn, during which messages go straight to the agent. */
  during(connection: AgentConnection, turn: Promise<void>): Promise<void>;
  /** The messages that no turn has taken yet, as one. */
  take(): string;
  close(): void;
}

export function createSteering(): Steering {
  const waiting: string[] = [];
  const inFlight = new Set<Promise<unknown>>();
  let live: AgentConnection | undefined;
  let closed = false;

  return {
    accepts: () => !closed,
    send(text) {
      if (!live) return void waiting.push(text);
      const sent = live.steer(text).catch(() => false);
      inFlight.add(sent.then((taken) => taken || waiting.push(text)));
    },
    async during(connection, turn) {
      live = connection;
      try {
        await turn;
      } finally {
        live = undefined;
      }
      await Promise.all(inFlight);
      inFlight.clear();
    },
    take: () => waiting.splice(0).join("\n\n"),
    close() {
      closed = true;
    },
  };
}
