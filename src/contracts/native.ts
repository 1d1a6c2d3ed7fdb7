import * as z from "zod";
import type { Environment } from "../core/environment.ts";

/** How an agent was last started on a conversation. */
export const LaunchSnapshot = z.object({
  agent: z.string(),
  version: z.string().nullable(),
  model: z.string().nullable(),
  account: z.string().nullable().describe("The folder of its login and conversations"),
  folder: z.string(),
});
export type LaunchSnapshot = z.infer<typeof LaunchSnapshot>;

/** Something said or done in an agent's own program. */
export const NativeMessage = z.object({ role: z.enum(["user", "agent", "tool"]), text: z.string(), time: z.string() });
export type NativeMessage = z.infer<typeof NativeMessage>;

export interface Transcript {
  agent: string;
  id: string;
  messages: NativeMessage[];
}

/** One prompt, which is the first message, and all that followed it. */
export interface NativeTurn {
  runId: string;
  messages: NativeMessage[];
}

/** A session's conversation, while the agent's own terminal UI has it. */
export interface TerminalHandover {
  command: string[];
  cwd: string;
  env: Environment;
  conversationId: string;
  /** Where the agent will save what is said. */
  home: string;
  recorded: LaunchSnapshot | undefined;
  planned: LaunchSnapshot;
  release(): void;
}

/** What terminals and imports need from sessions. */
export interface SessionAccess {
  /** Makes the worktree if it is missing. */
  placeOf(sessionId: string, env: Environment): Promise<{ cwd: string; env: Environment }>;
  /** No run is admitted until the handover is released. */
  handOver(sessionId: string, env: Environment, model: string | undefined): Promise<TerminalHandover>;
  /** Adds the turns that the session lacks, and saves the files as they are now. Gives how many were added. */
  pickUp(sessionId: string, agent: string, turns: NativeTurn[]): Promise<number>;
  /** The same for a conversation that began elsewhere. It makes the session if that is missing. */
  import(session: { id: string; project: string }, agent: string, turns: NativeTurn[]): Promise<number>;
}
