import type { Landing } from "../../../contracts/landing.ts";
import { sha256 } from "../../../core/security.ts";
import { type BacklogContext, tipOf } from "../context.ts";
import { allLandings } from "../landings.ts";
import type { TaskRecord } from "../lifecycle.ts";
import { settingsFor } from "../settings.ts";
import { putBack } from "../working/stopping.ts";
import { historiesOf } from "./places.ts";

// Each commit of a task gets a ref that names the task. A data folder that was restored from a backup is older than the
// repository, and learns from these refs what has been done since.

const MARKS = "refs/gigaloom/tasks";

export const marksFolderOf = ({ key }: TaskRecord): string => `${MARKS}/${sha256(key).slice(0, 16)}`;

/** By task, the commits that its refs name and that none of its landings made. */
function unknownCommits(context: BacklogContext, marks: Map<string, string[]>) {
  const landings = allLandings(context);
  const histories = historiesOf(landings);
  const byId = new Map(landings.map((landing) => [landing.id, landing]));
  return context.store.all().flatMap((task) => {
    const { state, versions } = task;
    const latest = state.is === "landing" && byId.has(state.landingId) ? [state.landingId] : [];
    const known = new Map(
      [...versions, ...latest].flatMap((id) => (histories.get(id) ?? []).map(({ commit }) => [commit, id])),
    );
    const commits = marks.get(marksFolderOf(task)) ?? [];
    return commits.every((commit) => known.has(commit)) ? [] : { task, commits, known };
  });
}

async function recogniseCommits(context: BacklogContext, marks: Map<string, string[]>): Promise<void> {
  const { deps, store } = context;
  const { project, base, onto, settings: shared } = store.backlog();
  const behind = unknownCommits(context, marks);
  if (behind.length === 0) return;
  const [baseTip, tip] = await Promise.all([tipOf(context, base), tipOf(context, onto)]);
  if (!base || !baseTip) return;
  const staged = tip ? await deps.projects.trees(project).history(tip, [baseTip]) : [];
  const history = deps.projects.targets.history(project);
  const candidates = behind.flatMap(({ commits }) => commits);
  const held = await history.heldBy(baseTip, candidates);
  const elsewhere = candidates.filter((commit) => !held.has(commit) && !staged.includes(commit));
  const copies = await history.copiesOn(baseTip, elsewhere, []);

  for (const { task, commits, known } of behind) {
    const own = staged.filter((commit) => commits.includes(commit));
    const arrived = commits.filter((commit) => held.has(commit) || copies.has(commit)).slice(-1);
    const present = own.length > 0 ? own : arrived;
    if (present.every((commit) => known.has(commit))) continue;
    await putBack(context, task.id);
    const { checks = [], permissions = "sandbox" } = settingsFor(task.settings, shared);
    const versions: string[] = [];
    for (const commit of present) {
      const found = { project, onto, commit, title: task.title, checks, permissions };
      versions.push(known.get(commit) ?? (await deps.landings.adopt(found)).id);
    }
    store.signal(task.id, { type: "recognised", versions });
  }
}

/** A restore always brings a new service, so the refs are read once. Gives the commits that have one. */
export function readMarks(context: BacklogContext): Promise<Set<string>> {
  async function read(): Promise<Set<string>> {
    const marks = await context.deps.projects.targets.history(context.store.project).marksUnder(MARKS);
    await recogniseCommits(context, marks);
    return new Set([...marks.values()].flat());
  }
  context.marked ??= read().catch((error) => {
    context.marked = undefined;
    throw error;
  });
  return context.marked;
}

/** Gives a ref to each commit that these landings of a task made. */
export async function markCommits(context: BacklogContext, claims: { task: TaskRecord; landings: Landing[] }[]) {
  const marked = await readMarks(context);
  const fresh = new Map<string, string>();
  for (const { task, landings } of claims) {
    for (const { commit, unneeded } of landings) {
      if (commit && !unneeded && !marked.has(commit)) fresh.set(commit, marksFolderOf(task));
    }
  }
  await context.deps.projects.targets.history(context.store.project).mark(fresh);
  for (const commit of fresh.keys()) marked.add(commit);
}

/** Leaves a task the ref of its commit on the base branch, if it has one. `keep` first gives the others another home. */
export async function unmarkCommits<T>(
  context: BacklogContext,
  task: TaskRecord,
  keep: (commits: string[]) => Promise<T>,
) {
  const history = context.deps.projects.targets.history(context.store.project);
  const marked = await readMarks(context);
  const folder = marksFolderOf(task);
  const commits = ((await history.marksUnder(folder)).get(folder) ?? []).filter((commit) => commit !== task.commit);
  const result = await keep(commits);
  await history.removeRefs(commits.map((commit) => `${folder}/${commit}`));
  for (const commit of commits) marked.delete(commit);
  return result;
}
