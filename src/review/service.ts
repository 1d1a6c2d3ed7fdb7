import type { Readable } from "node:stream";
import type { Environment } from "../core/environment.ts";
import { idRange } from "../core/ids.ts";
import type { Deleted } from "../execution/api.ts";
import type { Session } from "../sessions/api.ts";
import { type ApplyOptions, applyChange, undoApply } from "./applying.ts";
import { type Comments, createComments } from "./comments.ts";
import { type DiffOptions, showDiff, streamDiff } from "./diffs.ts";
import { discardChange, restoreChange } from "./discarding.ts";
import { type Dropped, type DropRequest, dropPart } from "./dropping.ts";
import { recountEffect, undoEdit } from "./edits.ts";
import { createMarking, type MarkShown } from "./marks.ts";
import type { Applied, Diff, ReviewDeps, Undone } from "./models.ts";
import { type CommitOptions, type Committed, commitChange, commitEffect, undoCommit } from "./publishing/commit.ts";
import { type PreviewOptions, type PublishPreview, previewPublishing } from "./publishing/preview.ts";
import { openPullRequest, type PullRequestOptions, pullRequestEffect } from "./publishing/pull-request.ts";
import { type Pushed, type PushOptions, pushChange, pushEffect } from "./publishing/push.ts";
import type { Receipt } from "./receipts/models.ts";
import { issueReceipt } from "./receipts/provenance.ts";
import { recoverFilesOf } from "./recovery.ts";
import { type RewindOptions, type Rewound, rewind } from "./rewinding.ts";
import { conflictPrompt, type Updated, type UpdateOptions, updateFromBase } from "./updating.ts";

/**
 * Each call takes a session's id, a run's, or a unique prefix of either. An undo can be given the `undoId` of the step
 * that is meant, and then never takes back a later one.
 */
export interface Review {
  diff(typed: string, options: DiffOptions & { patches: boolean }): Promise<Diff>;
  patch(typed: string, options: DiffOptions): Promise<Readable | undefined>;
  markShown: MarkShown;
  comments: Comments;
  apply(typed: string, options: ApplyOptions): Promise<Applied>;
  undoApply(typed: string, undoId?: string): Promise<Applied>;
  drop(typed: string, request: DropRequest): Promise<Dropped>;
  undoDrop(typed: string, undoId?: string): Promise<Undone>;
  discard(typed: string): Promise<Deleted>;
  restore(typed: string): Promise<Session>;
  rewind(typed: string, options: Omit<RewindOptions, "runId">): Promise<Rewound>;
  undoRewind(typed: string, undoId?: string): Promise<Undone>;
  update(typed: string, options: UpdateOptions & { env?: Environment | undefined }): Promise<Updated>;
  previewPublishing(typed: string, options: PreviewOptions): Promise<PublishPreview>;
  commit(typed: string, options: CommitOptions): Promise<Committed>;
  undoCommit(typed: string, commit?: string): Promise<Session>;
  push(typed: string, options: PushOptions): Promise<Pushed>;
  openPullRequest(typed: string, options: PullRequestOptions): ReturnType<typeof openPullRequest>;
  receipt(typed: string): Promise<Receipt>;
  /** Finds out what became of the commits, pushes and pull requests that a crash cut short. */
  recover(): Promise<void>;
}

export function createReview(deps: ReviewDeps): Review {
  const { resolve } = deps.sessions;
  const markShown = createMarking(deps);

  function whileIdle<T>(typed: string, work: (session: Session) => Promise<T>): Promise<T> {
    return deps.execution.sessions.whileIdle(resolve(typed).session.id, async ({ id }) => {
      await recoverFilesOf(deps, id);
      return work(deps.sessions.get(id));
    });
  }

  /** A session stands for its latest run that has not been rewound. */
  function diffTarget(typed: string): ReturnType<typeof resolve> {
    const target = resolve(typed);
    const { session, run } = target;
    const isNamed = run?.id.startsWith(idRange("run", typed)[0]);
    if (!run || isNamed || !session.rewound.includes(run.id)) return target;
    return { session, run: deps.sessions.runsOf(session.id).findLast(({ id }) => !session.rewound.includes(id)) };
  }

  return {
    diff: (typed, options) => showDiff(deps, diffTarget(typed), options),
    patch: (typed, options) => streamDiff(deps, diffTarget(typed), options),
    markShown: (typed, shown) => markShown(resolve(typed).session.id, shown),
    comments: createComments(deps),
    apply: (typed, options) => whileIdle(typed, (session) => applyChange(deps, session, options)),
    undoApply: (typed, undoId) => whileIdle(typed, (session) => undoApply(deps, session, undoId)),
    drop: (typed, request) => whileIdle(typed, (session) => dropPart(deps, session, request)),
    undoDrop: (typed, undoId) => whileIdle(typed, (session) => undoEdit(deps, session, "drop", undoId)),
    discard: (typed) => whileIdle(typed, (session) => discardChange(deps, session)),
    restore: (typed) => whileIdle(typed, (session) => restoreChange(deps, session)),
    rewind(typed, options) {
      const { run } = resolve(typed);
      const runId = run?.id.startsWith(idRange("run", typed)[0]) ? run.id : undefined;
      return whileIdle(typed, (session) => rewind(deps, session, { ...options, runId }));
    },
    undoRewind: (typed, undoId) => whileIdle(typed, (session) => undoEdit(deps, session, "rewind", undoId)),
    async update(typed, options) {
      const result = await whileIdle(typed, (session) => updateFromBase(deps, session, options));
      if (result.conflicts.length === 0) return { ...result, run: null };
      const request = { prompt: conflictPrompt(result), sessionId: result.sessionId, env: options.env };
      return { ...result, run: await deps.execution.runs.start({ ...request, mode: "edit" }) };
    },
    previewPublishing: (typed, options) => previewPublishing(deps, resolve(typed).session, options),
    commit: (typed, options) => whileIdle(typed, (session) => commitChange(deps, session, options)),
    undoCommit: (typed, commit) => whileIdle(typed, (session) => undoCommit(deps, session, commit)),
    push: (typed, options) => whileIdle(typed, (session) => pushChange(deps, session, options)),
    openPullRequest: (typed, options) => whileIdle(typed, (session) => openPullRequest(deps, session, options)),
    receipt: (typed) => issueReceipt(deps, resolve(typed).session),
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
