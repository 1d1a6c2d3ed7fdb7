import { execFile } from "node:child_process";
import { readdirSync, readFile, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { createLimiter } from "../../core/concurrency.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Opaque. With the pid it names one process, even after the pid is reused. */
  startTime: string;
  /** Whether it surely began before a process with this start time. */
  isOlderThan(startTime: string): boolean;
  /** The processor time that it has used. On Linux, that of the children that it has waited for counts too. */
  cpuSeconds: number;
  /** The real memory that it holds. */
  memoryBytes(): Promise<number>;
  /** Text that holds its variables, as `NAME=value`. */
  environment(): Promise<string>;
}

const KERNEL_THREAD_FLAG = 0x200000;
const KIBIBYTE = 1024;
const TICKS_IN_A_SECOND = 100;

// A machine can have more processes than this one may have open files.
const inTurn = createLimiter(32);

/** Gives "" for a process that has ended, which it can do between any two reads. */
function readProcFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** For files that read the process's own memory, which can keep a reader waiting. The kernel has the others at hand. */
function readSlowFile(path: string): Promise<string> {
  return inTurn(() => promisify(readFile)(`/proc/${path}`, "latin1")).catch(() => "");
}

function bytesIn(table: string, fields: RegExp): number {
  return [...table.matchAll(fields)].reduce((total, [, size]) => total + Number(size) * KIBIBYTE, 0);
}

/** A page that forked workers share counts once among them, and a mapped file not at all, where the kernel tells. */
async function readMemory(pid: number): Promise<number> {
  const share = bytesIn(await readSlowFile(`${pid}/smaps_rollup`), /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm);
  return share || bytesIn(readProcFile(`${pid}/status`), /^VmRSS:\s+(\d+)/gm);
}

let bootId: string | undefined;

function procRow(pid: number): ProcessRow[] {
  const stat = readProcFile(`${pid}/stat`);
  // The program's name comes first and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (stat === "" || fields[0] === "Z" || Number(fields[6]) & KERNEL_THREAD_FLAG) return [];
  const row: ProcessRow = {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    startTime: `${bootId}:${fields[19]}`,
    isOlderThan: (other) => other.startsWith(`${bootId}:`) && Number(fields[19]) < Number(other.split(":")[1]),
    cpuSeconds: fields.slice(11, 15).reduce((total, ticks) => total + Number(ticks), 0) / TICKS_IN_A_SECOND,
    environment: () => readSlowFile(`${pid}/environ`),
    memoryBytes: () => readMemory(pid),
  };
  return [row];
}

function procRows(pids: readonly number[]): ProcessRow[] {
  bootId ??= readProcFile("sys/kernel/random/boot_id").trim();
  return pids.flatMap(procRow);
}

function psRow(line: string): ProcessRow[] {
  const columns = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s+([\d:.]+)\s+[^Z\s]\S*\s+(.{24})/.exec(line);
  const [, pid, parent, group, resident, time = "", startTime] = columns ?? [];
  if (!startTime) return [];
  const row: ProcessRow = {
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    startTime,
    isOlderThan: () => false,
    cpuSeconds: time.split(":").reduce((total, part) => total * 60 + Number(part), 0),
    environment: async () => line,
    memoryBytes: async () => Number(resident) * KIBIBYTE,
  };
  return [row];
}

async function psRows(selection: readonly string[]): Promise<ProcessRow[]> {
  const args = [...selection, "-o", "pid=,ppid=,pgid=,rss=,time=,stat=,lstart=,command="];
  const options = { env: { LC_ALL: "C", TZ: "UTC" }, maxBuffer: 256 * 1024 * 1024 };
  try {
    const { stdout } = await promisify(execFile)("/bin/ps", args, options);
    return stdout.split("\n").flatMap(psRow);
  } catch (error) {
    const noneMatched = error instanceof Error && "code" in error && error.code === 1;
    if (noneMatched) return [];
    throw error;
  }
}

/** The live processes of this machine: from `/proc` on Linux, from `ps` elsewhere. */
export async function listProcesses(): Promise<ProcessRow[]> {
  if (process.platform !== "linux") return psRows(["-axEww"]);
  const names = readdirSync("/proc");
  return procRows(names.filter((name) => /^\d+$/.test(name)).map(Number));
}

/** Those of the processes that are alive. */
export async function findProcesses(pids: readonly number[]): Promise<ProcessRow[]> {
  return process.platform === "linux" ? procRows(pids) : psRows(["-p", pids.join(",")]);
}
