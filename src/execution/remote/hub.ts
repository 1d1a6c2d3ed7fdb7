import { createReadStream } from "node:fs";
import type { SessionEvent } from "../../contracts/events.ts";
import type { Decision } from "../../contracts/permissions.ts";
import { timestamp } from "../../core/clock.ts";
import { type Deferred, deferred, settlesWithin } from "../../core/concurrency.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { secretsIn } from "../../core/redaction.ts";
import { revisionsOf } from "../../projects/api.ts";
import { type Job, outcomeOf, type RunRef } from "../../runtime/api.ts";
import { configurationFor } from "../configuration.ts";
import { createRecorder, type Recorder } from "../persistence.ts";
import type { RunnerDeps } from "../runner.ts";
import { type Assignment, HUBS_OWN, type HubLink, type WorkerResult } from "./protocol.ts";
import { takeResult, uploadRef } from "./results.ts";

// Shorter than a proxy's patience with a silent request.
const WAIT_MS = 20_000;

interface Held {
  worker: string;
  job: Job;
  assignment: Promise<Assignment>;
  recorder: Recorder;
  lastSeq: number;
  asked: Map<string, Promise<Decision>>;
  messages: string[];
  changed: Deferred<void>;
  finishing?: Promise<void>;
}

async function assignmentOf(
  deps: RunnerDeps,
  { runId, sessionId, payload }: Job,
  known: readonly string[],
  recorder: Recorder,
): Promise<Assignment> {
  const { sessions, projects } = deps;
  const ticket = deps.tickets.get(runId);
  const { work, prompt, settings } = ticket ?? payload;
  deps.tickets.delete(runId);
  await deps.warmAgents.release(sessionId);
  const session = sessions.get(sessionId);
  const revisions = revisionsOf(session);
  const { commit } = projects.workspaces.exists(session.workspace)
    ? await projects.workspaces.checkpoint(session, `before/${runId}`, revisions.checkpoint)
    : { commit: revisions.checkpoint };
  // This machine's own conversation will lack the run, so a later one here starts afresh with the history.
  sessions.update(sessionId, { native: null });
  sessions.change(sessionId, { type: "saved", checkpoint: commit });
  const { userConfig, policy } = configurationFor(deps, session.project, ticket ?? {}, recorder);
  const earlier = sessions
    .runsOf(sessionId)
    .filter(({ kind }) => kind !== "question")
    .filter(({ id, startedAt }) => id !== runId && startedAt && !session.rewound.includes(id));
  const unseen = earlier.filter(({ id }) => !known.includes(id));
  const messages = unseen.length > 0 ? sessions.messages(sessionId) : [];
  return {
    project: session.project,
    title: session.title,
    work,
    prompt,
    variables: ticket?.variables ?? {},
    setup: policy.config.setup,
    testFiles: policy.config.test_files,
    base: revisions.base,
    start: revisions.start,
    checkpoint: commit,
    settings: {
      ...settings,
      on: null,
      givenSkills: settings.givenSkills?.map((skill) => ({ ...skill, folder: null })),
    },
    rules: [...userConfig.rules, ...policy.config.rules],
    approvedFiles: projects.trust.approvedFiles(session.project),
    earlier: earlier.map(({ id }) => id),
    unseen: unseen.map((run) => ({
      runId: run.id,
      kind: run.kind,
      settings: run.settings,
      messages: messages.filter((message) => message.runId === run.id),
    })),
  };
}

async function conclude(
  deps: RunnerDeps,
  { job, assignment, recorder, messages }: Held,
  result: WorkerResult,
): Promise<void> {
  const { changedFiles: _, checkpoint: __, ...reported } = result.outcome;
  const saved = await takeResult(deps, job, await assignment, result, recorder).catch((error) =>
    outcomeOf(toGigaError(error)),
  );
  const outcome = { ...reported, ...saved };
  if (messages.length > result.steered)
    recorder.notice("message_too_late", "The run ended before your last message reached it. Send that again.");
  const { project } = deps.sessions.get(job.sessionId);
  if (outcome.status === "succeeded" && job.payload.settings.mode === "plan")
    void deps.runtime.inbox.open({ ...job, project }, { kind: "plan", plan: outcome.text ?? "" });
  deps.runtime.remote.finish(job, outcome);
}

function record({ sessions, runtime, clock }: RunnerDeps, held: Held, events: readonly SessionEvent[]): void {
  const { sessionId, runId } = held.job;
  for (const { seq, ...event } of events) {
    if (seq <= held.lastSeq || HUBS_OWN.test(event.type)) continue;
    held.lastSeq = seq;
    if (event.type === "policy.decided") runtime.audit.record(held.job, event.data.action, event.data.decision);
    // The queue here is the one record of status, so a worker's pause goes through it.
    if (event.type === "run.status") runtime.remote.showWait(runId, event.data.resumesAt);
    else if (event.type === "run.started") runtime.remote.showWait(runId);
    else sessions.append({ ...event, sessionId, runId, time: timestamp(clock) });
  }
}

