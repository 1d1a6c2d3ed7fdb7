import type { RunResult } from "../../contracts/execution.ts";
import { timestamp } from "../../core/clock.ts";
import { constantError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Job, outcomeOf } from "../../runtime/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { recordCheckpoint } from "../finalization/checkpoints.ts";
import { removeTrial } from "../preparation/trial.ts";

const RECORD_LOST = constantError("interrupted", () => say("runs.endingLost"));

type Deps = Pick<ExecutionDeps, "runtime" | "sessions" | "projects" | "clock" | "logger">;

/** Saves what each run that a crash cut short had written, so that it is listed with the run and safe in a ref. */
export async function salvageRuns({
  runtime,
  sessions,
  projects,
  clock,
  logger,
}: Deps): Promise<Map<string, Partial<RunResult>>> {
  const saved = new Map<string, Partial<RunResult>>();
  async function salvage({ runId, sessionId, payload }: Job): Promise<void> {
    const session = sessions.get(sessionId);
    if (session.workspace.revisions) await removeTrial({ projects, clock }, session);
    if (payload.work.prove) return;
    // A worktree that git did not finish making would fail the user's own `git fetch` and `git gc`.
    if (session.workspace.kind === "worktree" && session.workspace.state === "planned") {
      return void (await projects.workspaces.remove(session, { keepBranch: true, since: clock.now() }));
    }
    if (session.workspace.state !== "ready" || !session.workspace.revisions || payload.settings.mode !== "edit") return;
    if (!projects.workspaces.exists(session.workspace)) return;
    const before = session.workspace.revisions.checkpoint;
    const checkpoint = await projects.workspaces.checkpoint(session, `after/${runId}`, before);
    saved.set(runId, await recordCheckpoint({ sessions, projects }, session, checkpoint));
  }
  const begun = runtime.jobs().filter(({ status, payload }) => status !== "queued" && !payload.hold);
  await Promise.all(
    begun.map((job) => salvage(job).catch((error) => logger.error(`Could not save the work of ${job.runId}`, error))),
  );
  return saved;
}

/** Ends runs that a session's files show as unfinished although the queue knows nothing of them. */
export function closeLostRuns({ sessions, runtime, clock, logger }: Deps): void {
  if (!runtime.flush()) return;
  sessions.dropUnborn();
  for (const { id, sessionId } of sessions.listRuns({ active: true, limit: 100_000 }).items) {
    if (runtime.job(id)) continue;
    try {
      // After a power cut the read model can be behind the files, which may hold the ending after all.
      sessions.catchUp(sessionId);
      if (sessions.run(id)?.finishedAt === null) {
        sessions.appendDurably({
          sessionId,
          runId: id,
          time: timestamp(clock),
          type: "run.finished",
          data: outcomeOf(RECORD_LOST),
        });
      }
    } catch (error) {
      logger.error(`Could not end ${id}`, error);
    }
  }
}
