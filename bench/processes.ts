import { listProcesses } from "../src/execution/structured/process-table.ts";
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
