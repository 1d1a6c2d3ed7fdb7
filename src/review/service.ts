import type { Readable } from "node:stream";
import type { Environment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { idRange } from "../core/ids.ts";
import type { Session } from "../sessions/api.ts";
import { type CleanUp, type CleanUpOptions, cleanUp } from "./clean-up.ts";
import { type DiffOptions, showDiff, streamDiff } from "./diffs.ts";
import { deleteSession, discardChange, restoreChange } from "./discarding.ts";
import { type ApplyOptions, applyChange, mergeEffect, undoApply } from "./landing.ts";
import type { Applied, Diff, Discarded, ReviewDeps } from "./models.ts";
import { type Committed, commitChange, commitEffect } from "./publishing/commit.ts";
import { type PublishPreview, previewPublishing } from "./publishing/preview.ts";
import {
  openPullRequest,
  type PullRequest,
  type PullRequestOptions,
  pullRequestEffect,
  viewPullRequest,
} from "./publishing/pull-request.ts";
import { type Pushed, pushChange, pushEffect } from "./publishing/push.ts";
import type { Receipt } from "./receipts/models.ts";
import { issueReceipt } from "./receipts/provenance.ts";
import { type Rewound, rewind } from "./rewinding.ts";
import { conflictPrompt, type Updated, updateFromBase } from "./updating.ts";

/** Each call takes a session's id, a run's, or a unique prefix of either. */
export interface Review {
  diff(typed: string, options: DiffOptions & { patches: boolean }): Promise<Diff>;
  patch(typed: string, options: DiffOptions): Promise<Readable | undefined>;
  apply(typed: string, options: ApplyOptions): Promise<Applied>;
  undoApply(typed: string): Promise<Applied>;
  discard(typed: string): Promise<Discarded>;
  restore(typed: string): Promise<Session>;
  deleteSession(typed: string): Promise<Discarded>;
  rewind(typed: string, before: boolean): Promise<Rewound>;
  update(
    typed: string,
    options: { from?: string | undefined; resolve?: boolean | undefined; env?: Environment | undefined },
  ): Promise<Updated>;
  previewPublishing(typed: string, env: Environment): Promise<PublishPreview>;
  commit(typed: string, options: Parameters<typeof commitChange>[2]): Promise<Committed>;
  push(typed: string, options: Parameters<typeof pushChange>[2]): Promise<Pushed>;
  openPullRequest(typed: string, options: PullRequestOptions): ReturnType<typeof openPullRequest>;
  pullRequest(typed: string, env: Environment): Promise<PullRequest>;
  receipt(typed: string): Promise<Receipt>;
  cleanUp(options: CleanUpOptions): Promise<CleanUp>;
  /** Finds out what became of the landings that a crash cut short. */
  recover(): Promise<void>;
}

export function createReview(deps: ReviewDeps): Review {
  const { resolve } = deps.sessions;
  const whileIdle = <T>(typed: string, work: (deps: ReviewDeps, session: Session) => Promise<T>): Promise<T> =>
    deps.execution.sessions.whileIdle(resolve(typed).session.id, (session) => work(deps, session));

  return {
    diff: (typed, options) => showDiff(deps, resolve(typed), options),
    patch: (typed, options) => streamDiff(deps, resolve(typed), options),
    apply: (typed, options) => whileIdle(typed, (_, session) => applyChange(deps, session, options)),
    undoApply: (typed) => whileIdle(typed, undoApply),
    discard: (typed) => whileIdle(typed, discardChange),
    restore: (typed) => whileIdle(typed, restoreChange),
    deleteSession: (typed) => whileIdle(typed, deleteSession),
    cleanUp: (options) => cleanUp(deps, options),
    rewind(typed, before) {
      const { run } = resolve(typed);
      const runId = run?.id.startsWith(idRange("run", typed)[0]) ? run.id : undefined;
      return whileIdle(typed, (_, session) => rewind(deps, session, { runId, before }));
    },
    async update(typed, options) {
      const result = await whileIdle(typed, (_, session) => updateFromBase(deps, session, options));
      const request = {
        prompt: conflictPrompt(result),
        sessionId: result.sessionId,
        mode: "edit" as const,
        env: options.env,
      };
      return { ...result, run: result.conflicts.length > 0 ? await deps.execution.runs.start(request) : null };
    },
    previewPublishing: (typed, env) => previewPublishing(deps, resolve(typed).session, env),
    commit: (typed, options) => whileIdle(typed, (_, session) => commitChange(deps, session, options)),
    push: (typed, options) => whileIdle(typed, (_, session) => pushChange(deps, session, options)),
    openPullRequest: (typed, options) => whileIdle(typed, (_, session) => openPullRequest(deps, session, options)),
    async pullRequest(typed, env) {
      const { project, workspace } = resolve(typed).session;
      const found = await viewPullRequest(deps, { project, branch: workspace.branch ?? "" }, env);
      if (found) return found;
      throw new GigaError("not_found", {
        message: "This session has no pull request.",
        remedy: "Open one with `giga pr`.",
      });
    },
    receipt: (typed) => issueReceipt(deps, resolve(typed).session),
    async recover() {
      const { recoverAll } = deps.runtime.sideEffects;
      await recoverAll(mergeEffect(deps));
      await recoverAll(commitEffect(deps));
      // These ask the network, which a start does not wait for.
      void recoverAll(pushEffect(deps));
      void recoverAll(pullRequestEffect(deps));
    },
  };
}
