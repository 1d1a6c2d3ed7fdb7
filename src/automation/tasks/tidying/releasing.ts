import { timestamp } from "../../../core/clock.ts";
import { toGigaError } from "../../../core/errors.ts";
import { type Message, say } from "../../../core/messages/say.ts";
import { type BacklogContext, tipOf } from "../context.ts";
import { unfinishedLandings } from "../landings.ts";
import { isSettled, type TaskRecord } from "../lifecycle.ts";
import { unmarkCommits } from "../staging/marks.ts";

// What a backlog no longer needs goes at once. Each step can be repeated, so the next one finishes what a crash cut short.

/** Gives what is left behind, if anything is. A busy session is tried again later. */
async function giveUpWorktree(context: BacklogContext, task: TaskRecord): Promise<Message | null | "busy"> {
  const { sessions, execution } = context.deps;
  const session = sessions.session(task.sessionId ?? "");
  if (!session || session.pinned) return null;
  try {
    return await unmarkCommits(context, task, (commits) => execution.sessions.release(session.id, commits));
  } catch (thrown) {
    const error = toGigaError(thrown);
    return error.code === "session_busy" ? "busy" : say("tidying.worktreeStays", { cause: error });
  }
}

const isDue = ({ atWork }: BacklogContext, task: TaskRecord): boolean =>
  isSettled(task) && !task.release && !atWork.has(task.id);

export const hasDue = (context: BacklogContext): boolean => context.store.all().some((task) => isDue(context, task));

/** Each accepted or dropped task gives up its worktree and branch. Its change stays in one ref, for a redo or a receipt. */
export function releaseSettled(context: BacklogContext): Promise<void> {
  const { deps, store } = context;
  return context.releasing(async () => {
    for (const { id } of store.all()) {
      const task = store.find(id);
      if (!task || !isDue(context, task)) continue;
      const leftBehind = await giveUpWorktree(context, task);
      if (leftBehind !== "busy") store.signal(id, { type: "released", at: timestamp(deps.clock), leftBehind });
    }
  });
}

const needsBranch = (task: TaskRecord): boolean =>
  !isSettled(task) && (task.sessionId !== null || task.versions.length > 0);

/** Nothing stands on the staging branch, and nothing is on its way there. */
export function isFinished(context: BacklogContext): boolean {
  const isRunning = context.start?.isEnding === false;
  return !isRunning && !context.store.all().some(needsBranch) && unfinishedLandings(context).length === 0;
}

/** The staging branch's tip, if the base branch has all of it. */
export async function emptyStagingTip(context: BacklogContext): Promise<string | undefined> {
  const { project, onto, base } = context.store.backlog();
  if (!base || onto === base) return undefined;
  const [tip, baseTip] = await Promise.all([tipOf(context, onto), tipOf(context, base)]);
  return tip && baseTip && (await context.deps.projects.trees(project).isAncestor(tip, baseTip)) ? tip : undefined;
}

/** Call it in the backlog's turn. The next start makes the branch again. */
export async function removeStagingBranch(context: BacklogContext): Promise<boolean> {
  const { deps, store } = context;
  const { project, onto } = store.backlog();
  const tip = await emptyStagingTip(context);
  if (!tip || !isFinished(context) || !(await deps.projects.targets.removeBranch(project, onto, tip))) return false;
  store.saveBacklog({ ...store.backlog(), standsOn: null });
  return true;
}

/** After the last task, the staging branch and the queue's worktrees go too. Call it in the backlog's turn. */
export async function tidy(context: BacklogContext): Promise<void> {
  const { deps, store } = context;
  const { project, onto, base } = store.backlog();
  try {
    await releaseSettled(context);
    if (!base || !isFinished(context)) return;
    await removeStagingBranch(context);
    for (const branch of new Set([onto, base])) await deps.landings.releaseWorktree(project, branch);
  } catch (error) {
    deps.logger.error(`Could not tidy up after the tasks of ${project}`, error);
  }
}
