import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import { ErrorDetail } from "./serialization.ts";

export const SandboxStatus = z.object({
  available: z.boolean(),
  mechanism: z.enum(["bubblewrap", "seatbelt"]).nullable(),
  problem: ErrorDetail.nullable(),
});
export type SandboxStatus = z.infer<typeof SandboxStatus>;

/** A folder in which an agent keeps its settings and its working files side by side. */
export interface AgentHome {
  path: string;
  /** How the names of its working files begin. The sandbox has its own of these. The other entries are read-only. */
  private: string[];
  /** Files that it rewrites and that also hold settings, by name. It works on a copy, which is thrown away. */
  copies?: Record<string, string>;
  /** Nothing can be added to the folder. These files, by name, are shown with this text where they are missing. */
  sealedWith?: Record<string, string>;
}

/** What an agent program needs in order to work inside the sandbox. */
export interface AgentNeeds {
  homes: AgentHome[];
  /** Its conversation, which it may really write. A path that ends in `/` is a folder, made when missing. */
  state: string[];
  /** Files within `state` or its conversations that it must neither read nor replace. Each shows the file of its name in the launch folder. */
  standIns?: string[];
  /** The variables that hold its own key. */
  keys: string[];
  /** The variables that hold its own settings. A name may end in `*`. One that looks secret must be in `keys`. */
  variables?: string[];
  /** Files and folders outside its homes that it reads, such as skills. */
  reads?: string[];
  /** The URLs that it may reach without asking. */
  endpoints: string[];
  /** What it contacts for its own housekeeping, as URLs. Outside a tool call, these are refused without asking. */
  housekeeping: string[];
  env?: Environment;
}

export type ModelAccessNeeds = Partial<Pick<AgentNeeds, "keys" | "variables" | "reads" | "endpoints" | "env">>;

/** A harness without this gets a private home folder, and every host and key of its own from the user's rules. */
export interface SandboxSupport {
  /** Where its logins are. No other program in a sandbox sees these paths. */
  logins(env: Environment): string[];
  /** A folder in which it files the conversations of all projects. Each sandbox shows one of its own there. */
  conversations?(env: Environment): string;
  needs(launch: { env: Environment; cwd: string; conversationId: string | null }): AgentNeeds;
  /**
   * What it also needs in order to reach the model that its own settings choose. A run through the gateway gets none
   * of this. It throws when that way of signing in cannot work in the sandbox.
   */
  modelAccess?(env: Environment, model: string | null): ModelAccessNeeds[];
}
