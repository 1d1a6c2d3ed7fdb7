import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isFinal, RunOutcome } from "../../contracts/execution.ts";
import { ProjectConfig } from "../../contracts/settings.ts";
import { abortable, createLimiter } from "../../core/concurrency.ts";
import { type Environment, pickEnvironment, portableEnvironment } from "../../core/environment.ts";
import { messageOf, toGigaError } from "../../core/errors.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { CANCELED, isRefusal, LEASE_LOST, outcomeOf } from "../../runtime/api.ts";
import { checkMachine, type MachineDeps } from "../admission/machine.ts";
import type { ExecutionDeps, HubDecisions, TicketDeps } from "../context.ts";
import type { Controls } from "../runs/controls.ts";
import type { LiveRuns } from "../runs/progress.ts";
import { whenFinished } from "../runs/service.ts";
import { HUBS_OWN, type HubLink, isLogged, type WorkerResult } from "./protocol.ts";
import { sentRef } from "./results.ts";
import { type MirrorDeps, mirrorSession, placeSkills, type RemoteRun } from "./session-mirror.ts";

const RETRY_MS = 500;
// How long a run that was stopped goes on trying to hand in its work.
const FAREWELL_MS = 8000;
const BATCH_BYTES = 2 ** 21;

export interface WorkerDeps
  extends TicketDeps,
    LiveRuns,
    MirrorDeps,
    MachineDeps,
    Pick<ExecutionDeps, "harnesses" | "serviceEnvironment" | "userConfig" | "logger"> {
  steer: Controls["steer"];
}

async function persist<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (; ; await sleep(RETRY_MS, undefined, { signal })) {
    try {
      return await abortable(work(), signal);
    } catch (error) {
      if (isRefusal(error) || signal.aborted) throw error;
    }
  }
}

/** The worker's own log is the buffer, so a cut link costs no memory and loses no event. */
function createForwarder(
  { sessions }: WorkerDeps,
  { runId, sessionId, hub }: RemoteRun,
  signal: AbortSignal,
): () => Promise<void> {
  const inOrder = createLimiter(1);
  let sent = sessions.lastSeq(sessionId);
  let logged = 0;
  return () =>
    inOrder(async () => {
      while (sent < sessions.lastSeq(sessionId)) {
        let bytes = 0;
        const events = sessions.eventPage(sessionId, { after: sent, limit: 2000 }).items.filter((event, index) => {
          bytes += JSON.stringify(event).length;
          return index === 0 || bytes < BATCH_BYTES;
        });
        const wanted = events.filter(({ type }) => !HUBS_OWN.test(type));
        if (wanted.length > 0) await persist(() => hub.events(runId, wanted, logged), signal);
        logged += wanted.filter(isLogged).length;
        sent = events.at(-1)?.seq ?? Infinity;
      }
    });
}

async function hubDecisionsFor(
  { runId, assignment: { setup, rules, approvedFiles, testFiles, start }, hub }: RemoteRun,
  flush: () => Promise<void>,
  signal: AbortSignal,
): Promise<HubDecisions> {
  const trust = { trusted: true, changed: false, settings: [], settingMessages: [], files: [], digest: "" };
  const fromHub: HubDecisions = {
    policy: { trust, config: ProjectConfig.parse({ setup, rules, test_files: testFiles }) },
    start,
    approvedFiles,
    stored: [],
    async refresh() {
      fromHub.stored = await persist(() => hub.rules(runId), signal);
    },
    async ask(request) {
      const key = randomUUID();
      await flush();
      for (;;) {
        const decision = await persist(() => hub.ask(runId, key, request), signal);
        if (decision) return decision;
      }
    },
  };
  await fromHub.refresh();
  return fromHub;
}

async function withoutTemporalKey({ serviceEnvironment, userConfig }: WorkerDeps): Promise<Environment> {
  const { api_key: reference } = userConfig().cluster;
  const variable = reference && "env" in reference ? reference.env : "TEMPORAL_API_KEY";
  return pickEnvironment(await serviceEnvironment(), (name) => name !== variable);
}

