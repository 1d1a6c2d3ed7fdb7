import { dirname } from "node:path";
import { DEMO } from "../contracts/demo.ts";
import type { Run, RunRequest } from "../contracts/execution.ts";
import type { SessionAccess } from "../contracts/native.ts";
import type { Adopt, Spawn } from "../contracts/processes.ts";
import type { Page } from "../contracts/serialization.ts";
import { createKeyedLock } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { tokensMatch } from "../core/security.ts";
import type { RunFilter, Session } from "../sessions/api.ts";
import { createAdmission } from "./admission.ts";
import type { ExecutionDeps, RunDeps } from "./context.ts";
import { type Controls, createControls } from "./controls.ts";
import { createDelegation, type Delegation } from "./delegation.ts";
import { type Errand, type ErrandResult, runErrand } from "./errands.ts";
import { type ForkOptions, forkSession } from "./forking.ts";
import { createSessionAccess, requireNotLent } from "./lending.ts";
import { previewRun, type RunPreview } from "./planning.ts";
import { createReadiness, type Readiness } from "./readiness.ts";
import { closeLostRuns, salvageRuns } from "./recovery.ts";
import { type Cluster, createCluster } from "./remote/cluster.ts";
import type { WorkOptions } from "./remote/worker.ts";
import { executeRun, type RunnerDeps } from "./runner.ts";
import { createAgentStarter } from "./structured/agents.ts";
import { createSupervisor } from "./structured/processes.ts";
import { createWarmAgents } from "./structured/sessions.ts";
import { candidatesFor, locate, type Place, type Purpose } from "./targets.ts";
import { whenFinished } from "./waiting.ts";

export interface Execution extends Controls {
  start(request: RunRequest, idempotencyKey?: string): Promise<Run>;
  /** An ordinary run, of the scripted agent on a scratch repository. */
  startDemo(env?: Environment): Promise<Run>;
  /** Takes a run's id, or a session's for its current run, or a unique prefix of either. */
  run(typed: string): Run;
  listRuns(filter: RunFilter): Page<Run>;
  delegation: Delegation;
  cluster: Cluster;
  /** Makes this service a worker for another, until the signal aborts. */
  work(options: WorkOptions, signal: AbortSignal): Promise<void>;
  forTerminals: SessionAccess;
  adopt: Adopt;
  locate(cwd: string): Promise<Place>;
  candidates(cwd: string, purpose: Purpose): Promise<Session[]>;
  fork(sessionId: string, options: ForkOptions): Promise<Session>;
  preview(request: RunRequest): Promise<RunPreview>;
  runErrand(command: readonly string[], errand: Errand): Promise<ErrandResult>;
  /** Refuses while the session has unfinished runs, and admits none until `work` is done. */
  whileIdle<T>(sessionId: string, work: (session: Session) => Promise<T>): Promise<T>;
  releaseAgent(sessionId: string): Promise<void>;
  /** Starts a process that a crash of the service cannot leave behind. */
  spawn: Spawn;
  harnessStatus: Readiness["statusOf"];
  forgetProbes(): void;
  isReady(settings: Partial<RunRequest>, env: Environment): Promise<boolean>;
  /** Resolves with the run once it has ended. */
  finished(runId: string, signal: AbortSignal): Promise<Run>;
  /** The run in progress whose agent was given this token. */
  runWithToken(token: string): string | undefined;
  /** Gives the runs in progress this long to finish, interrupts the rest, and ends every agent. */
  stop(graceMs: number): Promise<void>;
}

function idleSession(deps: RunDeps, sessionId: string): Session {
  requireNotLent(deps, sessionId);
  const [job] = deps.runtime.jobs(sessionId);
  if (!job) return deps.sessions.get(sessionId);
  throw new GigaError("session_busy", {
    message: `This session has a run that is ${job.status}.`,
    remedy: `\`giga wait ${job.runId}\` waits for it, and \`giga cancel ${job.runId}\` stops it.`,
  });
}

async function isReady(
  { harnesses }: RunDeps,
  readiness: Readiness,
  { agent, provider }: Partial<RunRequest>,
  env: Environment,
): Promise<boolean> {
  const harness = harnesses.list().find(({ id }) => id === agent);
  // On a provider, an agent's own sign-in does not matter.
  return harness
    ? (await readiness.statusOf(harness, env, { probe: !provider })).problem === null
    : agent === undefined;
}

