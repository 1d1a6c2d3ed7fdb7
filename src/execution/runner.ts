import type { CheckResult, RunOutcome } from "../contracts/execution.ts";
import { portableEnvironment } from "../core/environment.ts";
import { type GigaError, toGigaError } from "../core/errors.ts";
import { secretsIn } from "../core/redaction.ts";
import { ENVIRONMENT_LOST, type Job, outcomeOf } from "../runtime/api.ts";
import type { Session } from "../sessions/api.ts";
import { credentialsDigest } from "./admission.ts";
import { checkFailure, fixRequest, runChecks } from "./checks.ts";
import type { RunContext, RunDeps, Ticket } from "./context.ts";
import { openingMessage } from "./continuation.ts";
import { type Finalized, saveCheckpoint } from "./finalization.ts";
import { acquireAgent, conversationOwner, runTurn } from "./invocation.ts";
import { reportLimits, reportUntrusted } from "./notices.ts";
import { createRecorder, type Recorder } from "./persistence.ts";
import { prepareWorkspace } from "./preparation.ts";
import { createSteering, type Steering } from "./steering.ts";
import type { SessionAgent } from "./structured/sessions.ts";
import { snapshotOf } from "./terminals.ts";

/** What the rest of the service can reach of a run in progress. */
export interface LiveRun {
  recorder: Recorder;
  steering: Pick<Steering, "accepts" | "send">;
  run?: RunContext;
  agent?: SessionAgent;
}

export interface RunnerDeps extends RunDeps {
  tickets: Map<string, Ticket>;
  live: Map<string, LiveRun>;
}

interface Progress extends LiveRun {
  steering: Steering;
  session?: Session;
  checks: CheckResult[];
  releases: (() => void)[];
}

/** A queued run outlives a restart only if the service has the credentials that it had. */
async function ticketFor(deps: RunnerDeps, { runId, payload }: Job): Promise<Ticket> {
  const held = deps.tickets.get(runId);
  deps.tickets.delete(runId);
  if (held) return held;
  const env = portableEnvironment(await deps.serviceEnvironment());
  if (credentialsDigest(env) !== payload.credentials) throw ENVIRONMENT_LOST;
  return { prompt: payload.prompt, settings: payload.settings, env };
}

/** Turns and checks, until the checks pass or the attempts run out, and no message from the user is left. */
async function converse(
  deps: RunDeps,
  run: RunContext,
  session: Session,
  agent: SessionAgent,
  progress: Progress,
): Promise<void> {
  const { settings, recorder } = run;
  const { steering } = progress;
  let message = [openingMessage(deps, run, agent.ready.resumed), steering.take()].join("\n\n").trimEnd();
  const enclosures = (settings.attachments ?? []).map(deps.attachments.enclose);
  for (let fixes = 0; ; ) {
    progress.checks = [];
    await steering.during(
      agent.connection,
      runTurn(deps, run, session, agent, { prompt: message, enclosures: enclosures.splice(0) }),
    );
    message = steering.take();
    if (message) continue;

    const checked =
      settings.mode === "edit" && settings.checks.length > 0 ? await runChecks(deps, run, session, fixes + 1) : [];
    const failed = checked.filter(({ result }) => !result.passed);
    progress.checks = checked.map(({ result }) => result);
    message = steering.take();
    if (message) continue;

    if (failed.length > 0 && fixes < settings.fixAttempts) {
      fixes += 1;
      recorder.notice(
        "fix_attempt",
        `Handing the failure back to the agent: attempt ${fixes} of ${settings.fixAttempts}.`,
      );
      message = fixRequest(failed);
      continue;
    }
    steering.close();
    if (failed.length > 0) throw checkFailure(failed);
    return;
  }
}

