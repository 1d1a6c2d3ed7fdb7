import { type ChildProcessWithoutNullStreams, type StdioOptions, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";
import type { Adopt, Exit, ProcessLedger, ProcessRecord, Spawn } from "../../contracts/processes.ts";
import { newId } from "../../core/ids.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { findExecutable } from "../../core/paths.ts";
import { findProcesses } from "./process-table.ts";
import { endProcessTree, TAG_VARIABLE, TERMINAL_VARIABLE } from "./supervision.ts";

const NICENESS = 5;
const NOT_STARTED: Exit = { code: 127, signal: null };
// A descendant can hold the output pipes open long after the process itself has ended.
const OUTPUT_GRACE_MS = 200;

export interface Supervisor {
  spawn: Spawn;
  adopt: Adopt;
  /** Ends whatever the ledger still lists, which at start is what a crashed service left. */
  endAll(): Promise<void>;
}

/** Agents and their builds can fill every core. Status, approvals and Stop must still answer at once. */
function yieldToService(pid: number): void {
  try {
    setPriority(pid, Math.min(constants.priority.PRIORITY_LOW, getPriority() + NICENESS));
    // Linux often shares the processor between process sessions first, and a priority then counts only within one.
    writeFileSync(`/proc/${pid}/autogroup`, String(NICENESS), { flag: "r+" });
  } catch {
    // It has already ended, or this system has no such groups.
  }
}

export function createSupervisor(ledger: ProcessLedger, logger: Logger): Supervisor {
  async function end(record: ProcessRecord): Promise<void> {
    try {
      await endProcessTree(record);
      ledger.remove(record.tag);
    } catch (error) {
      logger.error(`Could not clean up after process ${record.pid}`, error);
    }
  }

  /** Completes the record of a process that has just started, and gives the way to end its tree. */
  function track(tag: string, pid: number | undefined): () => Promise<void> {
    const record: ProcessRecord = { tag, pid: pid ?? null, startTime: null };
    const identified = identify(record).catch((error) => logger.error(`Could not record process ${pid}`, error));
    let stopping: Promise<void> | undefined;
    return () => {
      stopping ??= identified.then(() => end(record));
      return stopping;
    };
  }

  async function identify(record: ProcessRecord): Promise<void> {
    if (record.pid === null) return;
    const [row] = await findProcesses([record.pid]);
    // By now it may have ended, and a stranger may have its pid.
    if (row?.parent !== process.pid) return;
    record.startTime = row.startTime;
    ledger.save(record);
  }

  /** The tag is saved before the process exists, so no crash can leave one unrecorded. */
  function reserveTag(kind: "proc" | "term"): string {
    const tag = newId(kind);
    ledger.save({ tag, pid: null, startTime: null });
    return tag;
  }

  const start: Spawn = ([program = "", ...args], { cwd, env, onHandle }) => {
    const tag = reserveTag("proc");
    const stdio: StdioOptions = onHandle ? ["pipe", "pipe", "pipe", "ipc"] : "pipe";
    const options = { cwd, env: { ...env, PWD: cwd, [TAG_VARIABLE]: tag }, detached: true, stdio };
    // Node's types promise the three streams only when there is no fourth.
    const child = spawn(findExecutable(program, env.PATH) ?? program, args, options) as ChildProcessWithoutNullStreams;
    if (onHandle) child.on("message", onHandle);
    child.stdin.on("error", () => {});
    const exited = new Promise<Exit>((resolve) => {
      child.once("error", () => resolve(NOT_STARTED));
      child.once("close", (code, signal) => resolve({ code, signal }));
      child.once("exit", (code, signal) => {
        // Timers run before pipes are read, so after a stall the output gets one more turn.
        setTimeout(() => setImmediate(resolve, { code, signal }), OUTPUT_GRACE_MS).unref();
      });
    });
    if (child.pid) yieldToService(child.pid);
    const stop = track(tag, child.pid);
    void exited.then(stop);
    return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, stop };
  };

  const adopt: Adopt = (begin) => {
    const tag = reserveTag("term");
    const child = begin({ [TERMINAL_VARIABLE]: tag });
    return { child, stop: track(tag, child.pid) };
  };

  async function endAll(): Promise<void> {
    await Promise.all(ledger.list().map(end));
  }

  return { spawn: start, adopt, endAll };
}
