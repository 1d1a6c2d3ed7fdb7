import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessRecord } from "../../contracts/processes.ts";
import { findProcess, listProcesses, type ProcessRow } from "./process-table.ts";

export const TAG_VARIABLE = "GIGALOOM_PROCESS";
/** Apart from the other, because a person at a terminal is not inside a run. */
export const TERMINAL_VARIABLE = "GIGALOOM_TERMINAL";

const POLL_MS = 10;
// Asking comes first, so that an agent can save its conversation. The repeats catch what forked meanwhile.
const ROUNDS = [
  { signal: "SIGTERM", waitMs: 1500 },
  { signal: "SIGKILL", waitMs: 1000 },
  { signal: "SIGKILL", waitMs: 1000 },
  { signal: "SIGKILL", waitMs: 1000 },
] as const;

const isStillAlive = ({ pid, startTime }: ProcessRow): boolean => findProcess(pid)?.startTime === startTime;

/** Agents put commands in groups and sessions of their own, so the inherited tag is what finds them all. */
function membersOf({ tag, pid, startTime }: ProcessRecord, known: readonly ProcessRow[]): ProcessRow[] {
  const rows = listProcesses().filter((row) => row.pid !== process.pid);
  const isKnown = (row: ProcessRow): boolean =>
    known.some((other) => other.pid === row.pid && other.startTime === row.startTime);
  const isRoot = (row: ProcessRow): boolean => row.pid === pid && row.startTime === startTime;
  const members = new Set(
    rows.filter(
      (row) =>
        isRoot(row) ||
        isKnown(row) ||
        row.hasVariable(`${tag.startsWith("term") ? TERMINAL_VARIABLE : TAG_VARIABLE}=${tag}`),
    ),
  );
  for (const member of members) {
    const leadsOurGroup = member.group === pid || member.group === member.pid;
    for (const row of rows) {
      if (row.parent === member.pid || (leadsOurGroup && row.group === member.group)) members.add(row);
    }
  }
  return [...members];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or is no longer ours to end.
  }
}

/** Ends a recorded process and all that it started. A stranger that now has its pid is left alone. */
export async function endProcessTree(record: ProcessRecord): Promise<void> {
  let members: ProcessRow[] = [];
  for (const { signal, waitMs } of ROUNDS) {
    members = membersOf(record, members);
    if (members.length === 0) return;
    for (const { pid } of members) send(pid, signal);
    for (let waited = 0; waited < waitMs && members.some(isStillAlive); waited += POLL_MS) await sleep(POLL_MS);
  }
}
