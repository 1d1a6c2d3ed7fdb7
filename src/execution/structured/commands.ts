import { constants } from "node:os";
import type { SupervisedProcess } from "../../contracts/processes.ts";
import { abortable } from "../../core/concurrency.ts";
import { keepEnd } from "../../core/text.ts";

const TAIL_LENGTH = 12_000;

export interface CommandOptions {
  input?: string | undefined;
  keepsInputOpen?: boolean;
  onOutput(text: string, stream: "stdout" | "stderr"): void;
}

export interface CommandResult {
  /** As a shell gives it: 128 plus the signal's number for a command that was killed. */
  exitCode: number;
  /** The end of its output. */
  tail: string;
}

/** A line for the shell. One pipe for both streams keeps their order. */
export function shellCommand(line: string): string[] {
  return ["/bin/sh", "-c", 'exec /bin/sh -c "$0" 2>&1', line];
}

/** Stays with a process until it ends or the signal aborts, and ends whatever it leaves running. */
export async function runToEnd(
  child: SupervisedProcess,
  { input, keepsInputOpen, onOutput }: CommandOptions,
  signal: AbortSignal,
): Promise<CommandResult> {
  let tail = "";
  if (!keepsInputOpen) child.stdin.end(input);
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      tail = keepEnd(tail + text, TAIL_LENGTH);
      onOutput(text, stream);
    });
  }
  try {
    const exit = await abortable(child.exited, signal);
    const signalNumber = exit.signal ? constants.signals[exit.signal] : 0;
    return { exitCode: exit.code ?? 128 + signalNumber, tail };
  } finally {
    await child.stop();
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
