import type { CheckResult } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { listOf, quoteLines } from "../core/text.ts";
import type { Session } from "../sessions/api.ts";
import type { JobContext, RunDeps } from "./context.ts";
import { causeOfFailure } from "./shell-failures.ts";
import { runInWorkspace } from "./workspace-processes.ts";

export interface CheckRun {
  result: CheckResult;
  /** The end of its output. */
  tail: string;
}

/** Runs every check, also after one fails, so that the agent and the user see all that is wrong. */
export async function runChecks(
  deps: RunDeps,
  run: JobContext,
  session: Session,
  attempt: number,
): Promise<CheckRun[]> {
  const { clock, projects } = deps;
  const { recorder } = run;
  const finished: CheckRun[] = [];
  if (run.settings.checks.length === 0) return finished;
  recorder.event({ type: "run.phase", data: { phase: "checks" } });
  const tree = session.workspace.revisions ? await projects.workspaces.currentTree(session) : undefined;
  for (const command of run.settings.checks) {
    const id = newId("call");
    const startedAt = clock.elapsed();
    recorder.event({ type: "check.started", data: { id, command, attempt } });
    const onOutput = (text: string): void => recorder.piece("check.output", id, text);
    const { exitCode, tail } = await runInWorkspace(deps, run, session, command, { onOutput }).finally(() =>
      recorder.endStream("check.output", id),
    );
    const result = {
      command,
      passed: exitCode === 0,
      exitCode,
      durationMs: Math.round(clock.elapsed() - startedAt),
      tree,
    };
    recorder.event({ type: "check.finished", data: { id, ...result } });
    const skipped = result.passed ? causeOfFailure(tail, exitCode) : undefined;
    if (skipped) {
      recorder.notice("command_incomplete", `Part of this check did not run. ${skipped.message} ${skipped.remedy}`);
    }
    finished.push(recorder.redact({ result, tail }));
  }
  return finished;
}

export function fixRequest(failed: readonly CheckRun[]): string {
  const reports = failed.map(
    ({ result, tail }) =>
      `The check \`${result.command}\` exited with ${result.exitCode}. Its output ends:\n\n${quoteLines(tail.trim())}`,
  );
  return [...reports, "Fix the cause. Do not weaken the check or the tests."].join("\n\n");
}

export function checkFailure(failed: readonly CheckRun[]): GigaError {
  const endings = listOf(failed.map(({ result }) => `\`${result.command}\` exited with ${result.exitCode}`));
  const cause = failed.map(({ result, tail }) => causeOfFailure(tail, result.exitCode)).find(Boolean);
  if (cause) {
    return new GigaError("check_failed", {
      message: `${endings}. ${cause.message}`,
      remedy: `${cause.remedy} The change is kept, and \`giga check\` runs the checks again.`,
    });
  }
  return new GigaError("check_failed", {
    message: `${endings}.`,
    remedy: 'The change is kept. Go on with `giga run "…" --continue`, and add --fix-attempts N to hand failures back.',
  });
}
