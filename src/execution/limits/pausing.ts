import type { RunResult, RunSettings } from "../../contracts/execution.ts";
import { UsageLimit } from "../../contracts/limits.ts";
import type { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Deferral, ENVIRONMENT_LOST, type Job, type Pause } from "../../runtime/api.ts";
import { credentialsDigest } from "../admission/environments.ts";
import type { ExecutionDeps, JobContext, Ticket, TicketDeps } from "../context.ts";
import type { Progress } from "../runs/progress.ts";
import { accountOf, goesOnAfterLimit, isUsableReset, liftLimit, noteLimit, pauseOf } from "./accounts.ts";

type Deps = Pick<ExecutionDeps, "runtime" | "clock">;

// More than a day of backing off. A request that is too large for its limit is refused for ever.
const MAX_BLIND_TRIES = 60;

/** Another run met the limit, and this one has not asked the provider. */
class AccountPaused extends UsageLimit {}

/** Keeps a run that can wait, or be handed over, from starting on an account that is known to be at its limit. */
export function requireOpenAccount(deps: Deps, { settings }: JobContext): void {
  const pause = goesOnAfterLimit(settings) && pauseOf(deps, settings);
  if (!pause) return;
  const account = accountOf(settings);
  if (pause.isOutage)
    throw new AccountPaused(say("limits.accountDown", { account }), pause.until, "provider_unavailable");
  throw new AccountPaused(say("agents.atUsageLimit", { account }), pause.until);
}

/** A turn that began after a limit and went through shows that the limit is over, as when more was bought. */
export function noteTurnPassed(deps: Deps, { settings }: JobContext, beganAt: number): void {
  if (!liftLimit(deps, settings, beganAt)) return;
  for (const { runId, payload } of deps.runtime.jobs()) {
    if (payload.pause?.until && accountOf(payload.settings) === accountOf(settings)) deps.runtime.resumeNow(runId);
  }
}

/** The successor is not handed over in its turn, so at a limit of its own it waits. */
function handedOver({ successor, ...settings }: RunSettings): RunSettings {
  if (!successor) return settings;
  const { savedAgent: _, instructions: __, routing: ___, routingMessage: ____, ...common } = settings;
  return { ...common, ...successor, account: null, onLimit: "wait" };
}

function ticketOf({ work, prompt, settings, callerEnv, variables, fromHub, accepted }: JobContext): Ticket {
  return { work, prompt, settings, env: callerEnv, variables, fromHub, accepted };
}

/** What a later service must match in order to go on. Null when storage does not hold all of the run. */
function credentialsOf({ payload }: Job, job: JobContext): string | null {
  const isWhole =
    payload.prompt === job.prompt && JSON.stringify(payload.settings.checks) === JSON.stringify(job.settings.checks);
  const hasVariables = Object.keys(job.variables ?? {}).length > 0;
  return isWhole && !hasVariables && !job.fromHub ? credentialsDigest(job.callerEnv) : null;
}

function awaitEnvironment({ runId, payload }: Job, pause: Pause, { recorder }: Progress): Deferral {
  recorder.notice("environment_needed", say("runs.keysLost", { runId }));
  return { ...payload, pause: { ...pause, until: null } };
}

/** Decides whether a run that ended with this failure goes back into the queue. `result` is all of its work so far. */
export function deferralFor(
  deps: TicketDeps,
  queued: Job,
  progress: Progress,
  failure: GigaError,
  result: Partial<RunResult>,
): Deferral | undefined {
  const { job, recorder } = progress;
  const earlier = queued.payload.pause;
  if (failure === ENVIRONMENT_LOST && earlier) return awaitEnvironment(queued, earlier, progress);
  if (!(failure instanceof UsageLimit) || !job) return undefined;

  const now = deps.clock.now();
  const limitEnds = failure instanceof AccountPaused ? failure.resetsAt : noteLimit(deps, job.settings, failure);
  const blindTries = isUsableReset(failure.resetsAt, now) ? 0 : (earlier?.blindTries ?? 0) + 1;
  if (!goesOnAfterLimit(job.settings) || blindTries > MAX_BLIND_TRIES) return undefined;

  const { successor } = job.settings;
  const isOutage = failure.code === "provider_unavailable";
  const settings = handedOver(queued.payload.settings);
  if (successor) {
    recorder.notice(
      "handed_over",
      say("runs.handedOver", { cause: failure, agent: successor.savedAgent ?? successor.agent }),
    );
    recorder.event({ type: "run.handed-over", data: { settings } });
  } else recorder.notice(isOutage ? "outage" : "usage_limit", say("runs.waitsForLimit", { cause: failure }));
  deps.tickets.set(job.runId, { ...ticketOf(job), settings: handedOver(job.settings) });
  const pause = {
    until: successor ? now : (limitEnds ?? now),
    blindTries,
    isOutage,
    hasBegun: Boolean(earlier?.hasBegun || progress.agent),
    fixes: progress.fixes,
    result,
  };
  return { settings, credentials: credentialsOf(queued, job), pause };
}
