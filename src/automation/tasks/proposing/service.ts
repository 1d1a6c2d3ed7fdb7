import * as z from "zod";
import type { Proposal } from "../../../contracts/pull-requests.ts";
import { type ProposeOptions, Task } from "../../../contracts/tasks.ts";
import { errorFromBody } from "../../../core/errors.ts";
import type { Engine } from "../../engine.ts";
import { Automation } from "../../models.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { listTasks, showTasks } from "../reporting/views.ts";
import { activeFollowing, startFollowing } from "./following.ts";
import { proposeStaged } from "./proposing.ts";
import { settleTasks, showPullRequests } from "./settling.ts";

export const ProposedTasks = z.object({
  url: z.string().nullable().describe("Of the first pull request. Null if the remote is no known forge"),
  tasks: z.array(z.string()).describe("Those that were pushed"),
  branches: z.array(z.string()),
  waiting: z.array(z.string()).describe("Those that come after a task which has not merged"),
  leftOut: z.array(z.string()).describe("Each has the reason as its `error`"),
  items: z.array(Task),
  following: Automation.nullable(),
});
export type ProposedTasks = z.infer<typeof ProposedTasks>;

/** One project's pull requests. */
export interface Proposing {
  propose(options: ProposeOptions & Asker): Promise<ProposedTasks>;
  /** Asks the forge, and gives the tasks that have a pull request. */
  pullRequestStatus(asker: Asker): Promise<Task[]>;
  /** Gives those that were followed. By default it is all of them. */
  unfollow(ids?: readonly string[]): Promise<Proposal[]>;
}

export function openProposing(context: BacklogContext, engine: Engine): Proposing {
  const { deps, store } = context;
  const { project } = store;

  async function catchUp(asker: Asker): Promise<void> {
    await deps.pulls.refresh(project, asker);
    await settleTasks(context, asker);
  }

  return {
    async propose(request) {
      const { follow, draft, allowSecrets, env } = request;
      await catchUp(request);
      const { proposals, leftOut, waiting, later } = await proposeStaged(context, request);
      const [fault, ...others] = leftOut.values();
      const isOneFault =
        fault && later.length > waiting.length && others.every(({ message }) => message === fault.message);
      if (proposals.length === 0 && isOneFault) throw errorFromBody(fault);

      const isFollowing = follow && proposals.length > 0;
      if (isFollowing && later.length > 0)
        store.saveBacklog({ ...store.backlog(), awaited: { tasks: later, draft, allowSecrets } });
      const following = isFollowing ? startFollowing(engine, project, env) : null;
      const tasks = proposals.flatMap((proposal) => proposal.tasks);
      const about = showTasks(
        context,
        [...tasks, ...waiting, ...leftOut.keys()].map((id) => ({ id })),
      );
      return {
        url: proposals[0]?.pullRequest?.url ?? null,
        tasks,
        waiting,
        following,
        branches: proposals.map(({ branch }) => branch),
        leftOut: [...leftOut.keys()],
        items: about.map((task) => ({ ...task, error: leftOut.get(task.id) ?? task.error })),
      };
    },
    async pullRequestStatus(asker) {
      await catchUp(asker);
      return listTasks(context).filter(({ pullRequest }) => pullRequest);
    },
    async unfollow(ids) {
      const followed = () => deps.pulls.list(project).filter(({ pullRequest }) => pullRequest?.isFollowed);
      const before = followed().map(({ id }) => id);
      deps.pulls.unfollow(project, ids);
      showPullRequests(context);
      const active = activeFollowing(engine, project);
      if (active && followed().length === 0) await engine.cancel(active.id);
      return deps.pulls.list(project).filter(({ id, pullRequest }) => before.includes(id) && !pullRequest?.isFollowed);
    },
  };
}
