import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Opaque. With the pid it names one process, even after the pid is reused. */
  startTime: string;
  hasVariable(assignment: string): boolean;
}

/** A process can end between any two reads. */
function readProcFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    return "";
  }
}

let bootId: string | undefined;

function procRow(pid: number): ProcessRow | undefined {
  const stat = readProcFile(pid, "stat");
  // The program's name comes first and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (stat === "" || fields[0] === "Z") return undefined;
  bootId ??= readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    startTime: `${bootId}:${fields[19]}`,
    hasVariable: (assignment) => readProcFile(pid, "environ").includes(assignment),
  };
}

function psRows(): ProcessRow[] {
  const options = { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" }, maxBuffer: 256 * 1024 * 1024 } as const;
  const lines = execFileSync("/bin/ps", ["-axEww", "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="], options).split(
    "\n",
  );
  return lines.flatMap((line) => {
    const [, pid, parent, group, startTime] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.{24})/.exec(line) ?? [];
    if (!startTime) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startTime,
      hasVariable: (text) => line.includes(text),
    };
  });
}

/** The live processes of this machine: from `/proc` on Linux, from `ps` elsewhere. */
export function listProcesses(): ProcessRow[] {
  if (process.platform !== "linux") return psRows();
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? (procRow(Number(name)) ?? []) : []));
}

export function findProcess(pid: number): ProcessRow | undefined {
  return process.platform === "linux" ? procRow(pid) : psRows().find((row) => row.pid === pid);
}
