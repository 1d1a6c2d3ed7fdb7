import { findProcesses, listProcesses } from "../src/execution/structured/process-table.ts";
import { processFigure } from "../tests/support/history.ts";

export async function descendantsOf(ancestor: number): Promise<number[]> {
  const rows = await listProcesses();
  const below = (pid: number): number[] =>
    rows.flatMap((row) => (row.parent === pid ? [row.pid, ...below(row.pid)] : []));
  return below(ancestor);
}

export function residentMegabytes(pids: readonly number[]): number {
  return pids.reduce((sum, pid) => sum + processFigure(pid, "status", "VmRSS"), 0) / 1024;
}

/** Of a process, with all the programs that it has run or still runs. */
export async function processorMs(ancestor: number): Promise<number> {
  const rows = await findProcesses([ancestor, ...(await descendantsOf(ancestor))]);
  return rows.reduce((sum, { cpuSeconds }) => sum + cpuSeconds * 1000, 0);
}
