import { constants } from "node:os";
import type { Spawn } from "../../contracts/processes.ts";
import { abortable } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { keepEnd } from "../../core/text.ts";

const TAIL_LENGTH = 12_000;

export interface CommandOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** Runs one of the user's shell commands, and ends whatever it leaves running. */
export async function runShellCommand(
  spawn: Spawn,
  command: string,
  { cwd, env, signal, onOutput }: CommandOptions,
): Promise<{ exitCode: number; tail: string }> {
  signal.throwIfAborted();
  // One pipe for both streams keeps their order.
  const child = spawn(["/bin/sh", "-c", 'exec /bin/sh -c "$0" 2>&1', command], { cwd, env });
  let tail = "";
  child.stdin.end();
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    tail = keepEnd(tail + text, TAIL_LENGTH);
    onOutput(text);
  });
  try {
    const exit = await abortable(child.exited, signal);
    return { exitCode: exit.code ?? 128 + (exit.signal ? constants.signals[exit.signal] : 0), tail };
  } finally {
    await child.stop();
    child.stdout.destroy();
  }
}
