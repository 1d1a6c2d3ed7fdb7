import type { Range, Trees } from "../../../projects/api.ts";
import type { BacklogContext } from "../context.ts";
import type { Linked } from "../graph.ts";
import type { Staged } from "../staging/places.ts";

// A task that was redone has several commits on the staging branch. They go to the base branch as one change, so that the
// version which was sent back never gets there by itself.

export interface TaskChange extends Linked {
  landingId: string;
  range?: Range;
}

/** Gives nothing when a later commit builds on the lines of another task between them. */
async function asOneChange(trees: Trees, [first = "", ...later]: string[]): Promise<Range | undefined> {
  let to = first;
  for (const commit of later) {
    const { tree, conflicts } = await trees.pick(commit, to);
    if (conflicts.length > 0) return undefined;
    to = await trees.commit(tree, [to]);
  }
  return { from: await trees.lookUp(`${first}^`), to };
}

/** What lands these tasks, in the order in which they were staged. */
export async function changesToLand({ deps, store }: BacklogContext, staged: Staged[], ids: Set<string>) {
  const trees = deps.projects.trees(store.project);
  const open = staged.filter(({ isAccepted, taskId = "" }) => ids.has(taskId) && !isAccepted);
  const changes: TaskChange[] = [];
  const whole = new Set<string>();
  for (const version of open) {
    const { id, after, versions } = store.get(version.taskId ?? "");
    if (whole.has(id)) continue;
    const own = versions.length > 1 ? open.filter(({ taskId }) => taskId === id) : [];
    const commits = own.map(({ landing }) => landing.commit ?? "");
    const canJoin = own.length > 1 && !own.some(({ landing }) => landing.unneeded);
    const range = canJoin ? await asOneChange(trees, commits) : undefined;
    if (range) whole.add(id);
    const { landing } = (range && own.at(-1)) || version;
    changes.push({ id, after, landingId: landing.id, ...(range && { range }) });
  }
  return changes;
}
