import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** A process that has ended but that nobody has reaped counts as gone. Tests ask in a loop, and `ps` is slow to start. */
export function isRunning(pid: number): boolean {
  if (process.platform === "linux") {
    try {
      return /^State:\s+[^Z\s]/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
    } catch {
      return false;
    }
  }
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (state.error) throw state.error;
  return /^\s*[^Z\s]/.test(state.stdout);
}

/** The pids of the processes whose command line holds `marker`. Unlike a pid file, this also sees into a sandbox. */
export function pidsWith(marker: string): number[] {
  const { stdout } = spawnSync("ps", ["-axww", "-o", "pid=,args="], { encoding: "utf8" });
  return stdout.split("\n").flatMap((line) => (line.includes(marker) ? Number.parseInt(line, 10) : []));
}

/** It may have ended since it was listed. */
export function endProcess(pid: number): void {
  spawnSync("kill", ["-KILL", String(pid)]);
}

/** A command that runs for minutes, and the text by which `pidsWith` finds the program that it starts. */
export function longCommand(): { command: string; marker: string } {
  const fraction = String(Math.random()).slice(2, 12);
  return { command: `sleep 600.''${fraction}`, marker: `sleep 600.${fraction}` };
}
