import type { Spawn } from "../contracts/processes.ts";
import type { Environment } from "../core/environment.ts";
import type { Session } from "../sessions/api.ts";
import type { RunContext, RunDeps } from "./context.ts";
import { type CommandOptions, type CommandResult, runToEnd, shellCommand } from "./structured/commands.ts";

/** The work that a process is started for. It needs no agent. */
export type Work = Pick<
  RunContext,
  "runId" | "sessionId" | "project" | "settings" | "env" | "policy" | "rules" | "overseer" | "recorder" | "signal"
>;

/** The caller's environment, plus what tells the agent, set-up and checks where they are. */
export function workspaceEnvironment(env: Environment, { id, project, workspace: { port } }: Session): Environment {
  const ports = port ? { PORT: String(port), GIGALOOM_PORT: String(port) } : undefined;
  return { ...env, ...ports, GIGALOOM_SESSION: id, GIGALOOM_PROJECT: project };
}

export interface WorkspaceProcesses {
  spawn: Spawn;
  /** Call it once the processes have ended. */
  close(): Promise<void>;
}

/** The one way to start a process in a session's workspace: an agent, set-up, a check or a command. */
export async function openWorkspaceProcesses(
  deps: RunDeps,
  _work: Work,
  _session: Session,
): Promise<WorkspaceProcesses> {
  return { spawn: deps.spawn, close: async () => {} };
}

/** Runs a shell line, or a program with its arguments, to its end in the session's workspace. */
export async function runInWorkspace(
  deps: RunDeps,
  work: Work,
  session: Session,
  command: string | readonly string[],
  options: CommandOptions,
): Promise<CommandResult> {
  const processes = await openWorkspaceProcesses(deps, work, session);
  try {
    work.signal.throwIfAborted();
    const words = typeof command === "string" ? shellCommand(command) : command;
    const child = processes.spawn(words, { cwd: session.workspace.path, env: workspaceEnvironment(work.env, session) });
    return await runToEnd(child, options, work.signal);
  } finally {
    await processes.close();
  }
}
