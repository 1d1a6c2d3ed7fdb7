import { timestamp } from "../core/clock.ts";
import { GigaError } from "../core/errors.ts";
import { totalsOf } from "../execution/api.ts";
import { type Change, revisionsOf, selectChanges, sessionRef } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import { digestOf, projectPaths } from "./diffs.ts";
import type { Applied, ReviewDeps } from "./models.ts";

const MIN_DIGEST_PREFIX = 8;

export interface ApplyOptions {
  /** A digest, or the start of one. It takes the place of the digest that was last shown. */
  expect?: string | undefined;
  paths?: readonly string[] | undefined;
}

function requireReviewed(session: Session, digest: string, expect: string | undefined): void {
  const expected = expect ?? session.workspace.reviewedDigest;
  if (expected === null || (expected.length >= MIN_DIGEST_PREFIX && digest.startsWith(expected))) return;
  throw new GigaError("stale_review", {
    message: `The change is not the one that was ${expect === undefined ? "last shown" : "expected"}, so nothing was applied.`,
    remedy: `Review it with \`giga diff ${session.id}\`, then apply.`,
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

/** Merges what was reviewed into the user's checkout. What lands becomes the base of the next merge. */
export async function applyChange(
  deps: ReviewDeps,
  session: Session,
  { expect, paths = [] }: ApplyOptions,
): Promise<Applied> {
  const { projects, sessions, clock } = deps;
  const { id, project, workspace } = session;
  if (workspace.kind === "in-place")
    return { sessionId: id, project, applied: false, files: [], digest: null, undoRef: null };
  if (workspace.state === "discarded") {
    throw new GigaError("conflict", {
      message: "This session's change was discarded.",
      remedy: `\`giga discard ${id} --undo\` brings it back.`,
    });
  }
  const revisions = revisionsOf(session);
  const tree = await projects.workspaces.currentTree(session);
  const digest = digestOf(session, tree);
  requireReviewed(session, digest, expect);

  const since = (from: string): Promise<Change[]> => projects.changes(project, { from, to: tree });
  const pending = await since(revisions.mergeBase);
  const chosen = paths.length > 0 ? chooseChanges(session, pending, paths, await since(revisions.start)) : pending;
  if (chosen.length === 0) return { sessionId: id, project, applied: false, files: [], digest, undoRef: null };

  const mergeBase = await projects.saveChanges(session, "applied", revisions.mergeBase, chosen);
  const undoRef = sessionRef(id, "undo");
  const landed = await projects.mergeIntoCheckout(project, { from: revisions.mergeBase, to: mergeBase }, undoRef);
  const lastApply = landed
    ? { before: landed.before, after: landed.after, mergeBase: revisions.mergeBase }
    : workspace.lastApply;
  const taken = new Set(chosen);
  sessions.update(id, {
    changes: totalsOf(filesOf(pending.filter((change) => !taken.has(change)))),
    workspace: { revisions: { ...revisions, mergeBase }, lastApply },
  });
  const files = filesOf(landed?.changes ?? []);
  sessions.appendDurably({
    sessionId: id,
    runId: null,
    time: timestamp(clock),
    type: "change.applied",
    data: { files, digest },
  });
  return { sessionId: id, project, applied: landed !== undefined, files, digest, undoRef: landed ? undoRef : null };
}

/** Takes the last apply back out of the checkout, keeping any edits made since. */
export async function undoApply({ projects, sessions, clock }: ReviewDeps, session: Session): Promise<Applied> {
  const { id, project } = session;
  const { lastApply } = session.workspace;
  if (!lastApply) {
    throw new GigaError("conflict", {
      message: "This session has no apply to undo.",
      remedy: "Only its latest apply can be undone.",
    });
  }
  const undoRef = sessionRef(id, "redo");
  const landed = await projects.mergeIntoCheckout(project, { from: lastApply.after, to: lastApply.before }, undoRef);
  const revisions = { ...revisionsOf(session), mergeBase: lastApply.mergeBase };
  const pending = await projects.changes(project, {
    from: revisions.mergeBase,
    to: await projects.workspaces.currentTree(session),
  });
  sessions.update(id, { changes: totalsOf(filesOf(pending)), workspace: { revisions, lastApply: null } });
  const files = filesOf(landed?.changes ?? []);
  sessions.appendDurably({
    sessionId: id,
    runId: null,
    time: timestamp(clock),
    type: "change.unapplied",
    data: { files },
  });
  return {
    sessionId: id,
    project,
    applied: landed !== undefined,
    files,
    digest: null,
    undoRef: landed ? undoRef : null,
  };
}
