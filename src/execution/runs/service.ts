import { dirname } from "node:path";
import { DEMO } from "../../contracts/demo.ts";
import type { Run, RunRequest, RunSettings } from "../../contracts/execution.ts";
import type { AccountLimits } from "../../contracts/limits.ts";
import type { Page } from "../../contracts/serialization.ts";
import { abortable, deferred } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { isNamedBy } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { tokensMatch } from "../../core/security.ts";
import { isPaused } from "../../runtime/api.ts";
import type { RunFilter, Sessions } from "../../sessions/api.ts";
import type { Admission } from "../admission/admission.ts";
import { unpricedAgent } from "../admission/costing.ts";
import { type PlanningDeps, previewRun, type RunPreview } from "../admission/planning.ts";
import type { ExecutionDeps } from "../context.ts";
import { listLimits } from "../limits/accounts.ts";
import { attemptsOf, type Course, courseOf, type EnsureOptions, ensure, fixesIn, type Work } from "./ensuring.ts";
import type { LiveRuns } from "./progress.ts";

/** Starts an agent's turn, and finds runs of every kind. */
export interface Runs {
  start(request: RunRequest, idempotencyKey?: string): Promise<Run>;
  /**
   * Sees the work under this key to its end, and does it once however often it is asked for. After a run that was cut
   * short it starts another, which goes on from the phase that was reached.
   */
  ensure(key: string, work: Work, options: EnsureOptions): Promise<Run>;
  /** The runs that `ensure` has started under this key, oldest first. */
  attemptsOf(key: string): Run[];
  /** The phases that it has entered, in order. */
  courseOf(run: Run): Course;
  /** How often these turns handed a failed check back to their agent. */
  fixesIn(turns: readonly Run[]): number;
  /** An ordinary run, of the scripted agent on a scratch repository. */
  startDemo(env?: Environment): Promise<Run>;
  preview(request: RunRequest): Promise<RunPreview>;
  /** Names the agent and its model, unless it is known that runs with these settings will have a cost. */
  unpriced(settings: RunSettings, env: Environment): Promise<string | undefined>;
  /** Takes a run's id, or a session's for its current run, or a unique prefix of either. */
  get(typed: string): Run;
  /** The same, but a session's id means its latest turn, although a command came after that. */
  getTurn(typed: string): Run;
  list(filter: RunFilter): Page<Run>;
  /** Resolves with the run once it has ended. */
  finished(runId: string, signal: AbortSignal): Promise<Run>;
  /** The usage windows that agents have reported, and the accounts that are paused. */
  limits(): AccountLimits[];
  /** The id of the run in progress whose agent was given this token. */
  withToken(token: string): string | undefined;
}

export async function whenFinished(sessions: Sessions, runId: string, signal: AbortSignal): Promise<Run> {
  const sessionId = sessions.resolve(runId).session.id;
  const ended = deferred<Run>();
  function look(changedSessionId: string): void {
    const run = changedSessionId === sessionId ? sessions.run(runId) : undefined;
    if (run?.finishedAt) ended.resolve(run);
  }
  const stopWatching = sessions.watch(look);
  look(sessionId);
  return abortable(ended.promise, signal).finally(stopWatching);
}

/** The queue owns the status of an unfinished run. The read model follows it, unless the disk is refusing writes. */
function withLiveStatus({ runtime }: Pick<ExecutionDeps, "runtime">, run: Run): Run {
  const job = run.finishedAt ? undefined : runtime.job(run.id);
  if (!job) return run;
  return { ...run, status: isPaused(job) ? "waiting" : job.status };
}

export function findRun(deps: Pick<ExecutionDeps, "sessions" | "runtime">, typed: string): Run {
  const { session, run } = deps.sessions.resolve(typed);
  if (run) return withLiveStatus(deps, run);
  throw new GigaError("not_found", say("runs.sessionHasNoRuns", { sessionId: session.id }));
}

async function demoRequest(
  { projects, serviceEnvironment }: Pick<ExecutionDeps, "projects" | "serviceEnvironment">,
  given?: Environment,
): Promise<RunRequest> {
  const cwd = await projects.createScratch("basket", DEMO.files);
  // The check needs Node, which the caller's PATH may lack although this service runs on it.
  const base = given ?? (await serviceEnvironment());
  const env = { ...base, PATH: `${dirname(process.execPath)}:${base.PATH}` };
  return { prompt: DEMO.prompt, cwd, env, agent: "demo", permissions: "workspace", checks: [DEMO.check] };
}

export function createRuns(deps: PlanningDeps & LiveRuns, admit: Admission): Runs {
  const get: Runs["get"] = (typed) => findRun(deps, typed);
  const finished: Runs["finished"] = (runId, signal) => whenFinished(deps.sessions, runId, signal);
  const ensuring = { sessions: deps.sessions, runtime: deps.runtime, admit, get, finished };
  return {
    get,
    finished,
    ensure: (key, work, options) => ensure(ensuring, key, work, options),
    attemptsOf: (key) => attemptsOf(ensuring, key),
    courseOf: (run) => courseOf(deps.sessions, run),
    fixesIn: (turns) => fixesIn(deps.sessions, turns),
    getTurn(typed) {
      const run = get(typed);
      return (isNamedBy(run.id, typed) ? undefined : deps.sessions.latestTurn(run.sessionId)) ?? run;
    },
    start: async (request, idempotencyKey) => get(await admit.turn(request, { idempotencyKey })),
    startDemo: async (env) => get(await admit.turn(await demoRequest(deps, env))),
    preview: (request) => previewRun(deps, request),
    unpriced: (settings, env) => unpricedAgent(deps, settings, env),
    list(filter) {
      const page = deps.sessions.listRuns(filter);
      return { ...page, items: page.items.map((run) => withLiveStatus(deps, run)) };
    },
    limits: () => listLimits(deps),
    withToken(token) {
      for (const [runId, { agent }] of deps.live) {
        if (agent && tokensMatch(token, agent.link.token)) return runId;
      }
      return undefined;
    },
  };
}
