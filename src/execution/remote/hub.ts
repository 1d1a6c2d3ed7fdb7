import { createReadStream } from "node:fs";
import { setImmediate as nextTick } from "node:timers/promises";
import { settlesWithin } from "../../core/concurrency.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { derivedId } from "../../core/ids.ts";
import { say } from "../../core/messages/say.ts";
import { secretsIn } from "../../core/redaction.ts";
import { CANCELED, type Hold, type Job, outcomeOf, type RunRef } from "../../runtime/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { type AssignmentDeps, assignmentOf } from "./assignment.ts";
import { type Held, type HoldDeps, openHold, recordEvents, recorderFor, restoreHold } from "./holds.ts";
import type { Assignment, HubLink, WorkerResult } from "./protocol.ts";
import { sentRef, takeResult, uploadRef } from "./results.ts";

export type HubDeps = HoldDeps & AssignmentDeps & Pick<ExecutionDeps, "attachments">;

// Shorter than a proxy's patience with a silent request.
const WAIT_MS = 20_000;

async function conclude(deps: HubDeps, { job, sent, recorder, messages }: Held, result: WorkerResult): Promise<void> {
  const { changedFiles: _, checkpoint: __, ...reported } = result.outcome;
  const saved = await takeResult(deps, job, await sent, result, recorder).catch((error) =>
    outcomeOf(toGigaError(error)),
  );
  const outcome = { ...reported, ...saved };
  if (messages.length > result.steered) {
    recorder.notice("message_too_late", say("workers.messageTooLate"));
  }
  const { project } = deps.sessions.get(job.sessionId);
  if (outcome.status === "succeeded" && job.payload.settings.mode === "plan") {
    void deps.runtime.inbox.open({ ...job, project }, { kind: "plan", plan: outcome.text ?? "" });
  }
  deps.runtime.remote.finish(job, outcome);
}

/** Gives the run to a worker. What a later start of the hub needs in order to go on is stored with the job. */
function assign(deps: HubDeps, worker: string, job: Job, known: readonly string[]): [Held, Promise<Assignment>] {
  const { runId, sessionId } = job;
  const recorder = recorderFor(deps, job);
  recorder.hide(secretsIn(deps.tickets.get(runId)?.env ?? {}));
  recorder.notice("on_worker", say("workers.runsOn", { worker }));
  deps.sessions.update(sessionId, { worker });
  const assignment = assignmentOf(deps, job, known, recorder);
  const sent = assignment.then(async ({ checkpoint, setup }): Promise<Hold> => {
    // The hub's own notices must be in the log by now, or they would count as the worker's.
    await nextTick();
    const hold = { worker, checkpoint, hasSetup: Boolean(setup), afterSeq: deps.sessions.lastSeq(sessionId) };
    deps.runtime.remote.keep(runId, hold);
    return hold;
  });
  return [openHold(deps, { worker, job, recorder, sent }), sent.then(() => assignment)];
}

/** The hub's side of every run that a worker has. A worker that the hub has given up on is refused everything. */
export function createHub(deps: HubDeps) {
  const { runtime, projects, sessions, attachments } = deps;
  const holds = new Map<string, Held>();
  const refOf = (job: Job): RunRef => ({ ...job, project: sessions.get(job.sessionId).project });

  async function release(runId: string): Promise<void> {
    const held = holds.get(runId);
    holds.delete(runId);
    held?.changed.resolve();
    await Promise.allSettled([held?.sent, held?.finishing]);
    if (held) deps.live.delete(runId);
  }

  function linkFor(worker: string, mayTake: (job: Job) => boolean): Omit<HubLink, "hello"> {
    function own(runId: string): Held {
      const held = holds.get(runId);
      if (held?.worker === worker) return held;
      if (runtime.remote.get(runId)?.payload.hold?.worker === worker) {
        throw new GigaError("service_unavailable", say("workers.hubRestarting"));
      }
      throw new GigaError("conflict", say("workers.runTakenAway", { runId }));
    }
    return {
      async claim(runId, known) {
        const waiting = runtime.remote.get(runId);
        if (waiting && !mayTake(waiting)) {
          throw new GigaError("forbidden", say("workers.runNotAssigned", { runId }));
        }
        const job = runtime.remote.claim(runId);
        if (!job) return null;
        const [held, assignment] = assign(deps, worker, job, known);
        holds.set(runId, held);
        return assignment.catch(async (error) => {
          await release(runId);
          runtime.remote.finish(job, outcomeOf(toGigaError(error)));
          return null;
        });
      },
      async base(runId, known) {
        const { job, sent } = own(runId);
        return projects.bundles.write(refOf(job).project, (await sent).checkpoint, known, sentRef(job));
      },
      async attachment(runId, hash) {
        const wanted = own(runId).job.payload.settings.attachments?.find((attachment) => attachment.hash === hash);
        if (!wanted) {
          throw new GigaError("not_found", say("workers.noSuchAttachment"));
        }
        return createReadStream(attachments.enclose(wanted).path);
      },
      async events(runId, events, before) {
        recordEvents(deps, own(runId), events, before);
        // The worker never sends them again once it is answered, so they are written first.
        await nextTick();
      },
      rules: async (runId) => runtime.rules.applyingTo(refOf(own(runId).job)),
      async ask(runId, key, request) {
        const { asked, job } = own(runId);
        const id = derivedId("ask", `${runId} ${key}`);
        const decision = asked.get(id) ?? runtime.inbox.open(refOf(job), request, id);
        asked.set(id, decision);
        return (await settlesWithin(decision, WAIT_MS)) ? decision : null;
      },
      async messages(runId, after) {
        if (own(runId).messages.length <= after) await settlesWithin(own(runId).changed.promise, WAIT_MS);
        if (own(runId).isCanceled) throw CANCELED;
        return own(runId).messages.slice(after);
      },
      upload: async (runId, commit, bundle) =>
        projects.bundles.unpack(refOf(own(runId).job).project, bundle, commit, uploadRef(own(runId).job)),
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
    cancel(runId: string): void {
      const held = holds.get(runId);
      if (!held) return;
      held.isCanceled = true;
      held.changed.resolve();
    },
    /** Takes up the runs that workers had when the last service ended. */
    restore(): void {
      for (const job of runtime.jobs()) {
        if (job.payload.hold) holds.set(job.runId, restoreHold(deps, job, job.payload.hold));
      }
    },
    runsOf: (name: string): string[] => [...holds].flatMap(([runId, { worker }]) => (worker === name ? runId : [])),
  };
}
