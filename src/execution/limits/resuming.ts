import type { RunResult } from "../../contracts/execution.ts";
import { type Environment, portableEnvironment } from "../../core/environment.ts";
import { filesOf } from "../../projects/api.ts";
import { isPaused, type Job } from "../../runtime/api.ts";
import type { Offer } from "../admission/environments.ts";
import type { ExecutionDeps, RunContext, TicketDeps } from "../context.ts";
import { MAX_LISTED_FILES } from "../finalization/checkpoints.ts";
import { transcript } from "../preparation/continuation.ts";
import { endPause } from "./accounts.ts";

function giveTicket({ tickets }: TicketDeps, { runId, payload }: Job, env: Environment): void {
  const { work, prompt, settings } = payload;
  if (!tickets.has(runId)) tickets.set(runId, { work, prompt, settings, env });
}

/** Lets the runs that wait for a usage limit, and lost their environment in a restart, go on with one that fits. */
export function takeOffer(deps: TicketDeps, offer: Offer): void {
  for (const job of deps.runtime.jobs().filter(isPaused)) {
    const env = offer({ project: deps.sessions.get(job.sessionId).project, credentials: job.payload.credentials });
    if (!env) continue;
    giveTicket(deps, job, env);
    if (job.payload.pause?.until === null) deps.runtime.resumeNow(job.runId);
  }
}

/** Tries a waiting run at once. If it has lost its environment, it takes this one, as a retry does. */
export async function tryNow(
  deps: TicketDeps & Pick<ExecutionDeps, "serviceEnvironment">,
  job: Job,
  env: Environment | undefined,
): Promise<void> {
  giveTicket(deps, job, portableEnvironment(env ?? (await deps.serviceEnvironment())));
  endPause(deps, job.payload.settings);
  deps.runtime.resumeNow(job.runId);
}

/** What a run says to its agent after a pause: the request again, with what the user has added since it began. */
export function promptAfterPause(
  { sessions }: Pick<ExecutionDeps, "sessions">,
  run: RunContext,
  resumed: boolean,
): string {
  if (!run.pause?.hasBegun || run.prompt.startsWith("/")) return run.prompt;
  const own = sessions.messages(run.sessionId).filter(({ runId }) => runId === run.runId);
  const added = own.filter(({ role }) => role === "user").slice(1);
  const remembers = resumed && !run.harness.capabilities.forgetsUnfinishedTurns;
  const work = remembers ? [] : own.filter(({ role }) => role !== "user");
  return [
    `${run.pause.isOutage ? "An outage" : "A usage limit"} interrupted the work on this request. What was done is in the folder. Go on from there.`,
    work.length > 0 ? `The work so far:\n\n${transcript(work)}\n\nThe request:` : [],
    run.prompt,
    added.map(({ text }) => text),
  ]
    .flat()
    .join("\n\n");
}

/** A run that waited has changed what it did before and after, so its files are counted from its first start. */
export async function withEarlierWork(
  { projects, sessions }: Pick<ExecutionDeps, "projects" | "sessions">,
  { sessionId, payload }: Job,
  latest: Partial<RunResult>,
): Promise<Partial<RunResult>> {
  const earlier = payload.pause?.result;
  if (!earlier) return latest;
  const result = { ...earlier, ...latest, text: latest.text || earlier.text };
  if (!earlier.checkpoint || !latest.checkpoint) return result;
  const checkpoint = { before: earlier.checkpoint.before, after: latest.checkpoint.after };
  const trees = projects.trees(sessions.get(sessionId).project);
  const range = { from: checkpoint.before, to: checkpoint.after };
  const changes = await trees.changes(range).catch(() => undefined);
  const changedFiles = changes ? filesOf(changes.slice(0, MAX_LISTED_FILES)) : latest.changedFiles;
  return { ...result, checkpoint, changedFiles };
}
