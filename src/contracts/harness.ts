import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import type { Advice, Message } from "../core/messages/say.ts";
import type { Enclosure } from "./attachments.ts";
import type { EventBody } from "./events.ts";
import type { Usage } from "./execution.ts";
import type { McpEndpoint } from "./extensions.ts";
import type { UsageWindow } from "./limits.ts";
import type { Loan, LoginSupport } from "./logins.ts";
import { type Action, ActionKind, type Decision, type Mode, type Profile, type Question } from "./permissions.ts";
import type { InstallTarget } from "./plugins.ts";
import type { Spawn } from "./processes.ts";
import type { ModelRoute } from "./providers.ts";
import type { SandboxSupport } from "./sandbox.ts";

export const Capabilities = z.object({
  model: z.boolean().describe("Takes --model"),
  effort: z.boolean().describe("Takes --effort"),
  enforces: z.array(ActionKind).describe("What the agent can be made to ask about every time, so that rules hold"),
  sandbox: z.boolean().describe("Confines commands to the worktree by itself"),
  forgetsUnfinishedTurns: z.boolean(),
});
export type Capabilities = z.infer<typeof Capabilities>;

const CONFINED: readonly ActionKind[] = ["edit", "read", "network"];

/** The actions for which rules hold. The sandbox holds some whether or not the agent asks. */
export function enforcedActions({ enforces }: Capabilities, profile: Profile): ActionKind[] {
  if (profile !== "sandbox") return enforces;
  return ActionKind.options.filter((kind) => enforces.includes(kind) || CONFINED.includes(kind));
}

/** What a running agent says about itself. */
export const AgentFacts = z.object({
  version: z.string().nullable(),
  model: z.string().nullable(),
  models: z.array(z.object({ id: z.string(), name: z.string(), efforts: z.array(z.string()) })),
  commands: z.array(z.object({ name: z.string(), description: z.string() })),
  features: z
    .array(z.object({ name: z.string(), neededFor: z.string(), present: z.boolean() }))
    .optional()
    .describe("The parts of its protocol that GigaLoom uses, when it was inspected"),
});
export type AgentFacts = z.infer<typeof AgentFacts>;

/** Token counts add to the run's; the rest replace earlier values. */
export interface UsageReport extends Partial<Omit<Usage, "costUsd">> {
  /** Agents report cost as a running total for their conversation. */
  conversationCostUsd?: number;
}

export type HarnessEvent =
  | EventBody<"message.delta" | "reasoning.delta" | "tool.started" | "tool.output" | "tool.finished">
  | EventBody<"plan.updated" | "notice">
  | { type: "usage"; data: UsageReport }
  | { type: "windows"; data: UsageWindow[] };

export interface Turn {
  prompt: string;
  enclosures: readonly Enclosure[];
  mode: Mode;
  permissions?: Profile;
  /** Whether an agent with a sandbox may run what that confines without asking. */
  trustSandbox: boolean;
  emit(event: HarnessEvent): void;
  /** Resolves once a rule or the user has decided. */
  approve(action: Action): Promise<Decision>;
  /** Resolves with the user's answer, or with nothing when they gave none. */
  ask(question: Question): Promise<string | undefined>;
}

export interface Launch {
  cwd: string;
  env: Environment;
  model: string | null;
  effort: string | null;
  /** Whether the agent may load the project's own hooks and MCP servers. */
  projectTrusted: boolean;
  /** Set when the run goes through the gateway. */
  route?: ModelRoute | undefined;
  /** Set when the harness has `login` and the run uses it. */
  loan?: Loan | undefined;
  /** The agent need not ask before it calls these: they ask for themselves. */
  mcp?: readonly McpEndpoint[] | undefined;
  /** It runs inside GigaLoom's sandbox, where one of its own is not needed and cannot start. */
  sandboxed?: boolean | undefined;
  /** A private folder for files that configure this launch. */
  scratch: string;
  /** In the sandbox, the agent can only read `scratch`. It can write this folder, which goes when it ends. */
  writableScratch?: string | undefined;
  /** In the sandbox, where the folder of its `conversations` really is. */
  conversations?: string | undefined;
  spawn: Spawn;
  /** Keeps a protocol record for `giga logs --raw`. */
  record(direction: "sent" | "received" | "stderr", record: unknown): void;
}

export interface Conversation {
  /** The agent's own id for it. */
  id: string;
  resumed: boolean;
}

/** A started agent program. Its processes belong to whoever supplied `Launch.spawn`. */
export interface AgentConnection {
  /** Resumes the conversation, or starts a new one when the agent no longer has it. */
  open(conversationId: string | null): Promise<Conversation>;
  facts(): AgentFacts;
  /** Asks the agent for its models and commands, and fails when it is signed out. */
  inspect(): Promise<AgentFacts>;
  /** Resolves when the agent is done or was interrupted, and rejects with a `GigaError` when it failed. */
  runTurn(turn: Turn): Promise<void>;
  /** Adds a message to the running turn. False means that the turn was already over. */
  steer(text: string): Promise<boolean>;
  interrupt(): Promise<void>;
  isAlive(): boolean;
}

export interface Harness {
  id: string;
  name: string;
  kind: "builtin" | "added" | "plugin" | "scripted";
  /** The program and its arguments; empty when the harness starts none. */
  command: readonly string[];
  installHint: Hint;
  signInHint: Hint;
  capabilities: Capabilities;
  /** Project files and folders through which this agent would run the project's code. */
  projectFiles: readonly string[];
  /** The files that it reads as instructions. Of each group, only the first that exists counts. */
  instructionFiles?(env: Environment): string[][];
  /** What to add to its command and environment so that it uses the gateway, with no change to its own settings. */
  route?(
    route: ModelRoute,
    launch: Pick<Launch, "env" | "scratch" | "writableScratch">,
  ): { args: string[]; env: Environment };
  needsProvider?: boolean;
  /** It says what its turns cost, whatever the model. */
  reportsCost?: boolean;
  /** How it keeps a login in a folder of our choice, and its own commands for signing in and out. */
  accounts?: {
    environment(folder: string): Environment;
    /** Matches the variables that would take it to another endpoint than the account's. */
    overriddenBy?: RegExp;
    login: string[];
    logout: string[];
  };
  /** How a login that expires is read and renewed. Without this the agent is left to do that itself. */
  login?: LoginSupport;
  /** Where it keeps MCP servers, skills and plugins of its own. */
  installs?: InstallTarget;
  /** Where it keeps its conversations, and the arguments that open one in its own terminal UI. */
  terminal?: {
    home(env: Environment): string;
    resume(conversationId: string): string[];
    /** For an agent whose conversations cannot be copied one by one: the variables that make it read this folder's. */
    readingFrom?(folder: string): Environment;
  };
  /** What it needs under the `sandbox` profile. */
  sandbox?: SandboxSupport;
  connect(launch: Launch): Promise<AgentConnection>;
}

/** What a provider answered to a request that failed. It has no status when the provider was not reached. */
export interface ProviderRefusal {
  message: string;
  status: number | null;
}

/** A plugin gives plain words. Ours come from the catalog, when they are needed. */
export type Hint = string | (() => Advice);

export const adviceOf = (hint: Hint): Message => (typeof hint === "string" ? { message: "", remedy: hint } : hint());
