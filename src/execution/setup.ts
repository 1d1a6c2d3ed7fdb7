import { GigaError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { keepEnd } from "../core/text.ts";
import { PROJECT_CONFIG_FILE } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import type { JobContext, RunDeps } from "./context.ts";
import { causeOfFailure } from "./shell-failures.ts";
import { runInWorkspace } from "./workspace-processes.ts";

const SHOWN_OUTPUT_LENGTH = 1000;

function causeInSandbox({ runtime }: RunDeps, run: JobContext): { message: string; remedy: string } | undefined {
  const host = runtime.audit.deniedTo(run).find(({ kind }) => kind === "network")?.target;
  if (!host) return undefined;
  return {
    message: `The sandbox refused a connection to ${host}.`,
    remedy: `If the set-up needs that host, run \`giga rule add allow network ${host}\`.`,
  };
}

/** Runs the project's set-up command in the session's workspace, and throws if it fails. */
export async function runSetup(deps: RunDeps, run: JobContext, session: Session, command: string): Promise<void> {
  const { recorder } = run;
  const id = newId("call");
  recorder.event({ type: "run.phase", data: { phase: "setup" } });
  recorder.fromAgent({ type: "tool.started", data: { id, kind: "setup", target: command } });
  const { exitCode, tail } = await runInWorkspace(deps, run, session, command, {
    onOutput: (text) => recorder.piece("tool.output", id, text),
  });
  const status = exitCode === 0 ? "succeeded" : "failed";
  recorder.fromAgent({ type: "tool.finished", data: { id, status, exitCode } });

  const output = recorder.redact(tail);
  const cause = causeOfFailure(output, exitCode);
  if (exitCode === 0) {
    if (cause) {
      recorder.notice("command_incomplete", `Part of the set-up did not run. ${cause.message} ${cause.remedy}`);
    }
    return;
  }
  const likely = cause ?? causeInSandbox(deps, run);
  const summary = `The set-up command \`${command}\` exited with ${exitCode}. ${likely?.message ?? ""}`.trim();
  throw new GigaError("setup_failed", {
    message: `${summary}\n${keepEnd(output, SHOWN_OUTPUT_LENGTH)}`.trim(),
    remedy: `${likely?.remedy ?? `Correct \`setup\` in ${PROJECT_CONFIG_FILE}.`} Then run \`giga retry\`.`,
  });
}
