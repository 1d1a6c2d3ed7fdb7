import type { Proposal } from "../../../contracts/pull-requests.ts";
import { timestamp } from "../../../core/clock.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { dropTask } from "../deciding/dropping.ts";
import { isSettled, type TaskRecord } from "../lifecycle.ts";
import { tidy } from "../tidying/releasing.ts";

/** A task's name can be used again, and its session cannot. */
const holds = ({ tasks, sessionIds }: Proposal, { id, sessionId }: TaskRecord): boolean =>
  tasks.includes(id) && (sessionId === null || sessionIds.includes(sessionId));

export const proposalFor = (proposals: readonly Proposal[], task: TaskRecord): Proposal | undefined =>
  proposals.findLast((proposal) => holds(proposal, task));

/** No redo has been staged since it was pushed. */
export const isUpToDate = (proposal: Proposal, { versions }: TaskRecord): boolean =>
  versions.slice(1).every((version) => proposal.versions.includes(version));

/** Shows on each task how its open pull request stands. */
export function showPullRequests({ deps, store }: BacklogContext): void {
  const proposals = deps.pulls.list(store.project);
  for (const task of store.all()) {
    const pullRequest = proposalFor(proposals, task)?.pullRequest;
    if (pullRequest?.state === "OPEN") store.signal(task.id, { type: "proposed", pullRequest });
  }
}

/** Deletes the record of each pull request whose tasks have all been deleted. */
export function forgetPullRequests({ deps, store }: BacklogContext): void {
  const tasks = store.all();
  for (const proposal of deps.pulls.list(store.project)) {
    if (proposal.tasks.length > 0 && !tasks.some((task) => holds(proposal, task))) deps.pulls.remove(proposal.id);
  }
}

/** Accepts the tasks whose pull request was merged, and drops those whose pull request was closed. */
export async function settleTasks(context: BacklogContext, asker: Asker): Promise<void> {
  const { deps, store } = context;
  const { project, base } = store.backlog();
  const proposals = deps.pulls.list(project);
  showPullRequests(context);
  for (const { id } of store.all()) {
    const task = store.find(id);
    const proposal = task && proposalFor(proposals, task);
    const pullRequest = proposal?.pullRequest;
    if (!task || !pullRequest || pullRequest.state === "OPEN") continue;
    if (task.pullRequest?.url === pullRequest.url && task.pullRequest.state === pullRequest.state) continue;
    const isCurrent = isUpToDate(proposal, task) && !task.isRedo;
    if (isCurrent && proposal.mergeCommit) {
      store.signal(id, { type: "merged", commit: proposal.mergeCommit, branch: base ?? "", at: timestamp(deps.clock) });
    } else if (isCurrent && task.state.is === "staged") {
      // Its commit may have reached the base branch by another road.
      await dropTask(context, id, asker).catch((error) =>
        store.get(id).state.is === "accepted" ? [] : Promise.reject(error),
      );
    }
    store.signal(id, { type: "proposed", pullRequest });
  }

  const isDone = (proposal: Proposal): boolean =>
    proposal.tasks.length > 0 && store.all().every((task) => !holds(proposal, task) || isSettled(task));
  deps.pulls.unfollow(
    project,
    proposals.filter(isDone).map(({ id }) => id),
  );
  await context.inTurn(() => tidy(context));
}
