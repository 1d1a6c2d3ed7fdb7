import type { Spawn } from "../../contracts/processes.ts";
import type { Environment } from "../../core/environment.ts";
import { withDirectLoopback } from "../../core/network-settings.ts";
import { findExecutable } from "../../core/paths.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps, Work } from "../context.ts";
import type { Cause } from "../finalization/shell-failures.ts";
import { makeDetours, relinkWorktree } from "../own-code/detours.ts";
import { dialLoopback } from "../sandbox/inbound.ts";
import type { Arrival, WorkspaceProcesses } from "../sandbox/models.ts";
import { type CommandOptions, type CommandResult, runToEnd, shellCommand } from "../structured/commands.ts";

/** The caller's environment, plus what tells the agent, set-up and checks where they are. */
export function workspaceEnvironment(env: Environment, { id, project, workspace: { port } }: Session): Environment {
  const ports = port ? { PORT: String(port), GIGALOOM_PORT: String(port) } : undefined;
  return { ...withDirectLoopback(env), ...ports, GIGALOOM_SESSION: id, GIGALOOM_PROJECT: project };
}

function unconfined(
  deps: ProcessDeps,
  { guest }: Arrival,
  turn: (env: Environment) => Environment,
): WorkspaceProcesses {
  const nothing = async (): Promise<void> => {};
  return {
    spawn: (command, options) => deps.spawn(command, { ...options, env: turn(options.env) }),
    dial: () => dialLoopback(guest?.port ?? 0),
    scratch: deps.folder.scratch,
    ownFolders: [],
    explain: () => [],
    isWaiting: () => false,
    settle: nothing,
    close: nothing,
  };
}

/**
 * The one way to start a process in a session's workspace: an agent, set-up, a check, a command, a preview or a hook.
 * Under the `sandbox` profile it gives confined processes or fails.
 */
export async function openWorkspaceProcesses(
  deps: ProcessDeps,
  work: Work,
  session: Session,
  arrival: Arrival = {},
): Promise<WorkspaceProcesses> {
  const { permissions } = work.settings;
  const detours = await makeDetours(deps.projects, session, work.env, arrival.isSetUp);
  // An agent that has to ask before a command must not come to run its own edits unasked.
  const mustAsk = arrival.occupant !== undefined && (permissions === "ask" || permissions === "workspace");
  const processes =
    permissions === "sandbox"
      ? await deps.sandboxes.open(deps, work, session, arrival, detours)
      : unconfined(deps, arrival, mustAsk ? detours.safe : detours.all);
  // The program is the one on the caller's PATH, whatever the worktree holds.
  const spawn: Spawn = ([name = "", ...args], options) =>
    processes.spawn([findExecutable(name, options.env.PATH) ?? name, ...args], options);
  return { ...processes, spawn };
}

export interface WorkspaceResult extends CommandResult {
  /** What it named and the sandbox kept out, each with its rule. */
  keptOut: Cause[];
}

/** Under this name a set-up's environment is held for its teardown. */
export const setUpOwner = ({ id }: { id: string }): string => `set-up of ${id}`;

function prepareTeardown({ projects, environments }: ProcessDeps, work: Work, session: Session): void {
  const { kind, port } = session.workspace;
  if (kind !== "worktree") return;
  const isSandboxed = work.settings.permissions === "sandbox";
  projects.setUps.noteTerms(session, { sessionId: work.sessionId, isSandboxed, port });
  environments.hold(setUpOwner(session), work.env);
}

/** Runs a shell line, or a program with its arguments, to its end in the session's workspace. */
export async function runInWorkspace(
  deps: ProcessDeps,
  work: Work,
  session: Session,
  command: string | readonly string[],
  options: CommandOptions & Arrival & { label?: string },
): Promise<WorkspaceResult> {
  const processes = await openWorkspaceProcesses(deps, work, session, options);
  try {
    work.signal.throwIfAborted();
    if (options.isSetUp) prepareTeardown(deps, work, session);
    const words = typeof command === "string" ? shellCommand(command) : command;
    const line = typeof command === "string" ? command : command.join(" ");
    const kind = options.isSetUp ? "setup" : "check";
    const name = options.label ?? line;
    const step = { kind, name, work, session, processes, isWaiting: processes.isWaiting } as const;
    const result = await deps.guard.during(step, async (overLimit) => {
      const env = workspaceEnvironment(work.env, session);
      const child = processes.spawn(words, { cwd: session.workspace.path, env });
      return runToEnd(child, options, AbortSignal.any([work.signal, overLimit]));
    });
    if (options.isSetUp && work.settings.permissions !== "sandbox") await relinkWorktree(deps.projects, session);
    if (result.exitCode !== 0) return { ...result, keptOut: processes.explain(`${line}\n${result.tail}`) };
    // A set-up that links or copies a file can miss it and still succeed.
    return { ...result, keptOut: options.isSetUp ? processes.explain(line) : [] };
  } finally {
    await processes.close();
  }
}
