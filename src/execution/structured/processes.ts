import { spawn } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import type { Adopt, Exit, ProcessLedger, ProcessRecord, Spawn } from "../../contracts/processes.ts";
import { newId } from "../../core/ids.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { findExecutable } from "../../core/paths.ts";
import { findProcess } from "./process-table.ts";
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
  } catch {
    // It has already ended.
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

  const start: Spawn = ([program = "", ...args], { cwd, env }) => {
    // The tag is saved before the process exists, so no crash can leave one unrecorded.
    const record: ProcessRecord = { tag: newId("proc"), pid: null, startTime: null };
    ledger.save(record);
    const options = { cwd, env: { ...env, PWD: cwd, [TAG_VARIABLE]: record.tag }, detached: true };
    const child = spawn(findExecutable(program, env.PATH) ?? program, args, options);
    child.stdin.on("error", () => {});
    const exited = new Promise<Exit>((resolve) => {
      child.once("error", () => resolve(NOT_STARTED));
      child.once("close", (code, signal) => resolve({ code, signal }));
      child.once("exit", (code, signal) => setTimeout(resolve, OUTPUT_GRACE_MS, { code, signal }).unref());
    });
    if (child.pid) {
      yieldToService(child.pid);
      Object.assign(record, { pid: child.pid, startTime: findProcess(child.pid)?.startTime ?? null });
      ledger.save(record);
    }

    let stopping: Promise<void> | undefined;
    const stop = (): Promise<void> => (stopping ??= end(record));
    void exited.then(stop);
    return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, stop };
  };

  const adopt: Adopt = (begin) => {
    const record: ProcessRecord = { tag: newId("term"), pid: null, startTime: null };
    ledger.save(record);
    const child = begin({ [TERMINAL_VARIABLE]: record.tag });
    ledger.save(Object.assign(record, { pid: child.pid, startTime: findProcess(child.pid)?.startTime ?? null }));
    return { child, stop: () => end(record) };
  };

  return { spawn: start, adopt, endAll: async () => void (await Promise.all(ledger.list().map(end))) };
}
