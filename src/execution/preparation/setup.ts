import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { joined, say } from "../../core/messages/say.ts";
import { keepEnd } from "../../core/text.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps, Work } from "../context.ts";
import { type Cause, causeOfFailure } from "../finalization/shell-failures.ts";
import { runInWorkspace, type WorkspaceResult } from "../processes/workspace.ts";

const SHOWN_OUTPUT_LENGTH = 1000;

/** Why a command failed, where the sandbox or the shell may be the cause. */
export function likelyCause({ runtime }: ProcessDeps, run: Work, result: WorkspaceResult): Cause | undefined {
  const [first] = result.keptOut;
  if (first) return say("sandbox.firstOfCauses", { first, all: joined(result.keptOut) });
  const inShell = causeOfFailure(result.tail, result.exitCode);
  const host = runtime.audit.deniedTo(run).find(({ kind }) => kind === "network")?.target;
  if (inShell || !host || run.settings.permissions !== "sandbox") return inShell;
  return say("sandbox.hostRefused", { host });
}

export async function attemptSetup(
  deps: ProcessDeps,
  run: Work,
  session: Session,
  command: string,
): Promise<WorkspaceResult> {
  const { recorder } = run;
  const id = newId("call");
  recorder.event({ type: "run.phase", data: { phase: "setup" } });
  recorder.fromAgent({ type: "tool.started", data: { id, kind: "setup", target: command } });
  const result = await runInWorkspace(deps, run, session, command, {
    isSetUp: true,
    onOutput: (text) => recorder.piece("tool.output", id, text),
  });
  const { exitCode } = result;
  recorder.fromAgent({
    type: "tool.finished",
    data: { id, status: exitCode === 0 ? "succeeded" : "failed", exitCode },
  });
  const skipped = exitCode === 0 && causeOfFailure(recorder.redact(result.tail), exitCode);
  if (skipped) {
    recorder.notice("command_incomplete", say("commands.setupIncomplete", { cause: skipped }));
  }
  return recorder.redact(result);
}

export function requireSuccess(deps: ProcessDeps, run: Work, command: string, result: WorkspaceResult): void {
  if (result.exitCode === 0) return;
  const likely = likelyCause(deps, run, result);
  const cause = likely ?? say("commands.correctSetup", { file: PROJECT_CONFIG_FILE });
  const failed = say("commands.setupExited", { command, exitCode: result.exitCode });
  const output = keepEnd(result.tail, SHOWN_OUTPUT_LENGTH);
  // The queue's run, as in a rehearsal, is not the user's to retry.
  const next = deps.sessions.get(run.sessionId).purpose === "queue" ? [] : [say("runs.thenRetry")];
  throw new GigaError("setup_failed", joined([joined([failed, cause]), output, ...next], "\n"));
}

/** Runs the project's set-up command in a new worktree, and throws if it fails. */
export async function runSetup(deps: ProcessDeps, run: Work, session: Session, command: string): Promise<void> {
  requireSuccess(deps, run, command, await attemptSetup(deps, run, session, command));
}

/** Also notes the files that it uses, since it holds only until one of them changes. */
export function runWatchedSetup(deps: ProcessDeps, run: Work, session: Session, command: string): Promise<void> {
  return deps.projects.setUps.observe(session, () => runSetup(deps, run, session, command));
}
