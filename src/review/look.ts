import type { Warning } from "../contracts/warnings.ts";
import { followBase } from "../execution/api.ts";
import { type Change, filesOf, revisionsOf, type Trees } from "../projects/api.ts";
import { digestOf, type Session, totalsOf } from "../sessions/api.ts";
import { type Marks, marksOf } from "./marks.ts";
import type { ReviewDeps } from "./models.ts";

/** A session's change as it is on disk now. Every diff, preview and landing begins with one. */
export interface Look {
  /** Its record, brought up to date with what was seen. */
  session: Session;
  trees: Trees;
  tree: string;
  digest: string;
  /** What is not applied. */
  pending: Change[];
  marks: Marks;
  /** What is in the worktree, and in no diff. */
  leftOut: Warning[];
}

export async function lookAt(deps: ReviewDeps, known: Session): Promise<Look> {
  const { projects, sessions, runtime } = deps;
  // A run follows its own base when it ends.
  const isIdle = runtime.jobs(known.id).length === 0;
  const [session, { tree, leftOut, conflicts }] = await Promise.all([
    isIdle && known.workspace.revisions ? followBase(deps, known) : known,
    projects.workspaces.inspect(known),
  ]);
  const at = revisionsOf(session);
  const trees = projects.trees(session.project);
  const [pending, marks] = await Promise.all([
    trees.changes({ from: at.mergeBase, to: tree }),
    marksOf(trees, session, tree),
  ]);
  const allReviewed = marks.withdrawn.length === 0 && pending.every((change) => marks.statusOf(change) === "reviewed");
  const content = { tree, pending: totalsOf(filesOf(pending)) };
  const noticed = sessions.change(session.id, { type: "noticed", at, content, conflicts, allReviewed });
  const current = { ...noticed, workspace: { ...noticed.workspace, revisions: at } };
  return { session: current, trees, tree, digest: digestOf(at.base, tree), pending, marks, leftOut };
}
