import type { Socket } from "node:net";
import type { Harness } from "../../contracts/harness.ts";
import type { Spawn } from "../../contracts/processes.ts";
import type { AgentHome } from "../../contracts/sandbox.ts";
import type { Environment } from "../../core/environment.ts";

/** What may be done at a real path and below it. Of two grants the deeper one holds, and at one path the later. */
export interface Grant {
  path: string;
  access: "read" | "write" | "hidden";
  /** A file to show there, in the place of the real one. */
  standIn?: string;
}

/** The files of a sandbox. Whatever no grant covers can be read and not written. */
export interface Layout {
  home: string | undefined;
  /** Where a program that nothing is known about keeps what it adds to the home folder. */
  privateHome: string | undefined;
  agentHomes: AgentHome[];
  grants: Grant[];
  /** The real files in and beside those homes that the agent may write. */
  agentState: Grant[];
  /** Programs and files that must be readable even if they are in a temporary or hidden folder. */
  needed: string[];
}

export interface Address {
  host: string;
  port: number;
}

export interface NetworkAccess {
  /** Resolves once a rule or a person has decided. */
  admit(address: Address): Promise<boolean>;
  /** Loopback ports to offer even while nothing listens on them. */
  namedPorts: number[];
  /** Loopback ports that need no decision: the service, the relay, a local model and the session itself. */
  directPorts: number[];
  /** The session's port, which belongs to what runs inside. */
  ownPort: number | null;
  /** The proxy that the user has set for this address, if any. */
  upstreamFor(address: Address): URL | undefined;
}

/** A started sandbox of the operating system. */
export interface Confinement {
  spawn: Spawn;
  /** Connects to the port in `serves`. */
  dial(): Promise<Socket>;
  close(): void;
}

export interface ConfinementRequest {
  /** `bwrap` or `sandbox-exec`. */
  program: string;
  layout: Layout;
  /** Without it there is no network at all. */
  network: NetworkAccess | undefined;
  /** An empty folder, which the caller removes afterwards. */
  scratch: string;
  spawn: Spawn;
  /** The port of a server inside that the service will connect to. */
  serves?: number | undefined;
}

/** A server that stays in a session's sandbox between its runs. */
export interface Guest {
  port: number;
  /** A run needs the sandbox opened anew. Resolve once the server has ended and its place is closed. */
  onEvicted(): Promise<void>;
}

/** The place of one server's process, inside the sandbox or outside. */
export interface ServerProcess extends Pick<Confinement, "spawn" | "dial"> {
  close(): Promise<void>;
}

/** The agent that a sandbox is opened for. Set-up, checks and commands have none, and so no login or key. */
export interface Occupant {
  harness: Harness;
  /** With its account's variables. */
  env: Environment;
  conversationId: string | null;
  /** Our own servers that it is told about. */
  endpoints: string[];
}

export interface WorkspaceProcesses {
  spawn: Spawn;
  /** A folder that the processes can read, for the files that configure them. */
  scratch: string;
  /** In the sandbox, a folder that they can also write. */
  writableScratch?: string;
  /** Is shown what a process is about to do or has printed, so that a refusal can be explained in the run. */
  observe(text: string, kind: "target" | "output"): void;
  /** Whether a connection is waiting for a person. */
  isWaiting(): boolean;
  /** Takes in what was done so far. Call it before anything outside looks at the workspace. */
  settle(): Promise<void>;
  /** Settles too. Call it once the processes have ended. */
  close(): Promise<void>;
}