async function demoRequest({ projects, serviceEnvironment }: ExecutionDeps, given?: Environment): Promise<RunRequest> {
  const cwd = await projects.createScratch("basket", DEMO.files);
  // The check needs Node, which the caller's PATH may lack although this service runs on it.
  const base = given ?? (await serviceEnvironment());
  const env = { ...base, PATH: `${dirname(process.execPath)}:${base.PATH}` };
  return { prompt: DEMO.prompt, cwd, env, agent: "demo", permissions: "workspace", checks: [DEMO.check] };
}

/** Ends what a crashed service left running, and only then starts taking runs. */
export async function startExecution(given: ExecutionDeps): Promise<Execution> {
  const { sessions, runtime } = given;
  const limits = given.userConfig().service;
  const { spawn, adopt, endAll } = createSupervisor(runtime.processes, given.logger);
  const deps: RunnerDeps = {
    ...given,
    spawn,
    startAgent: createAgentStarter({ spawn, scratch: given.folder.scratch, startSeconds: limits.start_seconds }),
    warmAgents: createWarmAgents({ limit: limits.warm_agents, seconds: limits.warm_seconds }),
    tickets: new Map(),
    live: new Map(),
    lent: new Set(),
  };
  const lock = createKeyedLock();
  const readiness = createReadiness(deps);
  const stopping = new AbortController();
  const cluster = createCluster(deps);
  const planning = { ...deps, readiness, checkLabel: cluster.checkLabel };
  const admit = createAdmission({ ...planning, lock, stopping: stopping.signal });

  // The queue owns the status of an unfinished run. The read model follows it, unless the disk is refusing writes.
  const withLiveStatus = (run: Run): Run =>
    run.finishedAt ? run : { ...run, status: runtime.job(run.id)?.status ?? run.status };

  function run(typed: string): Run {
    const { session, run: found } = sessions.resolve(typed);
    if (found) return withLiveStatus(found);
    throw new GigaError("not_found", {
      message: `${session.id} has no runs.`,
      remedy: "Start one with `giga run --session`.",
    });
  }

  const whileIdle: Execution["whileIdle"] = (sessionId, work) =>
    lock(sessionId, () => work(idleSession(deps, sessionId)));

  await endAll();
  const salvaged = await salvageRuns(deps);
  runtime.start({
    limit: limits.parallel_runs,
    salvaged,
    remote: cluster.dispatcher,
    execute: (job, signal) => executeRun(deps, job, signal),
  });
  closeLostRuns(deps);

  const controls = createControls(deps, admit, run);
  return {
    ...controls,
    cluster,
    work: async (options, signal) =>
      (await import("./remote/worker.ts")).work({ ...deps, steer: controls.steer }, options, signal),
    delegation: createDelegation(deps, { admit, run, steer: controls.steer }),
    run,
    spawn,
    adopt,
    forTerminals: createSessionAccess(deps, whileIdle, lock),
    whileIdle,
    start: async (request, idempotencyKey) => run(await admit(request, { idempotencyKey })),
    startDemo: async (env) => run(await admit(await demoRequest(given, env))),
    listRuns(filter) {
      const page = sessions.listRuns(filter);
      return { ...page, items: page.items.map(withLiveStatus) };
    },
    locate: (cwd) => locate(deps, cwd),
    candidates: async (cwd, purpose) => candidatesFor(deps, await locate(deps, cwd), purpose),
    fork: (sessionId, options) => whileIdle(sessionId, (source) => forkSession(deps, source, options)),
    preview: (request) => previewRun(planning, request),
    runErrand: (command, errand) => runErrand(deps, command, errand),
    releaseAgent: deps.warmAgents.release,
    harnessStatus: readiness.statusOf,
    forgetProbes: readiness.forget,
    isReady: (settings, env) => isReady(deps, readiness, settings, env),
    finished: (runId, signal) => whenFinished(sessions, runId, signal),
    runWithToken: (token) => [...deps.live].find(([, { agent }]) => agent && tokensMatch(token, agent.link.token))?.[0],
    async stop(graceMs) {
      stopping.abort(
        new GigaError("service_unavailable", { message: "The service is stopping.", remedy: "Try again in a moment." }),
      );
      await runtime.drain(graceMs);
      await deps.warmAgents.releaseAll();
      await endAll();
    },
  };
}
