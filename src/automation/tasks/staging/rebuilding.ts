import { GigaError, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { withBackoff } from "../../../core/retry.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { landingsEnded, unfinishedLandings } from "../landings.ts";
import { limitsFor } from "../settings.ts";
import { commitsToKeep } from "./places.ts";
import { survey } from "./survey.ts";

/** A landing can move the branch between a look at it and its rebuild. */
const WHILE_IT_MOVES = [50, 100, 200, 400, 800, 1600];

function foreignCommit(onto: string, commit: string): GigaError {
  return new GigaError("conflict", say("tasks.foreignCommit", { onto, commit: commit.slice(0, 8) }));
}

export function baseIsGone(base: string): GigaError {
  return new GigaError("not_found", say("tasks.baseGone", { base }));
}

/** Gives whether it rebuilt the branch. */
async function rebuildIfNeeded(context: BacklogContext, { env, signal }: Asker): Promise<boolean> {
  const { deps, store } = context;
  const { project, onto, base, standsOn, settings } = store.backlog();
  const { baseTip, tip, commits, staged, partly } = await survey(context);
  if (base && !baseTip) throw baseIsGone(base);
  if (!base || onto === base || !tip) return false;

  // Below its own commits, the branch has those that the base branch has lost. Of these it keeps only the tasks'.
  const trees = deps.projects.trees(project);
  const own = standsOn && standsOn !== baseTip ? await trees.history(tip, [baseTip, standsOn]) : commits;
  const kept = commitsToKeep(store.all(), staged, partly).filter(
    ({ taskId, landing }) => taskId || own.includes(landing.commit ?? ""),
  );
  const keptCommits = new Set(kept.map(({ landing }) => landing.commit));
  const hasNoOldBase = commits.every((commit) => keptCommits.has(commit) || own.includes(commit));
  const subjects = new Map(kept.map(({ landing, taskId = "" }) => [landing.id, store.find(taskId)?.subject]));
  const isRetitled = kept.some(({ landing }) => (subjects.get(landing.id) ?? landing.title) !== landing.title);
  const needsRebuild =
    kept.length < staged.length || isRetitled || !hasNoOldBase || !(await trees.isAncestor(baseTip, tip));

  if (needsRebuild) {
    const landed = new Set(staged.map(({ landing }) => landing.commit));
    const foreign = own.find((commit) => !landed.has(commit));
    if (foreign) throw foreignCommit(onto, foreign);
    const landingIds = kept.map(({ landing }) => landing.id);
    const timeoutSeconds = limitsFor(context, settings).checkSeconds;
    const terms = { env, timeoutSeconds, checks: settings.checks, follows: base, unreviewed: true, confirmed: true };
    const request = { project, onto, expectedTip: tip, base: baseTip, landingIds, subjects, ...terms };
    const { error } = await deps.landings.rebuild(request, signal);
    if (error) {
      throw new GigaError("git_failed", say("tasks.notRebuilt", { onto, cause: error }));
    }
  }
  if (standsOn !== baseTip) store.saveBacklog({ ...store.backlog(), standsOn: baseTip });
  return needsRebuild;
}

/**
 * Makes the staging branch the base branch plus the tasks that belong on it. A task that no longer fits falls out, and
 * then those after it, so this can take several rebuilds. Call it in the backlog's turn.
 */
export async function restage(context: BacklogContext, asker: Asker): Promise<void> {
  const { deps, store } = context;
  const leftOver = unfinishedLandings(context).filter(({ rebuildId }) => rebuildId);
  deps.landings.takeOver(leftOver, asker.env);
  await landingsEnded(deps, leftOver, asker.signal);

  const when = (error: unknown): boolean => toGigaError(error).code === "conflict";
  const retrying = { delays: WHILE_IT_MOVES, when, signal: asker.signal };
  let hasRebuilt = true;
  while (hasRebuilt) hasRebuilt = await withBackoff(() => rebuildIfNeeded(context, asker), retrying);
  if (store.backlog().problem) store.saveBacklog({ ...store.backlog(), problem: null });
}

/** The same, where the work can go on with the branch as it is. The report then says why it does not follow. */
export async function followBase(context: BacklogContext, asker: Asker): Promise<void> {
  const { store } = context;
  await restage(context, asker).catch((error) => {
    asker.signal.throwIfAborted();
    store.saveBacklog({ ...store.backlog(), problem: toGigaError(error).toJSON() });
  });
}
