import type { AttachmentStore } from "../attachments/api.ts";
import type { Run, RunRequest, RunSettings, WorkOrder } from "../contracts/execution.ts";
import type { SkillAccess, ToolAccess } from "../contracts/extensions.ts";
import type { Harness } from "../contracts/harness.ts";
import type { Decision, Profile, Rule, StoredRule } from "../contracts/permissions.ts";
import type { Spawn } from "../contracts/processes.ts";
import type { ModelAccess } from "../contracts/providers.ts";
import type { UserConfig } from "../contracts/settings.ts";
import type { Clock } from "../core/clock.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import type { GigaError } from "../core/errors.ts";
import type { Logger } from "../core/instrumentation.ts";
import type { Message } from "../core/messages/say.ts";
import type { HarnessRegistry } from "../harnesses/api.ts";
import type { ProjectPolicy, Projects } from "../projects/api.ts";
import type { InboxRequest, Pause, RunRef, Runtime } from "../runtime/api.ts";
import type { Session, Sessions } from "../sessions/api.ts";
import type { Environments } from "./admission/environments.ts";
import type { Recorder } from "./invocation/persistence.ts";
import type { Guard } from "./limits/models.ts";
import type { Detours } from "./own-code/detours.ts";
import type { SharedSetUps } from "./preparation/shelves.ts";
import type { Availability } from "./sandbox/availability.ts";
import type { Arrival, WorkspaceProcesses } from "./sandbox/models.ts";
import type { WarmAgents } from "./structured/sessions.ts";

/** What the other contexts give. Each stage names the part that it needs, and only `service.ts` knows them all. */
export interface ExecutionDeps {
  sessions: Sessions;
  runtime: Runtime;
  projects: Projects;
  harnesses: HarnessRegistry;
  attachments: AttachmentStore;
  models: ModelAccess;
  tools: ToolAccess;
  skills: SkillAccess;
  /** The settings that an agent's name stands for in a project. */
  agentSettings(root: string, name: string, env: Environment): Promise<Partial<RunRequest>>;
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  /** Read afresh each time, so that an edit needs no restart. */
  userConfig(): UserConfig;
  /** The environment for runs whose request carries none. */
  serviceEnvironment(): Promise<Environment>;
  environments: Environments;
}

/** What it takes to start a process in a worktree, confined and within the limits. */
export interface ProcessDeps extends Omit<ExecutionDeps, "models" | "skills" | "agentSettings" | "serviceEnvironment"> {
  spawn: Spawn;
  guard: Guard;
  sandboxes: Sandboxes;
  warmAgents: WarmAgents;
}

/** What it takes to set a worktree up and check it. No agent can be started with these. */
export interface CheckDeps extends ProcessDeps {
  cores: Cores;
  sharedSetUps: SharedSetUps;
}

/** What runs and sessions need of the previews. */
export interface PreviewHooks {
  /** Resolves once the session's preview has ended, if it has one. */
  stop(sessionId: string): Promise<void>;
  /** Moves the session's preview into the sandbox or out of it, to match this profile. */
  follow(sessionId: string, permissions: Profile): Promise<void>;
}

/** The runs of a reviewer, which another run waits for. */
export interface ReviewRuns {
  /** Gives the turn of this key once it has ended. One that was cut short goes on. */
  ensure(key: string, turn: RunRequest, signal: AbortSignal): Promise<Run>;
  attemptsOf(key: string): Run[];
  /** Stops the run if it is still going, and removes its session's worktree. */
  end(run: Run): Promise<void>;
}

/** What it takes to put a run into the queue, or back there. */
export interface TicketDeps extends Pick<ExecutionDeps, "sessions" | "runtime" | "clock"> {
  tickets: Map<string, Ticket>;
}

/** A run as it was asked for, secrets included. It lives in memory only. */
export interface Ticket {
  work: WorkOrder;
  prompt: string;
  settings: RunSettings;
  env: Environment;
  variables?: Environment | undefined;
  fromHub?: HubDecisions;
  /** The configuration when the run was accepted. */
  accepted?: Configuration;
}

/** The user's and the project's configuration files, as they were at one moment. */
export interface Configuration {
  userConfig: UserConfig;
  policy: ProjectPolicy;
}

/** On a worker, what the hub decides in the place of this machine's own settings and inbox. */
export interface HubDecisions {
  /** The content that the hub measures the session's change from. */
  start: string | undefined;
  policy: ProjectPolicy;
  approvedFiles: [path: string, digest: string][];
  /** The rules and grants that were added by command, as of the last `refresh`. */
  stored: StoredRule[];
  refresh(): Promise<void>;
  ask(request: Exclude<InboxRequest, { kind: "plan" }>): Promise<Decision>;
}

/** A job in progress: an agent's turn or a command. */
export interface JobContext extends Ticket, RunRef, Configuration {
  /** With the providers' keys, which `env` lacks when the run goes through the gateway. */
  callerEnv: Environment;
  /** Set when the job goes on after a usage limit. */
  pause: Pause | undefined;
  onEnd(release: () => void): void;
  /** What the user's checkout had uncommitted when this was first asked. On a large repository, a look is slow. */
  uncommittedAtStart(): Promise<string[]>;
  /** From the user's and the project's configuration files. */
  rules: Rule[];
  recorder: Recorder;
  signal: AbortSignal;
  /** Stops the run with this as its cause. */
  fail(error: unknown): void;
}

/** An agent's turn in progress. */
export interface RunContext extends JobContext {
  harness: Harness;
  /** The provider's refusal, while that is the last thing that the gateway has had from it. */
  gatewayRefusal?: GigaError | undefined;
}

/** The work that a process is started for. It needs no agent. */
export type Work = Pick<
  RunContext,
  | "runId"
  | "sessionId"
  | "project"
  | "settings"
  | "env"
  | "variables"
  | "userConfig"
  | "policy"
  | "rules"
  | "fromHub"
  | "recorder"
  | "signal"
>;

export interface Sandboxes extends Availability {
  open(
    deps: ProcessDeps,
    work: Work,
    session: Session,
    arrival: Arrival,
    detours: Detours,
  ): Promise<WorkspaceProcesses>;
  /** Hands the sandbox of a warm agent to a new run, or releases that agent when the run needs another. */
  resume(deps: ProcessDeps, work: Work, session: Session): Promise<void>;
  /** After a crash, and before anything outside looks at a worktree. */
  recover(deps: ProcessDeps): Promise<void>;
}

/** Tests that are short of processor time fail. So a check starts only when the cores that it is known to use are free. */
export interface Cores {
  whenFree<T>(work: Work, place: Session, command: string, check: () => Promise<T>): Promise<T>;
}

/** How a run's set-up would run. */
export interface SetupConditions extends Configuration {
  env: Environment;
  settings: Pick<RunSettings, "permissions">;
}

/** Keeps worktrees set up ahead of need, for the projects that ask for them with `spare_worktrees`. */
export interface Spares {
  /** Calls `create` with the id that a new session must have in order to get a spare, if one fits. */
  offer<T>(project: string, conditions: SetupConditions, create: (id: string | undefined) => Promise<T>): Promise<T>;
  /** From now on, and in the background, keeps the project's spares ready for runs like this one. */
  keepReady(project: string, conditions: SetupConditions): void;
  /** Those that are ready. */
  list(): Promise<{ id: string; project: string; path: string; createdAt: string }[]>;
  /** The project gets no new one before its next session. Gives how the teardown failed, if it did. */
  remove(id: string): Promise<Message | null>;
  /** Removes, in the background, what a crash left half made. */
  recover(): void;
  stop(): Promise<void>;
}
