import { randomUUID } from "node:crypto";
import type { AgentConnection, AgentFacts, Capabilities, Turn } from "../../contracts/harness.ts";
import { ActionKind } from "../../contracts/permissions.ts";
import { VERSION } from "../../core/version.ts";

export const SCRIPTED_CAPABILITIES: Capabilities = {
  model: false,
  effort: false,
  enforces: ActionKind.options,
  sandbox: false,
  forgetsUnfinishedTurns: false,
};

/** The connection of a harness that runs inside the service and remembers nothing. */
export function connectInProcess(play: (turn: Turn, signal: AbortSignal) => Promise<void>): AgentConnection {
  const facts: AgentFacts = { version: VERSION, model: null, models: [], commands: [] };
  let current = new AbortController();
  return {
    open: async (id) => ({ id: id ?? randomUUID(), resumed: id !== null }),
    facts: () => facts,
    inspect: async () => facts,
    runTurn(turn) {
      current = new AbortController();
      const { signal } = current;
      return play(turn, signal).catch((error) => {
        if (!signal.aborted) throw error;
      });
    },
    steer: async () => false,
    interrupt: async () => current.abort(),
    isAlive: () => true,
  };
}
