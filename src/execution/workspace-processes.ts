import type { Environment } from "../core/environment.ts";
import { withDirectLoopback } from "../core/network-settings.ts";
import type { Session } from "../sessions/api.ts";
import type { RunDeps, Work } from "./context.ts";
import type { Occupant, WorkspaceProcesses } from "./sandbox/models.ts";
import { type CommandOptions, type CommandResult, runToEnd, shellCommand } from "./structured/commands.ts";

/** The caller's environment, plus what tells the agent, set-up and checks where they are. */
export function workspaceEnvironment(env: Environment, { id, project, workspace: { port } }: Session): Environment {
  const ports = port ? { PORT: String(port), GIGALOOM_PORT: String(port) } : undefined;
  return { ...withDirectLoopback(env), ...ports, GIGALOOM_SESSION: id, GIGALOOM_PROJECT: project };
}

/**
 * The one way to start a process in a session's workspace: an agent, set-up, a check or a command.
 * Under the `sandbox` profile it gives confined processes or fails.
 */
export async function openWorkspaceProcesses(
  deps: RunDeps,
  work: Work,
  session: Session,
  occupant?: Occupant,
): Promise<WorkspaceProcesses> {
  if (work.settings.permissions === "sandbox") return deps.sandboxes.open(deps, work, session, occupant);
  const nothing = async (): Promise<void> => {};
  return {
    spawn: deps.spawn,
    scratch: deps.folder.scratch,
    observe() {},
    isWaiting: () => false,
    settle: nothing,
    close: nothing,
  };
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
    const result = await runToEnd(child, options, work.signal);
    if (result.exitCode !== 0) {
      processes.observe(words.join(" "), "target");
      processes.observe(result.tail, "output");
    }
    return result;
  } finally {
    await processes.close();
  }
}
