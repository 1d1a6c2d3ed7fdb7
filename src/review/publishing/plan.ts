import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type BranchState, type Push, revisionsOf, stepsOf } from "../../projects/api.ts";
import type { Look } from "../look.ts";
import type { ReviewDeps } from "../models.ts";
import { changesAt, requireChanged } from "../paths.ts";

/** The commit that would hold a session's change, or some of its files. */
export interface CommitPlan {
  state: BranchState;
  branch: string;
  /** The branch's tip, unless the agent's own commits hold something that must stay out. */
  parent: string;
  tree: string;
  mergesBase: boolean;
  /** The files of the change that it does not hold. */
  leftBehind: string[];
  /** The branch already ends in this commit. */
  isMade: boolean;
}

/** The last commit on the branch that the agent did not make. */
async function cleanParent({ session, trees }: Look, tip: string): Promise<string> {
  const own = session.published.commit;
  return own && (await trees.isAncestor(own, tip)) ? own : revisionsOf(session).base;
}

export async function planCommit({ projects }: ReviewDeps, look: Look, paths: readonly string[]): Promise<CommitPlan> {
  const { session, trees } = look;
  const { base } = revisionsOf(session);
  const state = await projects.branches.state(session, look.tree);
  const branch = session.workspace.branch ?? "";
  const clean = state.tip === base ? base : await cleanParent(look, state.tip);

  if (paths.length === 0) {
    const isSuspect = clean !== state.tip && state.leftOut.length > 0;
    const touched = isSuspect ? await projects.branches.filesTouched(session.project, clean, state.tip) : [];
    const parent = touched.some((path) => state.leftOut.includes(path)) ? clean : state.tip;
    const mergesBase = parent === state.tip ? state.mergesBase : !(await trees.isAncestor(base, parent));
    const isMade = parent === state.tip && state.tree === state.tipTree && !mergesBase;
    return { state, branch, parent, tree: state.tree, mergesBase, leftBehind: [], isMade };
  }

  if (!(await trees.isAncestor(base, clean))) {
    throw new GigaError("conflict", say("publishing.mergeMustBeWhole"));
  }
  const uncommitted = await trees.changes({ from: clean, to: state.tree });
  requireChanged(session, [...uncommitted, ...(await trees.changes({ from: base, to: state.tree }))], paths);
  const chosen = new Set(changesAt(uncommitted, paths));
  const tree = await trees.lookUp(`${await trees.with(clean, [...chosen].flatMap(stepsOf))}^{tree}`);
  const leftBehind = uncommitted.filter((change) => !chosen.has(change)).map(({ file }) => file.path);
  const isMade = clean === state.tip && tree === state.tipTree;
  return { state, branch, parent: clean, tree, mergesBase: false, leftBehind, isMade };
}

/** A push sends what is committed: the whole change, or the part of this same content that was chosen. */
export async function planPush(deps: ReviewDeps, look: Look): Promise<CommitPlan> {
  const plan = await planCommit(deps, look, []);
  const { commit, digest, partial } = look.session.published;
  const { tip, tipTree, tree } = plan.state;
  if (!partial || commit !== tip || digest !== look.digest) return plan;
  const leftBehind = (await look.trees.steps({ from: tipTree, to: tree })).map(({ path }) => path);
  return { ...plan, parent: tip, tree: tipTree, leftBehind, isMade: true };
}

export function pushOf({ session }: Look, { parent }: CommitPlan, remote: string | undefined): Push {
  return { remote, base: revisionsOf(session).base, tip: parent, pushed: session.published.pushed };
}
