import type { Socket } from "node:net";
import type { Harness } from "../../contracts/harness.ts";
import type { Spawn } from "../../contracts/processes.ts";
import type { AgentHome } from "../../contracts/sandbox.ts";
import type { Environment } from "../../core/environment.ts";
import type { Cause } from "../finalization/shell-failures.ts";

/** What may be done at a real path and below it. Of two grants the deeper one holds, and at one path the later. */
export interface Grant {
  path: string;
  access: "read" | "write" | "hidden";
  /** A file or folder to show there, in the place of the real one. */
  standIn?: string;
  /** The names of the folder's entries that are left out. */
  except?: string[];
}

export interface Link {
  path: string;
  target: string;
}

/** The files of a sandbox. Whatever no grant covers is not there. */
export interface Layout {
  /** The private `folder` stands at the user's own home `path`. */
  home: { path: string; folder: string };
  grants: Grant[];
  /** The links on the way to what is shown, and those that lead from the checkout to the worktree. */
  links: Link[];
  /** The only Unix sockets that can be reached, since a rule names each. */
  sockets: string[];
  agentHomes: AgentHome[];
  /** The real files in and beside those homes that the agent may write. */
  agentState: Grant[];
}

export interface Address {
  host: string;
  port: number;
}

/** How a program leaves the sandbox: with a plain request, or through a tunnel. */
export type Passage = "http" | "tunnel";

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
  upstreamFor(address: Address, passage: Passage): URL | undefined;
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

/** A process in a session's sandbox that belongs to no run: a preview's server, or a git hook. */
export interface Guest {
  /** Where it serves, if it does. */
  port?: number;
  /** A run needs the sandbox opened anew. Resolve once the server has ended and its place is closed. */
  onEvicted(): Promise<void>;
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

/** Who is about to run in a workspace. With none of these, it is a check or a command. */
export interface Arrival {
  occupant?: Occupant | undefined;
  guest?: Guest | undefined;
  isSetUp?: boolean | undefined;
}

export interface WorkspaceProcesses extends Pick<Confinement, "spawn" | "dial"> {
  /** A folder that the processes can read, for the files that configure them. */
  scratch: string;
  /** In the sandbox, a folder that they can also write. */
  writableScratch?: string;
  /** The folders besides the workspace that only these processes write, such as the sandbox's home. */
  ownFolders: string[];
  /** Names what a command or its output mentions and the sandbox kept out, each with its rule. The run is told too. */
  explain(text: string): Cause[];
  /** Whether a connection is waiting for a person. */
  isWaiting(): boolean;
  /** Takes in what was done so far. Call it before anything outside looks at the workspace. */
  settle(): Promise<void>;
  /** Settles too. Call it once the processes have ended. */
  close(): Promise<void>;
}