function hold(deps: RunnerDeps, worker: string, job: Job, known: readonly string[]): Held {
  const { runId, sessionId, payload } = job;
  const recorder = createRecorder({
    ...deps,
    sessionId,
    runId,
    onFailure: (error) => deps.logger.error(`Could not write to ${sessionId}`, error),
  });
  recorder.hide(secretsIn(deps.tickets.get(runId)?.env ?? {}));
  recorder.notice("on_worker", `This runs on the worker ${worker}.`);
  if (payload.settings.givenSkills?.some(({ folder }) => folder))
    recorder.notice("skill_files_left", "A worker is told a skill's instructions, and does not have its other files.");
  deps.sessions.update(sessionId, { worker });
  const held: Held = {
    worker,
    job,
    recorder,
    assignment: assignmentOf(deps, job, known, recorder),
    lastSeq: 0,
    asked: new Map(),
    messages: [],
    changed: deferred(),
  };
  function send(text: string): void {
    held.messages.push(text);
    held.changed.resolve();
    held.changed = deferred();
  }
  deps.live.set(runId, { recorder, steering: { send, accepts: () => !held.finishing } });
  return held;
}

/** The hub's side of every run that a worker has. A worker that the hub has given up on is refused everything. */
export function createHub(deps: RunnerDeps) {
  const { runtime, projects, sessions, attachments } = deps;
  const holds = new Map<string, Held>();
  const refOf = (job: Job): RunRef => ({ ...job, project: sessions.get(job.sessionId).project });

  async function release(runId: string): Promise<void> {
    const held = holds.get(runId);
    holds.delete(runId);
    held?.changed.resolve();
    await Promise.allSettled([held?.assignment, held?.finishing]);
    if (held) deps.live.delete(runId);
  }

  function linkFor(worker: string, mayTake: (job: Job) => boolean): Omit<HubLink, "hello"> {
    function own(runId: string): Held {
      const held = holds.get(runId);
      if (held?.worker === worker) return held;
      throw new GigaError("conflict", { message: `${runId} is not this worker's any more.`, remedy: "Stop it." });
    }
    return {
      async claim(runId, known) {
        const waiting = runtime.remote.get(runId);
        if (waiting && !mayTake(waiting))
          throw new GigaError("forbidden", {
            message: `${runId} is not for this worker.`,
            remedy: "Leave it in the queue.",
          });
        const job = runtime.remote.claim(runId);
        if (!job) return null;
        const held = hold(deps, worker, job, known);
        holds.set(runId, held);
        return held.assignment.catch(async (error) => {
          await release(runId);
          runtime.remote.finish(job, outcomeOf(toGigaError(error)));
          return null;
        });
      },
      async base(runId, known) {
        const { project, checkpoint } = await own(runId).assignment;
        return projects.bundles.write(project, checkpoint, known);
      },
      async attachment(runId, hash) {
        const wanted = own(runId).job.payload.settings.attachments?.find((attachment) => attachment.hash === hash);
        if (!wanted)
          throw new GigaError("not_found", { message: "The run has no such attachment.", remedy: "See its settings." });
        return createReadStream(attachments.enclose(wanted).path);
      },
      events: async (runId, events) => record(deps, own(runId), events),
      rules: async (runId) => runtime.rules.applyingTo(refOf(own(runId).job)),
      async ask(runId, key, request) {
        const { asked, job } = own(runId);
        const decision = asked.get(key) ?? runtime.inbox.open(refOf(job), request);
        asked.set(key, decision);
        return (await settlesWithin(decision, WAIT_MS)) ? decision : null;
      },
      async messages(runId, after) {
        if (own(runId).messages.length <= after) await settlesWithin(own(runId).changed.promise, WAIT_MS);
        return own(runId).messages.slice(after);
      },
      upload: async (runId, commit, bundle) =>
        projects.bundles.read(refOf(own(runId).job).project, bundle, commit, uploadRef(own(runId).job)),
      async finish(runId, result) {
        const held = own(runId);
        held.finishing ??= conclude(deps, held, result);
        await held.finishing.finally(() => release(runId));
      },
    };
  }

  return {
    release,
    linkFor,
    runsOf: (name: string): string[] => [...holds].flatMap(([runId, { worker }]) => (worker === name ? runId : [])),
  };
}
