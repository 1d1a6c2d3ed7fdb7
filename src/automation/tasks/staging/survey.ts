import type { Landing } from "../../../contracts/landing.ts";
import { timestamp } from "../../../core/clock.ts";
import { type BacklogContext, tipOf } from "../context.ts";
import { allLandings } from "../landings.ts";
import { isAtWork, type TaskRecord } from "../lifecycle.ts";
import { markCommits, readMarks } from "./marks.ts";
import {
  type Branches,
  baseCommitOf,
  historiesOf,
  type Staged,
  sightingOf,
  stagedCommits,
  stagedVersions,
} from "./places.ts";

export interface Survey {
  baseTip: string;
  tip: string;
  /** The commits that the staging branch has and the base branch lacks, oldest first. */
  commits: string[];
  staged: Staged[];
  /** Tasks of which a commit is on neither branch, and another is staged. */
  partly: Set<string>;
  /** Tasks of which a commit is on the base branch, with that commit. */
  arrived: Map<string, string>;
}

type Answers = Map<string, string | null>;

/** Each commit is asked about once for each tip of the base branch. */
function answersFor(context: BacklogContext, baseTip: string): Answers {
  if (context.answers.baseTip !== baseTip) context.answers = { baseTip, onBase: new Map() };
  return context.answers.onBase;
}

/** Whether all that the base branch has and the staging branch lacks is known to have come from that, by an accept. */
async function hasOnlyAccepts({ deps, store }: BacklogContext, baseTip: string, stack: string[], held: Set<string>) {
  const [bottom] = stack;
  if (!bottom || held.size === 0) return false;
  const ahead = await deps.projects.trees(store.project).history(baseTip, [bottom]);
  return ahead.every((commit) => held.has(commit));
}

/** Finds these versions on the base branch: as their own commits, or else as copies. */
async function findOnBase(context: BacklogContext, baseTip: string, versions: Landing[][], stack: string[]) {
  const history = context.deps.projects.targets.history(context.store.project);
  const onBase = answersFor(context, baseTip);
  const commitsOf = (landings: Landing[]) =>
    landings.flatMap(({ commit, unneeded }) => [commit ?? [], unneeded ?? []].flat());
  const unasked = versions.filter((landings) => commitsOf(landings).some((commit) => !onBase.has(commit)));
  const asked = commitsOf(unasked.flat());
  const held = await history.heldBy(baseTip, asked);
  const latest = unasked.flatMap((landings) => {
    if (commitsOf(landings).some((commit) => held.has(commit))) return [];
    const landing =
      landings.findLast(({ commit }) => stack.includes(commit ?? "")) ?? landings.findLast(({ commit }) => commit);
    return landing?.unneeded ?? landing?.commit ?? [];
  });
  const isExplained =
    latest.every((commit) => stack.includes(commit)) && (await hasOnlyAccepts(context, baseTip, stack, held));
  const copies = await history.copiesOn(baseTip, isExplained ? [] : latest, stack);
  for (const commit of asked)
    onBase.set(commit, held.has(commit) ? commit : (copies.get(commit) ?? onBase.get(commit) ?? null));
  return onBase;
}

/** Nearly all accepted tasks are still where they were seen, which one question tells. */
async function tasksToLocate(context: BacklogContext, tasks: TaskRecord[], base: string, baseTip: string) {
  const onBase = answersFor(context, baseTip);
  const accepted = tasks.filter(({ state }) => state.is === "accepted" && state.branch === base);
  const unasked = accepted.flatMap(({ commit }) => (commit && !onBase.has(commit) ? commit : []));
  const held = await context.deps.projects.targets.history(context.store.project).heldBy(baseTip, unasked);
  for (const commit of held) onBase.set(commit, commit);
  const moved = accepted.filter(({ commit }) => onBase.get(commit ?? "") !== commit);
  return [...tasks.filter(({ state }) => state.is !== "accepted"), ...moved];
}

const tipsOf = (context: BacklogContext, { base, onto }: { base: string | null; onto: string }) =>
  Promise.all([tipOf(context, base), tipOf(context, onto)]);

/** Looks at both branches, and tells each task where its commits are. It changes no branch. */
export async function survey(context: BacklogContext): Promise<Survey> {
  const { deps, store } = context;
  const { onto, base } = store.backlog();
  if (base) await readMarks(context);
  // Taken before git is asked, so that a task which lands meanwhile does not look lost.
  const landed = store.all().filter(({ versions }) => versions.length > 0);
  const [baseTip, tip] = await tipsOf(context, { base, onto });
  if (!base || !baseTip) return { baseTip, tip, commits: [], staged: [], partly: new Set(), arrived: new Map() };

  const commits = tip ? await deps.projects.trees(store.project).history(tip, [baseTip]) : [];
  const staged = new Map(commits.map((commit, index) => [commit, index]));
  const histories = historiesOf(allLandings(context));
  const bySession = stagedVersions(histories, { staged });
  const tasks = await tasksToLocate(context, landed, base, baseTip);
  const versionsOf = ({ state, versions, sessionId }: TaskRecord): string[] =>
    state.is === "staged" ? [...new Set([...versions, ...(bySession.get(sessionId ?? "") ?? [])])] : versions;
  const versions = new Set([...tasks.flatMap(versionsOf), ...[...bySession.values()].flat()]);
  const asked = Array.from(versions, (version) => histories.get(version) ?? []);
  const branches: Branches = { base, onto, staged, onBase: await findOnBase(context, baseTip, asked, commits) };

  const circumstances = { now: timestamp(deps.clock), isRunning: context.start !== undefined && !context.start.only };
  const seen = tasks.map((task) => {
    const own = versionsOf(task);
    const sighting = sightingOf({ id: task.id, versions: own }, histories, branches, circumstances);
    const landings = own.flatMap((version) => histories.get(version) ?? []);
    return { task, sighting, landings };
  });
  await markCommits(context, seen);
  // A branch that has moved meanwhile has made this look out of date.
  if (seen.length > 0 && (await tipsOf(context, { base, onto })).join() === [baseTip, tip].join()) {
    const untouched = seen.filter(({ task }) => store.find(task.id) === task && !isAtWork(task));
    store.transaction(() => {
      for (const { task, sighting } of untouched) store.signal(task.id, { type: "seen", sighting });
    });
  }

  const partly = new Set(seen.filter(({ sighting }) => sighting.place === "partly").map(({ task }) => task.id));
  const arrived = new Map<string, string>();
  for (const { task, landings } of seen) {
    const commit = landings.map((landing) => baseCommitOf(landing, branches.onBase)).findLast(Boolean);
    if (commit) arrived.set(task.id, commit);
  }
  return { baseTip, tip, commits, partly, arrived, staged: stagedCommits(store.all(), histories, branches) };
}
