import type { RunOutcome } from "../../contracts/execution.ts";
import { hasTurnEnded } from "../../contracts/execution.ts";
import { type GigaError, toGigaError } from "../../core/errors.ts";
import { secretsIn } from "../../core/redaction.ts";
import { type Deferral, ENVIRONMENT_LOST, type Job, outcomeOf } from "../../runtime/api.ts";
import { configurationFor } from "../admission/configuration.ts";
import { performCommand } from "../commands/runner.ts";
import type { JobContext, PreviewHooks, Ticket, TicketDeps } from "../context.ts";
import { type Finalized, saveCheckpoint } from "../finalization/finalization.ts";
import { watchCheckout } from "../invocation/checkout-watch.ts";
import { createRecorder } from "../invocation/persistence.ts";
import { createSteering } from "../invocation/steering.ts";
import { performTurn, type TurnDeps } from "../invocation/turns.ts";
import { causeOfTurnFailure } from "../limits/gateway-limits.ts";
import { deferralFor } from "../limits/pausing.ts";
import { withEarlierWork } from "../limits/resuming.ts";
import { reportUntrusted } from "../preparation/notices.ts";
import { performProof } from "../proof/judging.ts";
import type { LiveRuns, Progress } from "./progress.ts";

export interface RunnerDeps extends TurnDeps, TicketDeps, LiveRuns {
  previews: PreviewHooks;
}

/** A queued run outlives a restart only if the service has the credentials that it had. */
async function ticketFor(deps: RunnerDeps, { runId, payload }: Job): Promise<Ticket> {
  const held = deps.tickets.get(runId);
  deps.tickets.delete(runId);
  if (held) return held;
  const env = await deps.environments.restore(runId, payload.credentials);
  if (!env) throw ENVIRONMENT_LOST;
  return { work: payload.work, prompt: payload.prompt, settings: payload.settings, env };
}

async function perform(deps: RunnerDeps, queued: Job, progress: Progress, stop: AbortController): Promise<void> {
  const { runId, sessionId } = queued;
  const { recorder } = progress;
  const ticket = await ticketFor(deps, queued);
  recorder.hide(secretsIn(ticket.env));
  const { project } = deps.sessions.get(sessionId);
  const { userConfig, policy } = configurationFor(deps, project, ticket, recorder);
  recorder.keepOutput(userConfig.limits.output_mb);
  let uncommitted: Promise<string[]> | undefined;
  const job: JobContext = {
    ...ticket,
    runId,
    sessionId,
    project,
    userConfig,
    policy,
    callerEnv: ticket.env,
    env: ticket.settings.provider ? deps.models.withoutKeys(ticket.env) : ticket.env,
    pause: queued.payload.pause,
    onEnd: (release) => progress.releases.push(release),
    uncommittedAtStart() {
      uncommitted ??= deps.projects.workspaces.uncommittedFiles(project);
      return uncommitted;
    },
    rules: [...userConfig.rules, ...policy.config.rules],
    recorder,
    signal: stop.signal,
    fail: (error) => stop.abort(error),
  };
  progress.job = job;
  reportUntrusted(job);
  // A preview runs what the agent writes, so it must be confined before a confined agent starts.
  const { permissions } = job.settings;
  if (job.work.kind === "turn" || permissions === "sandbox") await deps.previews.follow(sessionId, permissions);
  progress.checkout = watchCheckout(deps, job);
  if (job.work.prove) await performProof(deps, job, progress);
  else if (job.work.kind === "command") await performCommand(deps, job, progress);
  else await performTurn(deps, job, progress);
}

/** Puts the agent away and saves the files, however the run ended. */
async function wrapUp(
  deps: RunnerDeps,
  { job, session, agent, recorder }: Progress,
  failure: GigaError | undefined,
): Promise<Partial<Finalized>> {
  if (agent && job && hasTurnEnded(failure)) deps.warmAgents.keep(job.sessionId, agent);
  else await agent?.close();
  recorder.endTurn();
  if (!job || !session) return {};
  const { native } = deps.sessions.get(session.id);
  const costUsd = recorder.conversationCost.now;
  if (native && costUsd !== undefined) deps.sessions.update(session.id, { native: { ...native, costUsd } });
  return saveCheckpoint(deps, job, session);
}

/** A turn that goes on at its checks has its agent's answer from the run before. */
function earlierAnswer({ sessions }: RunnerDeps, runId: string): string {
  const run = sessions.run(runId);
  return (run?.startsAtChecks && sessions.run(run.retryOf ?? "")?.text) || "";
}

/** Does a leased turn or command, and gives how it ended or when it goes on. A question is never leased. */
export async function executeJob(deps: RunnerDeps, queued: Job, signal: AbortSignal): Promise<RunOutcome | Deferral> {
  const { runId, sessionId } = queued;
  const { pause } = queued.payload;
  const stop = new AbortController();
  signal.addEventListener("abort", () => stop.abort(signal.reason));
  const recorder = createRecorder({
    ...deps,
    sessionId,
    runId,
    metered: Boolean(queued.payload.settings.provider),
    spent: pause?.result.usage,
    onFailure: (error) => stop.abort(error),
  });
  const progress: Progress = {
    recorder,
    steering: createSteering(),
    checks: [],
    trials: new Map(),
    fixes: pause?.fixes ?? 0,
    releases: [],
  };
  const explain = (error: unknown): GigaError => {
    const failure = toGigaError(error);
    if (failure.code === "internal") deps.logger.error(`Run ${runId} hit a bug`, error);
    return failure;
  };

  deps.live.set(runId, progress);
  let failure: GigaError | undefined;
  try {
    await perform(deps, queued, progress, stop);
  } catch (error) {
    failure = causeOfTurnFailure(progress.run, explain(stop.signal.aborted ? stop.signal.reason : error));
  }
  progress.steering.close();
  const [{ violation, ...saved }] = await Promise.all([
    wrapUp(deps, progress, failure).catch((error): Partial<Finalized> => ({ violation: explain(error) })),
    progress.checkout?.report(),
  ]);
  deps.live.delete(runId);
  for (const release of progress.releases) release();
  if (failure && violation) recorder.notice(violation.code, violation);
  failure ??= violation;

  const { run, checks, exitCode, proof } = progress;
  const text = recorder.text() || earlierAnswer(deps, runId);
  const usage = recorder.usage();
  const result = await withEarlierWork(deps, queued, { text, checks, exitCode, usage, ...proof, ...saved });
  const wasCanceled = signal.aborted && toGigaError(signal.reason).code === "canceled";
  const deferral = failure && !wasCanceled && deferralFor(deps, queued, progress, failure, result);
  if (deferral) return deferral;
  const awaitsPlanApproval = !failure && run?.settings.mode === "plan" && !run.fromHub;
  if (awaitsPlanApproval) void deps.runtime.inbox.open(run, { kind: "plan", plan: text });
  const ending = failure ? recorder.redact(outcomeOf(failure)) : { status: "succeeded" as const, error: null };
  return { ...ending, ...result };
}
