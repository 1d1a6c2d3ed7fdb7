import type { SessionAccess } from "../contracts/native.ts";
import type { Adopt, Spawn } from "../contracts/processes.ts";
import { timestamp } from "../core/clock.ts";
import { createKeyedLock } from "../core/concurrency.ts";
import { constantError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { CANCELED } from "../runtime/api.ts";
import type { Session } from "../sessions/api.ts";
import { type Admission, createAdmission } from "./admission/admission.ts";
import { createReadiness, type Readiness } from "./admission/readiness.ts";
import { type Commands, createCommands } from "./commands/service.ts";
import type { ExecutionDeps, Spares } from "./context.ts";
import { createCores } from "./limits/cores.ts";
import { createGuard } from "./limits/guard.ts";
import type { Guard } from "./limits/models.ts";
import { createSessionProcesses } from "./limits/session-processes.ts";
import { createSharedSetUps, type SharedSetUps } from "./preparation/shelves.ts";
import { createPreviews, type Previews } from "./preview/service.ts";
import { type HookOptions, isSandboxed, runHook } from "./processes/hooks.ts";
import { type ProgramOptions, type ProgramResult, runProgram } from "./processes/programs.ts";
import { createRemote, type Remote } from "./remote/service.ts";
import { type Controls, createControls } from "./runs/controls.ts";
import { createDelegation, type Delegation } from "./runs/delegation.ts";
import { closeLostRuns, salvageRuns } from "./runs/recovery.ts";
import { executeJob, type RunnerDeps } from "./runs/runner.ts";
import { createRuns, type Runs } from "./runs/service.ts";
import { createSandboxes } from "./sandbox/service.ts";
import { createSessionControl, type SessionControl } from "./sessions/service.ts";
import { createSessionAccess, type TerminalDeps } from "./sessions/terminals.ts";
import { createSpares } from "./spares/service.ts";
import { createAgentStarter } from "./structured/agents.ts";
import { createSupervisor } from "./structured/processes.ts";
import { createWarmAgents } from "./structured/sessions.ts";

const STOPPING = constantError("service_unavailable", () => say("runs.serviceStopping"));

/** Processes outside any run, which a crash of the service cannot leave behind. */
interface Processes {
  spawn: Spawn;
  adopt: Adopt;
  runProgram(command: readonly string[], options: ProgramOptions): Promise<ProgramResult>;
  /** Whether the session's files may run only in the sandbox. */
  isSandboxed(session: Session): boolean;
  runHook(session: Session, command: readonly string[], options: HookOptions): Promise<ProgramResult>;
}

/** The parts of execution. A consumer picks those that it needs. */
export interface Execution {
  runs: Runs;
  commands: Commands;
  previews: Previews;
  controls: Controls;
  sessions: SessionControl;
  delegation: Delegation;
  readiness: Readiness;
  guard: Pick<Guard, "requireRoom">;
  setUps: Pick<SharedSetUps, "share">;
  processes: Processes;
  terminals: SessionAccess;
  remote: Remote;
  /** Ends what a crashed service left running, and only then starts taking runs. */
  recover(): Promise<void>;
  /** Gives the runs in progress this long to finish, interrupts the rest, and ends every agent. */
  stop(graceMs: number): Promise<void>;
}

type Parts = ExecutionDeps & RunnerDeps & TerminalDeps & { spares: Spares };

export function createExecution(given: ExecutionDeps): Execution {
  const { runtime } = given;
  const limits = given.userConfig().service;
  const { spawn, adopt, endAll } = createSupervisor(runtime.processes, given.logger);
  const bySession = createSessionProcesses(runtime.processes);
  const deps: Parts = {
    ...given,
    spawn,
    guard: createGuard(bySession, given),
    cores: createCores(bySession, given),
    sharedSetUps: createSharedSetUps(given.projects),
    sandboxes: createSandboxes(),
    spares: createSpares(given, (request) => admit.command(request)),
    startAgent: createAgentStarter({ spawn, scratch: given.folder.scratch, startSeconds: limits.start_seconds }),
    warmAgents: createWarmAgents({ limit: limits.warm_agents, seconds: limits.warm_seconds }),
    previews: {
      stop: (sessionId) => previews.stop(sessionId),
      follow: (sessionId, permissions) => previews.follow(sessionId, permissions),
    },
    reviews: {
      ensure: (key, turn, signal) =>
        runs.ensure(key, { turn }, { signal, stoppedAt: timestamp(given.clock), purpose: "review" }),
      attemptsOf: (key) => runs.attemptsOf(key),
      async end({ id, sessionId }) {
        // The next service goes on with it.
        if (stopping.signal.aborted) return;
        await runtime.cancel(id, CANCELED);
        await sessions.release(sessionId, []);
      },
    },
    tickets: new Map(),
    live: new Map(),
    inTerminal: new Set(),
  };
  const lock = createKeyedLock();
  const readiness = createReadiness(deps);
  const stopping = new AbortController();
  const remote = createRemote(deps, (run, text) => controls.steer(run, text));
  const planning = { ...deps, readiness, checkLabel: remote.cluster.checkLabel };
  const admit: Admission = createAdmission({ ...planning, lock, stopping: stopping.signal });
  const runs = createRuns(planning, admit);
  const controls = createControls(deps, admit, runs.get);
  const sessions = createSessionControl(deps, lock);
  const commands = createCommands(deps, admit.command);
  const previews = createPreviews({ ...planning, commands, stopping: stopping.signal });

  async function recover(): Promise<void> {
    await endAll();
    await deps.sandboxes.recover(deps);
    runtime.start({
      limit: limits.parallel_runs,
      salvaged: await salvageRuns(deps),
      remote: remote.cluster.dispatcher,
      execute: (job, signal) => executeJob(deps, job, signal),
    });
    closeLostRuns(deps);
    deps.spares.recover();
    remote.restore();
  }

  return {
    runs,
    commands,
    setUps: deps.sharedSetUps,
    previews,
    controls,
    sessions,
    delegation: createDelegation(deps, { admit: admit.turn, run: runs.get, steer: controls.steer }),
    readiness,
    guard: deps.guard,
    processes: {
      spawn,
      adopt,
      runProgram: (command, options) => runProgram(deps, command, options),
      isSandboxed: (session) => isSandboxed(deps, session),
      runHook: (session, command, options) => runHook(deps, session, command, options),
    },
    terminals: createSessionAccess(deps, sessions.whileIdle, lock),
    remote,
    recover,
    async stop(graceMs) {
      stopping.abort(STOPPING);
      await previews.stopAll();
      await deps.spares.stop();
      await runtime.drain(graceMs);
      await deps.warmAgents.releaseAll();
      await endAll();
    },
  };
}
