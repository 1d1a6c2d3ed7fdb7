import type { Environment } from "../core/environment.ts";
import { isNamedBy } from "../core/ids.ts";
import type { Session } from "../sessions/api.ts";
import { applyChange, undoApply } from "./applying.ts";
import { createComments } from "./comments.ts";
import { type DiffOptions, showDiff, streamDiff } from "./diffs.ts";
import { discardChange, restoreChange } from "./editing/discarding.ts";
import { dropPart } from "./editing/dropping.ts";
import { recountEffect, undoEdit } from "./editing/edits.ts";
import { type RewindOptions, rewind } from "./editing/rewinding.ts";
import { conflictPrompt, type Updated, type UpdateOptions, updateFromBase } from "./editing/updating.ts";
import { createMarking, type Shown } from "./marks.ts";
import type { ReviewDeps } from "./models.ts";
import { commitChange, commitEffect, undoCommit } from "./publishing/commit.ts";
import { type PreviewOptions, previewPublishing } from "./publishing/preview.ts";
import { openPullRequest, pullRequestEffect } from "./publishing/pull-request.ts";
import { pushChange, pushEffect } from "./publishing/push.ts";
import { issueReceipt } from "./receipts/provenance.ts";
import { recoverFilesOf } from "./writing/recovery.ts";

export type Review = ReturnType<typeof createReview>;

/**
 * Each call takes a session's id, a run's, or a unique prefix of either. An undo can be given the `undoId` of the step
 * that is meant, and then never takes back a later one.
 */
export function createReview(deps: ReviewDeps) {
  const { resolve } = deps.sessions;
  const markShown = createMarking(deps);

  /** A step that changes files needs the session to itself, and first sees to what a crash left of an earlier one. */
  function whileIdle<Rest extends unknown[], T>(
    step: (deps: ReviewDeps, session: Session, ...rest: Rest) => Promise<T>,
  ) {
    return (typed: string, ...rest: Rest): Promise<T> =>
      deps.execution.sessions.whileIdle(resolve(typed).session.id, async ({ id }) => {
        await recoverFilesOf(deps, id);
        return step(deps, deps.sessions.get(id), ...rest);
      });
  }

  /** A session stands for its latest run that has not been rewound. */
  function diffTarget(typed: string): ReturnType<typeof resolve> {
    const target = resolve(typed);
    const { session, run } = target;
    if (!run || isNamedBy(run.id, typed) || !session.rewound.includes(run.id)) return target;
    return { session, run: deps.sessions.runsOf(session.id).findLast(({ id }) => !session.rewound.includes(id)) };
  }

  return {
    diff: (typed: string, options: DiffOptions & { patches: boolean }) => showDiff(deps, diffTarget(typed), options),
    patch: (typed: string, options: DiffOptions) => streamDiff(deps, diffTarget(typed), options),
    markShown: (typed: string, shown: Shown) => markShown(resolve(typed).session.id, shown),
    comments: createComments(deps),
    apply: whileIdle(applyChange),
    undoApply: whileIdle(undoApply),
    drop: whileIdle(dropPart),
    undoEdit: whileIdle(undoEdit),
    discard: whileIdle(discardChange),
    restore: whileIdle(restoreChange),
    rewind(typed: string, options: Omit<RewindOptions, "runId">) {
      const { run } = resolve(typed);
      return whileIdle(rewind)(typed, { ...options, runId: run && isNamedBy(run.id, typed) ? run.id : undefined });
    },
    async update(typed: string, options: UpdateOptions & { env?: Environment | undefined }): Promise<Updated> {
      const result = await whileIdle(updateFromBase)(typed, options);
      if (result.conflicts.length === 0) return { ...result, run: null };
      const request = { prompt: conflictPrompt(result), sessionId: result.sessionId, env: options.env };
      return { ...result, run: await deps.execution.runs.start({ ...request, mode: "edit" }) };
    },
    previewPublishing: (typed: string, options: PreviewOptions) =>
      previewPublishing(deps, resolve(typed).session, options),
    commit: whileIdle(commitChange),
    undoCommit: whileIdle(undoCommit),
    push: whileIdle(pushChange),
    openPullRequest: whileIdle(openPullRequest),
    receipt: (typed: string) => issueReceipt(deps, resolve(typed).session),
    /** Finds out what became of the commits, pushes and pull requests that a crash cut short. */
    async recover() {
      const { recoverAll } = deps.runtime.sideEffects;
      await recoverAll(recountEffect(deps));
      await recoverAll(commitEffect(deps));
      // These ask the network, which a start does not wait for.
      void recoverAll(pushEffect(deps));
      void recoverAll(pullRequestEffect(deps));
    },
  };
}
