import type { McpRelay } from "../../contracts/extensions.ts";
import type { Conversation, Launch, Turn } from "../../contracts/harness.ts";
import type { WorkspaceProcesses } from "../sandbox/models.ts";
import type { StartedAgent } from "./agents.ts";

export interface SessionAgent extends StartedAgent<Conversation> {
  /** A digest of all that the agent was started with. */
  launchKey: string;
  /** What changes from run to run while the process stays the same. */
  link: { token: string; record: Launch["record"]; approve?: Turn["approve"] };
  processes: WorkspaceProcesses;
  relay: McpRelay | undefined;
}

/** Idle agents, kept so that a follow-up need not start one. */
export interface WarmAgents {
  /** The session's agent, if it is alive and was started the same way. Any other is closed first. */
  take(sessionId: string, launchKey: string): Promise<SessionAgent | undefined>;
  keep(sessionId: string, agent: SessionAgent): void;
  release(sessionId: string): Promise<void>;
  releaseAll(): Promise<void>;
}

export function createWarmAgents({ limit, seconds }: { limit: number; seconds: number }): WarmAgents {
  const idle = new Map<string, { agent: SessionAgent; expiry: NodeJS.Timeout }>();
  // An agent holds its conversation until it has exited, so the next one has to wait for that.
  const closing = new Map<string, Promise<void>>();

  function remove(sessionId: string): SessionAgent | undefined {
    const entry = idle.get(sessionId);
    clearTimeout(entry?.expiry);
    idle.delete(sessionId);
    return entry?.agent;
  }

  async function release(sessionId: string): Promise<void> {
    const closed = remove(sessionId)?.close();
    if (closed) {
      const forgotten = closed.finally(() => closing.delete(sessionId));
      closing.set(sessionId, forgotten);
    }
    await closing.get(sessionId);
  }

  return {
    release,
    async take(sessionId, launchKey) {
      const agent = idle.get(sessionId)?.agent;
      if (agent?.launchKey === launchKey && agent.connection.isAlive() && agent.relay?.isAlive() !== false) {
        return remove(sessionId);
      }
      await release(sessionId);
      return undefined;
    },
    keep(sessionId, agent) {
      idle.set(sessionId, { agent, expiry: setTimeout(release, seconds * 1000, sessionId).unref() });
      const [oldest] = idle.keys();
      if (oldest && idle.size > limit) void release(oldest);
    },
    async releaseAll() {
      await Promise.all([...idle.keys(), ...closing.keys()].map(release));
    },
  };
}
