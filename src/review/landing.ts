import * as z from "zod";
import type { EventBody } from "../contracts/events.ts";
import { ChangedFile } from "../contracts/execution.ts";
import { Workspace } from "../contracts/workspace.ts";
import { GigaError } from "../core/errors.ts";
import { totalsOf } from "../execution/api.ts";
import { type Change, type Landed, type Range, revisionsOf, selectChanges, sessionRef } from "../projects/api.ts";
import type { SideEffect } from "../runtime/api.ts";
import { Session } from "../sessions/api.ts";
import { digestOf, projectPaths } from "./diffs.ts";
import { type Applied, type ReviewDeps, tellSession } from "./models.ts";

const MIN_DIGEST_PREFIX = 8;

export interface ApplyOptions {
  /** A digest, or the start of one. It takes the place of the digest that was last shown. */
  expect?: string | undefined;
  paths?: readonly string[] | undefined;
}

/** A merge into the checkout, with what the session's record becomes once it has happened. */
const MergeIntent = z.object({
  sessionId: z.string(),
  project: z.string(),
  /** The checkout's content on either side. */
  range: z.object({ from: z.string(), to: z.string() }),
  mergeBase: z.string(),
  lastApply: Workspace.shape.lastApply,
  changes: Session.shape.changes,
  files: z.array(ChangedFile),
  /** Null when this takes an apply back. */
  digest: z.string().nullable(),
});
type MergeIntent = z.infer<typeof MergeIntent>;
type Bookkeeping = Omit<MergeIntent, "range" | "project">;

function recordMerge(
  { sessions }: ReviewDeps,
  { sessionId, mergeBase, lastApply, changes, files, digest }: Bookkeeping,
) {
  const session = sessions.session(sessionId);
  if (!session) return undefined;
  sessions.update(sessionId, { changes, workspace: { revisions: { ...revisionsOf(session), mergeBase }, lastApply } });
  const event: EventBody = digest
    ? { type: "change.applied", data: { files, digest } }
    : { type: "change.unapplied", data: { files } };
  return { sessionId, event };
}

export function mergeEffect(deps: ReviewDeps): SideEffect<MergeIntent, true> {
  return {
    kind: "apply",
    intent: MergeIntent,
    verify: async ({ project, range }) => (await deps.projects.checkout.holds(project, range)) || undefined,
    record: (intent) => recordMerge(deps, intent),
  };
}

/** Refuses content that is not what was last shown, or not what the caller expects. */
export function requireReviewed(session: Session, digest: string, expect: string | undefined): void {
  const expected = expect ?? session.workspace.reviewedDigest;
  if (expected === null || (expected.length >= MIN_DIGEST_PREFIX && digest.startsWith(expected))) return;
  throw new GigaError("stale_review", {
    message: `The change is not the one that was ${expect === undefined ? "last shown" : "expected"}, so nothing was done.`,
    remedy: `Review it with \`giga diff ${session.id}\`, then try again.`,
  });
}

export function refuseDiscarded({ id, workspace }: Session): void {
  if (workspace.state !== "discarded") return;
  throw new GigaError("conflict", {
    message: "This session's change was discarded.",
    remedy: `\`giga discard ${id} --undo\` brings it back.`,
  });
}

function chooseChanges(session: Session, pending: Change[], paths: readonly string[], whole: Change[]): Change[] {
  const wanted = projectPaths(session, paths);
  const unknown = wanted.find((path) => selectChanges([...pending, ...whole], [path]).length === 0);
  if (unknown === undefined) return selectChanges(pending, wanted);
  throw new GigaError("not_found", {
    message: `The session has no change to ${unknown || "anything"}, so nothing was applied.`,
    remedy: `\`giga diff ${session.id} --stat\` lists its files.`,
  });
}

const filesOf = (changes: readonly Change[]) => changes.map(({ file }) => file);

/** Merges a range into the checkout as a side effect, so that a crash neither repeats it nor forgets it. */
async function merge(
  deps: ReviewDeps,
  { id: sessionId, project }: Session,
  step: { range: Range; undoRef: string; after(landed: Landed | undefined): Omit<Bookkeeping, "sessionId" | "files"> },
): Promise<Applied> {
  const landed = await deps.projects.checkout.merge(project, step.range, step.undoRef, async (planned, write) => {
    const intent = {
      sessionId,
      project,
      range: { from: planned.before, to: planned.after },
      files: filesOf(planned.changes),
      ...step.after(planned),
    };
    await deps.runtime.sideEffects.perform(mergeEffect(deps), { key: sessionId, intent }, () =>
      write().then(() => true as const),
    );
  });
  const { digest } = step.after(landed);
  const news = landed ? undefined : recordMerge(deps, { sessionId, files: [], ...step.after(undefined) });
  if (news) tellSession(deps, sessionId, news.event);
  return {
    sessionId,
    project,
    applied: landed !== undefined,
    files: filesOf(landed?.changes ?? []),
    digest,
    undoRef: landed ? step.undoRef : null,
  };
}

/** Merges what was reviewed into the user's checkout. What lands becomes the base of the next merge. */
export async function applyChange(
  deps: ReviewDeps,
  session: Session,
  { expect, paths = [] }: ApplyOptions,
): Promise<Applied> {
  const { projects } = deps;
  const { id, project, workspace } = session;
  const nothing = { sessionId: id, project, applied: false, files: [], digest: null, undoRef: null };
  if (workspace.kind === "in-place") return nothing;
  refuseDiscarded(session);
  const revisions = revisionsOf(session);
  const tree = await projects.workspaces.currentTree(session);
  const digest = digestOf(session, tree);
  requireReviewed(session, digest, expect);

  const since = (from: string): Promise<Change[]> => projects.changes(project, { from, to: tree });
  const pending = await since(revisions.mergeBase);
  const chosen = new Set(
    paths.length > 0 ? chooseChanges(session, pending, paths, await since(revisions.start)) : pending,
  );
  if (chosen.size === 0) return { ...nothing, digest };

  const mergeBase = await projects.saveChanges(session, "applied", revisions.mergeBase, [...chosen]);
  const changes = totalsOf(filesOf(pending.filter((change) => !chosen.has(change))));
  return merge(deps, session, {
    range: { from: revisions.mergeBase, to: mergeBase },
    undoRef: sessionRef(id, "undo"),
    after: (landed) => ({
      ...{ mergeBase, changes, digest },
      lastApply: landed
        ? { before: landed.before, after: landed.after, mergeBase: revisions.mergeBase }
        : workspace.lastApply,
    }),
  });
}

/** Takes the last apply back out of the checkout, keeping any edits made since. */
export async function undoApply(deps: ReviewDeps, session: Session): Promise<Applied> {
  const { lastApply } = session.workspace;
  if (!lastApply)
    throw new GigaError("conflict", {
      message: "This session has no apply to undo.",
      remedy: "Only its latest apply can be undone.",
    });
  const { mergeBase } = lastApply;
  const pending = await deps.projects.changes(session.project, {
    from: mergeBase,
    to: await deps.projects.workspaces.currentTree(session),
  });
  return merge(deps, session, {
    range: { from: lastApply.after, to: lastApply.before },
    undoRef: sessionRef(session.id, "redo"),
    after: () => ({ mergeBase, changes: totalsOf(filesOf(pending)), digest: null, lastApply: null }),
  });
}
