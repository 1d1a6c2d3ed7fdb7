import type { Readable } from "node:stream";
import type { Session } from "../sessions/api.ts";
import { type CleanUp, type CleanUpOptions, cleanUp } from "./clean-up.ts";
import { type DiffOptions, showDiff, streamDiff } from "./diffs.ts";
import { deleteSession, discardChange, restoreChange } from "./discarding.ts";
import { type ApplyOptions, applyChange, mergeEffect, undoApply } from "./landing.ts";
import type { Applied, Diff, Discarded, ReviewDeps } from "./models.ts";

/** Each call takes a session's id, a run's, or a unique prefix of either. */
export interface Review {
  diff(typed: string, options: DiffOptions & { patches: boolean }): Promise<Diff>;
  patch(typed: string, options: DiffOptions): Promise<Readable | undefined>;
  apply(typed: string, options: ApplyOptions): Promise<Applied>;
  undoApply(typed: string): Promise<Applied>;
  discard(typed: string): Promise<Discarded>;
  restore(typed: string): Promise<Session>;
  deleteSession(typed: string): Promise<Discarded>;
  cleanUp(options: CleanUpOptions): Promise<CleanUp>;
  /** Finds out what became of the landings that a crash cut short. */
  recover(): Promise<void>;
}

export function createReview(deps: ReviewDeps): Review {
  const { resolve } = deps.sessions;
  const whileIdle = <T>(typed: string, work: (deps: ReviewDeps, session: Session) => Promise<T>): Promise<T> =>
    deps.execution.whileIdle(resolve(typed).session.id, (session) => work(deps, session));

  return {
    diff: (typed, options) => showDiff(deps, resolve(typed), options),
    patch: (typed, options) => streamDiff(deps, resolve(typed), options),
    apply: (typed, options) => whileIdle(typed, (_, session) => applyChange(deps, session, options)),
    undoApply: (typed) => whileIdle(typed, undoApply),
    discard: (typed) => whileIdle(typed, discardChange),
    restore: (typed) => whileIdle(typed, restoreChange),
    deleteSession: (typed) => whileIdle(typed, deleteSession),
    cleanUp: (options) => cleanUp(deps, options),
    recover: () => deps.runtime.sideEffects.recoverAll(mergeEffect(deps)),
  };
}
