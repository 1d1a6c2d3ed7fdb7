import type { RunResult } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { revisionsOf, sessionRef } from "../../projects/api.ts";
import type { Hold, Job } from "../../runtime/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { recordCheckpoint } from "../finalization/checkpoints.ts";
import type { Recorder } from "../invocation/persistence.ts";
import { withWorktree } from "../preparation/preparation.ts";
import type { WorkerResult } from "./protocol.ts";

type Deps = Pick<ExecutionDeps, "sessions" | "projects">;

export const sentRef = ({ sessionId }: Pick<Job, "sessionId">): string => sessionRef(sessionId, "sent");
export const uploadRef = ({ sessionId, runId }: Job): string => sessionRef(sessionId, `after/${runId}`);

/** Brings the hub's session to what a worker made of `sent`. The hub works out the changed files itself. */
export async function takeResult(
  deps: Deps,
  job: Job,
  sent: Hold,
  { outcome, start }: WorkerResult,
  recorder: Recorder,
): Promise<Partial<RunResult>> {
  const { sessions, projects } = deps;
  const known = sessions.get(job.sessionId);
  const after = outcome.checkpoint?.after;
  if (!after) return {};
  const trees = projects.trees(known.project);
  if (!(await trees.isAncestor(sent.checkpoint, after))) {
    throw new GigaError("conflict", say("workers.resultDoesNotFollow"));
  }
  if (projects.workspaces.exists(known.workspace)) {
    const name = `during/${job.runId}`;
    if ((await projects.workspaces.checkpoint(known, name, sent.checkpoint)).changes.length > 0) {
      recorder.notice("edits_set_aside", say("workers.editedMeanwhile", { ref: sessionRef(known.id, name) }));
    }
    await projects.workspaces.rollBack(known, after);
  }
  // As on this machine, what set-up adds to an untouched worktree is no part of the change.
  const isUntouched = sent.hasSetup && sent.checkpoint === revisionsOf(known).start;
  const hasStart = start && isUntouched && (await trees.isAncestor(start, after));
  const before = hasStart ? start : sent.checkpoint;
  const session = sessions.change(
    known.id,
    hasStart ? { type: "started", commit: before } : { type: "saved", checkpoint: before },
  );
  const changes = await trees.changes({ from: before, to: after });
  const tree = await trees.lookUp(`${after}^{tree}`);
  const saved = await recordCheckpoint(deps, session, { commit: after, tree, changes });
  await withWorktree(deps, sessions.get(known.id));
  return saved;
}
