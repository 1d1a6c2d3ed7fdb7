import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessRecord } from "../../contracts/processes.ts";
import { findProcesses, listProcesses, type ProcessRow } from "./process-table.ts";

export const TAG_VARIABLE = "GIGALOOM_PROCESS";
/** Apart from the other, because a person at a terminal is not inside a run. */
export const TERMINAL_VARIABLE = "GIGALOOM_TERMINAL";

// Outside Linux each look starts `ps`.
const POLL_MS = process.platform === "linux" ? 10 : 150;
// Asking comes first, so that an agent can save its conversation. The repeats catch what forked meanwhile.
const ROUNDS = [
  { signal: "SIGTERM", waitMs: 1500 },
  { signal: "SIGKILL", waitMs: 1000 },
  { signal: "SIGKILL", waitMs: 1000 },
  { signal: "SIGKILL", waitMs: 1000 },
] as const;

type Identity = Pick<ProcessRecord, "pid" | "startTime">;

export const identityOf = ({ pid, startTime }: Identity): string => `${pid} ${startTime}`;

async function anyAlive(members: readonly ProcessRow[]): Promise<boolean> {
  const wanted = new Set(members.map(identityOf));
  const present = await findProcesses(members.map(({ pid }) => pid));
  return present.some((row) => wanted.has(identityOf(row)));
}

/** Agents put commands in groups and sessions of their own, so the inherited tag is what finds them all. */
async function membersOf(record: ProcessRecord, known: readonly ProcessRow[]): Promise<ProcessRow[]> {
  const { tag, pid } = record;
  const mark = `${tag.startsWith("term") ? TERMINAL_VARIABLE : TAG_VARIABLE}=${tag}`;
  const identities = new Set([record, ...known].map(identityOf));
  // Most of a machine's processes were there first, and their variables are slow to read.
  const mayDescend = (row: ProcessRow): boolean => row.pid !== process.pid && !row.isOlderThan(record.startTime ?? "");
  const rows = (await listProcesses()).filter(mayDescend);
  const isMember = async (row: ProcessRow) =>
    identities.has(identityOf(row)) || (await row.environment()).includes(mark);
  const belongs = await Promise.all(rows.map(isMember));
  const members = new Set(rows.filter((_, index) => belongs[index]));
  for (const member of members) {
    const leadsOurGroup = member.group === pid || member.group === member.pid;
    for (const row of rows) {
      if (row.parent === member.pid || (leadsOurGroup && row.group === member.group)) members.add(row);
    }
  }
  return [...members];
}

export function send(pid: number, signal: NodeJS.Signals): void {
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
    members = await membersOf(record, members);
    if (members.length === 0) return;
    for (const { pid } of members) send(pid, signal);
    const deadline = performance.now() + waitMs;
    while (performance.now() < deadline && (await anyAlive(members))) await sleep(POLL_MS);
  }
}