/** Puts the run in this machine's own queue, and stays with it. `gone` aborts once the hub has nothing more to hear. */
async function runHere(
  deps: WorkerDeps,
  remoteRun: RemoteRun,
  stop: AbortSignal,
  gone: AbortController,
): Promise<WorkerResult> {
  const { sessions, runtime } = deps;
  const { runId, sessionId, hub, assignment } = remoteRun;
  const { work, prompt, variables } = assignment;
  const { workspace } = await persist(() => mirrorSession(deps, remoteRun), stop);
  const settings = { ...assignment.settings, givenSkills: await placeSkills(deps, remoteRun) };
  const flush = createForwarder(deps, remoteRun, gone.signal);
  const fromHub = await hubDecisionsFor(remoteRun, flush, gone.signal);
  const env = portableEnvironment({ ...(await withoutTemporalKey(deps)), ...variables });
  if (work.kind === "turn") {
    const rules = [...assignment.rules, ...fromHub.stored];
    await checkMachine(deps, deps.harnesses.get(settings.agent), settings, rules, env);
  }
  stop.throwIfAborted();

  const stored = createRedactor(secretsIn(env)).value({ work, prompt, settings });
  const after = sessions.lastSeq(sessionId);
  deps.tickets.set(runId, { work, prompt, settings, env, fromHub });
  runtime.enqueue({
    runId,
    sessionId,
    payload: { ...stored, credentials: null },
    queued: { workspace: workspace.path, branch: workspace.branch, retryOf: null },
  });
  const cancel = (): void => void runtime.cancel(runId, stop.aborted ? stop.reason : LEASE_LOST);
  for (const signal of [stop, gone.signal]) signal.addEventListener("abort", cancel);

  let steered = 0;
  async function passOnMessages(): Promise<void> {
    for (;;) {
      for (const text of await persist(() => hub.messages(runId, steered), gone.signal)) {
        const run = sessions.run(runId);
        if (!run || !(run.status === "queued" || run.resumesAt || deps.live.get(runId)?.steering.accepts())) return;
        deps.steer(run, text);
        steered += 1;
      }
    }
  }
  async function passOnEvents(): Promise<void> {
    for await (const _ of sessions.follow(sessionId, after, gone.signal)) await flush();
  }
  function heedRefusal(error: unknown): void {
    if (toGigaError(error).code === "canceled") void runtime.cancel(runId, CANCELED);
    else gone.abort(error);
  }
  for (const duty of [passOnMessages(), passOnEvents()]) duty.catch(heedRefusal);

  const ended = await whenFinished(sessions, runId, new AbortController().signal);
  await flush();
  // The hub works out the changed files and the refusals itself.
  const status = isFinal(ended.status) ? ended.status : "interrupted";
  const outcome = RunOutcome.omit({ changedFiles: true, denied: true }).parse({ ...ended, status });
  return { outcome, steered, start: sessions.get(sessionId).workspace.revisions?.start };
}

async function handIn(
  { sessions, projects }: WorkerDeps,
  { runId, sessionId, hub, assignment }: RemoteRun,
  result: WorkerResult,
): Promise<void> {
  const after = result.outcome.checkpoint?.after;
  if (after && after !== assignment.checkpoint) {
    const { project } = sessions.get(sessionId);
    const bundle = await projects.bundles.write(project, after, [assignment.checkpoint], sentRef({ sessionId }));
    await hub.upload(runId, after, bundle);
  }
  await hub.finish(runId, result);
}

/** Does one of the hub's runs. It throws only before the run is claimed, when another worker can still take it. */
export async function performRun(
  deps: WorkerDeps,
  hub: HubLink,
  { runId, sessionId }: { runId: string; sessionId: string },
  stop: AbortSignal,
): Promise<void> {
  stop.throwIfAborted();
  const assignment = await hub.claim(
    runId,
    deps.sessions.runsOf(sessionId).map(({ id }) => id),
  );
  if (!assignment) return;
  const remoteRun = { runId, sessionId, assignment, hub };
  const gone = new AbortController();
  const giveUp = (): void => void setTimeout(() => gone.abort(stop.reason), FAREWELL_MS).unref();
  if (stop.aborted) giveUp();
  else stop.addEventListener("abort", giveUp);
  const failed = (error: unknown): WorkerResult => ({
    outcome: outcomeOf(toGigaError(stop.aborted ? stop.reason : error)),
    steered: 0,
  });
  const send = (result: WorkerResult): Promise<void> => persist(() => handIn(deps, remoteRun, result), gone.signal);
  await send(await runHere(deps, remoteRun, stop, gone).catch(failed))
    .catch((error) => send(failed(error)))
    .catch((error) =>
      deps.logger.info(`The hub did not take the result of ${runId}, which stays here: ${messageOf(error)}`),
    );
  gone.abort();
}