async function perform(deps: RunnerDeps, job: Job, progress: Progress, stop: AbortController): Promise<void> {
  const { runId, sessionId } = job;
  const ticket = await ticketFor(deps, job);
  progress.recorder.hide(secretsIn(ticket.env));
  const { project } = deps.sessions.get(sessionId);
  const policy = ticket.overseer?.policy ?? deps.projects.trust.policyOf(project);
  const run: RunContext = {
    ...{ ...ticket, runId, sessionId, project, policy },
    harness: deps.harnesses.get(ticket.settings.agent),
    callerEnv: ticket.env,
    env: ticket.settings.provider ? deps.models.withoutKeys(ticket.env) : ticket.env,
    onEnd: (release) => progress.releases.push(release),
    rules: [...deps.userConfig().rules, ...policy.config.rules],
    recorder: progress.recorder,
    signal: stop.signal,
    fail: (error) => stop.abort(error),
  };
  progress.run = run;
  reportUntrusted(run);
  reportLimits(run);
  progress.session = await prepareWorkspace(deps, run);
  run.signal.throwIfAborted();
  progress.agent = await acquireAgent(deps, run, progress.session);
  // Saved before the turn, so that the conversation can be resumed after a crash in the middle of it.
  const native = {
    agent: conversationOwner(run.settings),
    id: progress.agent.ready.id,
    costUsd: run.recorder.conversationCost.before,
    snapshot: snapshotOf(deps, run, progress.session, progress.agent.connection.facts()),
  };
  // A scripted run between two of an agent's leaves that agent's conversation as it is.
  if (run.harness.kind !== "scripted" || !progress.session.native) deps.sessions.update(sessionId, { native });
  await converse(deps, run, progress.session, progress.agent, progress);
}

/** Puts the agent away and saves its work, however the run ended. */
async function wrapUp(
  deps: RunDeps,
  { run, session, agent, recorder }: Progress,
  failure: GigaError | undefined,
): Promise<Partial<Finalized>> {
  const turnEnded = !failure || failure.code === "check_failed";
  if (agent && run && turnEnded) deps.warmAgents.keep(run.sessionId, agent);
  else await agent?.close();
  recorder.endTurn();
  if (!run || !session) return {};
  const { native } = deps.sessions.get(session.id);
  const costUsd = recorder.conversationCost.now;
  if (native && costUsd !== undefined) deps.sessions.update(session.id, { native: { ...native, costUsd } });
  return saveCheckpoint(deps, run, session);
}

export async function executeRun(deps: RunnerDeps, job: Job, signal: AbortSignal): Promise<RunOutcome> {
  const { runId, sessionId } = job;
  const stop = new AbortController();
  signal.addEventListener("abort", () => stop.abort(signal.reason));
  const recorder = createRecorder({
    ...deps,
    sessionId,
    runId,
    metered: Boolean(job.payload.settings.provider),
    onFailure: (error) => stop.abort(error),
  });
  const progress: Progress = { recorder, steering: createSteering(), checks: [], releases: [] };
  const explain = (error: unknown): GigaError => {
    const failure = toGigaError(error);
    if (failure.code === "internal") deps.logger.error(`Run ${runId} hit a bug`, error);
    return failure;
  };

  deps.live.set(runId, progress);
  let failure = await perform(deps, job, progress, stop).then(
    () => undefined,
    (error) => explain(stop.signal.aborted ? stop.signal.reason : error),
  );
  progress.steering.close();
  const { violation, ...saved } = await wrapUp(deps, progress, failure).catch(
    (error): Partial<Finalized> => ({ violation: explain(error) }),
  );
  deps.live.delete(runId);
  for (const release of progress.releases) release();
  if (failure && violation) recorder.notice(violation.code, violation.message);
  failure ??= violation;

  const text = recorder.text();
  if (!failure && progress.run?.settings.mode === "plan" && !progress.run.overseer)
    void deps.runtime.inbox.open(progress.run, { kind: "plan", plan: text });
  const ending = failure ? recorder.redact(outcomeOf(failure)) : { status: "succeeded" as const, error: null };
  return { ...ending, text, checks: progress.checks, usage: recorder.usage(), ...saved };
}
