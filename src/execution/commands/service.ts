import type { CommandRequest, Run } from "../../contracts/execution.ts";
import { CANCELED } from "../../runtime/api.ts";
import type { Admit } from "../admission/admission.ts";
import type { ExecutionDeps } from "../context.ts";
import { findRun, whenFinished } from "../runs/service.ts";
import {
  type CheckWithOutput,
  checksOfSession,
  checksWithOutput,
  type ResultDeps,
  type SessionChecks,
} from "./results.ts";

/** Work with no agent: a session's checks, or one program, in its workspace. Each is a run in the session's queue. */
export interface Commands {
  /** Resolves with the run once it is durable. */
  start(request: CommandRequest, idempotencyKey?: string): Promise<Run>;
  /**
   * Runs the checks, after set-up where that is needed or asked for, and resolves when all have ended. A failure is
   * in `run.error`, as `setup_failed` or `check_failed`. If the signal aborts, this cancels the run and rejects.
   */
  check(
    request: Omit<CommandRequest, "program">,
    signal: AbortSignal,
  ): Promise<{ run: Run; checks: CheckWithOutput[] }>;
  /** `limit` keeps that much of the end of each output, in the place of 64 KiB. */
  outputOf(run: Run, limit?: number): CheckWithOutput[];
  /** Takes a session's id, a run's, or a unique prefix of either. */
  checksOf(typed: string): Promise<SessionChecks>;
}

export function createCommands(
  deps: ResultDeps & Pick<ExecutionDeps, "runtime">,
  admit: Admit<CommandRequest>,
): Commands {
  const { sessions, runtime } = deps;

  async function toEnd(request: CommandRequest, signal: AbortSignal): Promise<Run> {
    signal.throwIfAborted();
    const runId = await admit(request);
    try {
      return await whenFinished(sessions, runId, signal);
    } catch (error) {
      await runtime.cancel(runId, CANCELED);
      throw error;
    }
  }

  return {
    start: async (request, idempotencyKey) => findRun(deps, await admit(request, { idempotencyKey })),
    async check(request, signal) {
      const run = await toEnd(request, signal);
      return { run, checks: checksWithOutput(sessions, run) };
    },
    outputOf: (run, limit) => checksWithOutput(sessions, run, limit),
    checksOf: (typed) => checksOfSession(deps, sessions.resolve(typed).session),
  };
}
