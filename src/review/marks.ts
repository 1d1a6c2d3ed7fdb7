import { createKeyedLock } from "../core/concurrency.ts";
import {
  type Change,
  coveredBy,
  pathsOf,
  type Range,
  revisionsOf,
  sessionRef,
  stepsOf,
  type Trees,
} from "../projects/api.ts";
import { digestOf, type Session } from "../sessions/api.ts";
import { wasShownWhole } from "./format-1.ts";
import type { FileReview, ReviewDeps } from "./models.ts";
import { changesAt, projectPaths } from "./paths.ts";

// What was reviewed is itself a tree: the start, with each file as it was last shown. A file is reviewed when it is
// the same there as it is now, in content, mode and name.

export interface Marks {
  statusOf(change: Change): FileReview;
  /** Files that were shown with a change which they no longer have. */
  withdrawn: string[];
}

const NOTHING_SHOWN: Marks = { statusOf: () => "unseen", withdrawn: [] };

async function pathsBetween(trees: Trees, from: string, to: string): Promise<Set<string>> {
  return new Set((await trees.steps({ from, to })).map(({ path }) => path));
}

export function reviewedTree(session: Session, tree: string): string | null {
  return session.workspace.reviewed ?? (wasShownWhole(session, tree) ? tree : null);
}

export async function marksOf(trees: Trees, session: Session, tree: string): Promise<Marks> {
  const reviewed = reviewedTree(session, tree);
  if (!reviewed) return NOTHING_SHOWN;
  const differing = await pathsBetween(trees, reviewed, tree);
  if (differing.size === 0) return { statusOf: () => "reviewed", withdrawn: [] };
  const { start } = revisionsOf(session);
  const [shown, changed] = await Promise.all([pathsBetween(trees, start, reviewed), pathsBetween(trees, start, tree)]);
  return {
    withdrawn: [...differing].filter((path) => !changed.has(path)),
    statusOf({ file }) {
      const paths = pathsOf(file).filter((path) => differing.has(path));
      if (paths.length === 0) return "reviewed";
      return paths.some((path) => shown.has(path)) ? "changed" : "unseen";
    },
  };
}

/** The changes of a diff that, with what was seen or applied before, leave nothing of their file unseen. */
async function wholeChanges(trees: Trees, session: Session, shown: Change[], from: string, reviewed: string) {
  const { start, mergeBase } = revisionsOf(session);
  if ([start, mergeBase].includes(from)) return shown;
  const gaps = await Promise.all([start, mergeBase, reviewed].map((known) => pathsBetween(trees, known, from)));
  return shown.filter(({ file }) => gaps.some((gap) => pathsOf(file).every((path) => !gap.has(path))));
}

/** A diff that a person has seen. */
export interface Shown extends Range {
  /** Only these files or folders of it, when there are any. */
  paths: readonly string[];
  /** The files whose patch was cut at a limit. */
  cut: readonly string[];
}

async function markShown({ projects, sessions }: ReviewDeps, session: Session, { paths, cut, ...range }: Shown) {
  const trees = projects.trees(session.project);
  const { base, start, mergeBase } = revisionsOf(session);
  const digest = digestOf(base, range.to);
  const { workspace } = session;
  if (workspace.allReviewed && workspace.reviewedDigest === digest && range.from === mergeBase) return session;

  const earlier = reviewedTree(session, range.to) ?? start;
  const isEverything = paths.length === 0 && cut.length === 0 && range.from === start;
  let tree = range.to;
  let allReviewed = true;
  if (!isEverything) {
    const listed = changesAt(await trees.changes(range), paths);
    const isCut = coveredBy(cut);
    const uncut = listed.filter(({ file }) => !isCut(file.path));
    const shown = await wholeChanges(trees, session, uncut, range.from, earlier);
    const [differing, changed] = await Promise.all([
      trees.steps({ from: earlier, to: range.to }),
      pathsBetween(trees, start, range.to),
    ]);
    // A diff also shows, by its absence, that a file has no change any more.
    const isSelected = coveredBy(paths.length > 0 ? paths : [""]);
    const withdrawn = differing.filter(({ path }) => isSelected(path) && !changed.has(path));
    // An outdated mark would refuse the landing, and no capped diff could renew it. So the file becomes unseen.
    const outdated = new Set(differing.map(({ path }) => path).filter(isCut));
    const unmarking = outdated.size > 0 ? await trees.steps({ from: earlier, to: start }) : [];
    const forgotten = unmarking.filter(({ path }) => outdated.has(path));
    tree = await trees.with(earlier, [...withdrawn, ...forgotten, ...shown.flatMap(stepsOf)]);
    const [unseen, pending] = await Promise.all([
      pathsBetween(trees, tree, range.to),
      pathsBetween(trees, mergeBase, range.to),
    ]);
    allReviewed = [...pending].every((path) => !unseen.has(path));
  }
  const reviewed = await trees.save(sessionRef(session.id, "reviewed"), tree, [workspace.reviewed ?? start]);
  return sessions.change(session.id, { type: "shown", digest, reviewed, allReviewed });
}

/** Each mark builds on the one before, so a session's marks are made one at a time. */
export function createMarking(deps: ReviewDeps) {
  const oneAtATime = createKeyedLock();
  return (sessionId: string, shown: Shown): Promise<Session> =>
    oneAtATime(sessionId, () => {
      const session = deps.sessions.get(sessionId);
      return markShown(deps, session, { ...shown, paths: projectPaths(session, shown.paths) });
    });
}
