import { abortable } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { newId } from "../../core/ids.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { keepEnd } from "../../core/text.ts";
import type { ProcessDeps } from "../context.ts";
import { createRecorder } from "../invocation/persistence.ts";

export type ProgramDeps = Pick<ProcessDeps, "spawn" | "sessions" | "clock" | "logger">;

export interface ProgramOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  input?: string;
  /** Of a longer output, only the end is kept. */
  maxStdoutLength?: number;
  /** Shows it, with its output as it comes, in this session under this name. */
  shownAs?: { sessionId: string; label: string };
}

export interface ProgramResult {
  exitCode: number;
  stdout: string;
  /** The end of both streams, redacted. */
  tail: string;
}

const MAX_STDOUT_LENGTH = 4 * 1024 * 1024;
const TAIL_LENGTH = 4000;

/** Runs one of the user's own programs outside any run: supervised, in their environment, and stoppable. */
export async function runProgram(
  { spawn, sessions, clock, logger }: ProgramDeps,
  command: readonly string[],
  { cwd, env, signal, input, shownAs, maxStdoutLength = MAX_STDOUT_LENGTH }: ProgramOptions,
): Promise<ProgramResult> {
  signal.throwIfAborted();
  const id = newId("call");
  const onFailure = (error: unknown): void => logger.error("Could not record a command's output", error);
  const recorder = shownAs && createRecorder({ sessions, clock, sessionId: shownAs.sessionId, runId: null, onFailure });
  recorder?.hide(secretsIn(env));
  recorder?.fromAgent({ type: "tool.started", data: { id, kind: "command", target: shownAs?.label ?? "" } });

  const child = spawn(command, { cwd, env });
  let stdout = "";
  let tail = "";
  child.stdin.end(input);
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      if (stream === child.stdout) stdout = keepEnd(stdout + text, maxStdoutLength);
      tail = keepEnd(tail + text, TAIL_LENGTH);
      recorder?.fromAgent({ type: "tool.output", data: { id, text } });
    });
  }
  try {
    const exitCode = (await abortable(child.exited, signal)).code ?? 1;
    recorder?.fromAgent({
      type: "tool.finished",
      data: { id, status: exitCode === 0 ? "succeeded" : "failed", exitCode },
    });
    return { exitCode, stdout, tail: createRedactor(secretsIn(env)).text(tail.trim()) };
  } finally {
    await child.stop();
    recorder?.endTurn();
  }
}
