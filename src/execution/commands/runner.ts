import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { joined, say } from "../../core/messages/say.ts";
import { commandLineOf, truncate } from "../../core/text.ts";
import type { Session } from "../../sessions/api.ts";
import type { CheckDeps, JobContext } from "../context.ts";
import { checkFailure, runChecks } from "../finalization/checks.ts";
import { prepareWorkspace } from "../preparation/preparation.ts";
import { runSetupAgain } from "../preparation/renewal.ts";
import { runInWorkspace } from "../processes/workspace.ts";
import type { Progress } from "../runs/progress.ts";

const COMMAND_NOT_FOUND = 127;

// The shell reads none of the words. It finds the program from inside the worktree, and says so when it cannot.
const EXEC = ["/bin/sh", "-c", 'exec "$@"', "giga"];

async function runProgram(deps: CheckDeps, job: JobContext, session: Session, program: string[]): Promise<number> {
  const { recorder } = job;
  const id = newId("call");
  recorder.event({ type: "run.phase", data: { phase: "command" } });
  recorder.fromAgent({ type: "tool.started", data: { id, kind: "command", target: commandLineOf(program) } });
  const { exitCode } = await runInWorkspace(deps, job, session, [...EXEC, ...program], {
    label: job.prompt,
    onOutput(text, stream) {
      if (stream === "stderr") recorder.errorPiece(id, text);
      else recorder.piece("tool.output", id, text);
    },
  });
  const status = exitCode === 0 ? "succeeded" : "failed";
  recorder.fromAgent({ type: "tool.finished", data: { id, status, exitCode } });
  return exitCode;
}

function programFailure(program: string[], exitCode: number): GigaError {
  const exited = say("commands.programExited", { program: truncate(commandLineOf(program), 200), exitCode });
  const advice = exitCode === COMMAND_NOT_FOUND ? say("commands.checkPath") : say("commands.seeLogs");
  return new GigaError("command_failed", joined([exited, advice]));
}

/** Runs a command's program, or its checks, in the session's workspace. It fails by throwing. */
export async function performCommand(deps: CheckDeps, job: JobContext, progress: Progress): Promise<void> {
  const { program, setup } = job.work;
  const { workspace } = deps.sessions.get(job.sessionId);
  const wasSetUp = workspace.state === "ready" && deps.projects.workspaces.exists(workspace);
  const session = await prepareWorkspace(deps, job);
  progress.session = session;
  job.signal.throwIfAborted();
  const setupCommand = job.policy.config.setup;
  if (setup && wasSetUp && setupCommand) await runSetupAgain(deps, job, session, setupCommand);

  if (program) {
    progress.exitCode = await runProgram(deps, job, session, program);
    if (progress.exitCode !== 0) throw programFailure(program, progress.exitCode);
    return;
  }
  const checked = await runChecks(deps, job, session, 1);
  progress.checks = checked.map(({ result }) => result);
  const failed = checked.filter(({ result }) => !result.passed);
  if (failed.length > 0) throw checkFailure(failed);
}
