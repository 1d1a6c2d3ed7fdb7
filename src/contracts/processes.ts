import type { Readable, Writable } from "node:stream";
import type { Environment } from "../core/environment.ts";

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface SupervisedProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves once the process has ended and its output was read. It never rejects. */
  exited: Promise<Exit>;
  /** Ends the process and everything that it started. */
  stop(): Promise<void>;
}

export interface SpawnOptions {
  cwd: string;
  env: Environment;
  /** Gives the process Node's message channel as descriptor 3, over which it can hand us sockets. */
  onHandle?(message: unknown, handle: unknown): void;
}

export type Spawn = (command: readonly string[], options: SpawnOptions) => SupervisedProcess;

/** Enough to find a process tree after a crash without mistaking a reused pid for it. */
export interface ProcessRecord {
  /** Also in the environment of the process, where its descendants inherit it. */
  tag: string;
  pid: number | null;
  startTime: string | null;
}

export interface ProcessLedger {
  save(record: ProcessRecord): void;
  remove(tag: string): void;
  list(): ProcessRecord[];
}

/** Records a terminal's process, which `start` makes with these variables added. Gives the way to end its whole tree. */
export type Adopt = <Child extends { pid: number }>(
  start: (marks: Environment) => Child,
) => { child: Child; stop(): Promise<void> };
