import type { Landing } from "../../../contracts/landing.ts";
import { say } from "../../../core/messages/say.ts";
import { blockedBy } from "../graph.ts";
import { errorOfLanding } from "../landings.ts";
import { isMerged, type Sighting, type TaskRecord } from "../lifecycle.ts";

// Works out where each task is, from what git has said about the two branches. A version of a task is one change that
// it staged. Every rebuild and accept lands that again as another commit, so a version has a history of landings.

/** What git says now. */
export interface Branches {
  base: string;
  onto: string;
  /** The commits that the staging branch has and the base branch lacks, each with its position. */
  staged: ReadonlyMap<string, number>;
  /** By commit, the base branch's own that is it or a copy of it. */
  onBase: ReadonlyMap<string, string | null>;
}

/** The landings of each version, oldest first, by the id of its first. */
export type Histories = ReadonlyMap<string, Landing[]>;

/** A commit of the staging branch that came through the queue. */
export interface Staged {
  landing: Landing;
  /** None for a session that somebody landed there by hand. */
  taskId: string | undefined;
  /** The base branch has the same change. */
  isAccepted: boolean;
}

export function historiesOf(oldestFirst: readonly Landing[]): Histories {
  const origins = new Map<string, string>();
  const histories = new Map<string, Landing[]>();
  for (const landing of oldestFirst) {
    const origin = landing.sourceId ? (origins.get(landing.sourceId) ?? landing.sourceId) : landing.id;
    origins.set(landing.id, origin);
    histories.set(origin, [...(histories.get(origin) ?? []), landing]);
  }
  return histories;
}

/**
 * The base branch's commit that has what this landing brought. One that was not needed names another's commit, and a
 * copy of that says nothing about it.
 */
export function baseCommitOf({ commit, unneeded }: Landing, onBase: Branches["onBase"]): string | undefined {
  const found = onBase.get(commit ?? "");
  return (unneeded && found !== commit ? onBase.get(unneeded) : found) ?? undefined;
}

function locate(history: readonly Landing[], { base, staged, onBase }: Branches) {
  const arrived = history.findLast((landing) => baseCommitOf(landing, onBase));
  const stagedAs = history.findLast(({ commit }) => staged.has(commit ?? ""));
  let accept = arrived ?? stagedAs;
  while (accept && accept.onto !== base) accept = history.find(({ id }) => id === accept?.sourceId);
  return {
    stagedAs,
    baseCommit: arrived && baseCommitOf(arrived, onBase),
    /** Its commit is the one that an accept made, or repeats that. */
    isFromAccept: Boolean(accept?.sourceId),
    hadAccept: history.some(({ onto, commit }) => onto === base && commit),
  };
}

/** By session, the versions of it that the staging branch has. One from `giga land` is its task's too. */
export function stagedVersions(histories: Histories, { staged }: Pick<Branches, "staged">): Map<string, string[]> {
  const versions = new Map<string, string[]>();
  for (const [id, history] of histories) {
    const sessionId = history.find(({ commit }) => staged.has(commit ?? ""))?.sessionId;
    if (sessionId) versions.set(sessionId, [...(versions.get(sessionId) ?? []), id]);
  }
  return versions;
}

export interface Circumstances {
  now: string;
  /** The backlog is running, so a task that no longer fits can go back to its agent. */
  isRunning: boolean;
}

/** Why a task that is on neither branch must not simply land again. */
function causeOfLoss(id: string, last: Landing | undefined, { base, onto }: Branches, isRunning: boolean) {
  if (onto === base) return { code: "conflict", ...say("tasks.takenOffBase", { base, id }) };
  const wasThrownOut = last?.rebuildId && (last.status === "conflict" || last.status === "failed");
  if (!wasThrownOut || isRunning) return null;
  const error = errorOfLanding(id, last);
  return { ...error, ...say("tasks.noLongerFits", { onto: last.onto, cause: error }) };
}

export function sightingOf(
  task: Pick<TaskRecord, "id" | "versions">,
  histories: Histories,
  branches: Branches,
  { now, isRunning }: Circumstances,
): Sighting {
  const { base } = branches;
  const { versions } = task;
  const all = versions.map((id) => ({ id, ...locate(histories.get(id) ?? [], branches) }));
  // An accept lands a task's versions as one commit where it can, and records that under the last of them.
  const joined = all.findLastIndex(({ isFromAccept }) => isFromAccept);
  const found = all.filter(({ hadAccept }, index) => index >= joined || (hadAccept && !all[joined]?.baseCommit));
  const open = found.filter(({ baseCommit }) => !baseCommit);
  const staged = open.findLast(({ stagedAs }) => stagedAs)?.stagedAs;
  const commit = found.at(-1)?.baseCommit;
  if (commit && !staged) return { place: "base", versions, commit, branch: base, at: now };
  const lost = open.find(({ stagedAs }) => !stagedAs);
  if (staged?.commit) return { place: lost ? "partly" : "staging", versions, commit: staged.commit };
  return { place: "nowhere", error: causeOfLoss(task.id, histories.get(lost?.id ?? "")?.at(-1), branches, isRunning) };
}

/** In the branch's order. */
export function stagedCommits(tasks: readonly TaskRecord[], histories: Histories, branches: Branches): Staged[] {
  const byVersion = new Map(tasks.flatMap((task) => task.versions.map((id) => [id, task])));
  const staged = [...histories].flatMap(([id, history]): Staged[] => {
    const { stagedAs: landing, baseCommit } = locate(history, branches);
    if (!landing) return [];
    const owner = byVersion.get(id);
    // Later tasks stand on a merged one, so it stays on the branch until the user has pulled the merge.
    const hasArrived =
      owner && isMerged(owner) ? branches.onBase.get(owner.commit ?? "") : owner?.state.is === "accepted";
    return [{ landing, taskId: owner?.id, isAccepted: Boolean(baseCommit || hasArrived) }];
  });
  const positionOf = ({ landing }: Staged): number => branches.staged.get(landing.commit ?? "") ?? -1;
  return staged.sort((one, other) => positionOf(one) - positionOf(other));
}

/** What is dropped or held comes off the branch, and so does all that comes after a task which is not whole on it. */
export function commitsToKeep(tasks: readonly TaskRecord[], staged: Staged[], partly: ReadonlySet<string>): Staged[] {
  const open = tasks.filter(({ state }) => state.is !== "accepted");
  const isOff = ({ id, state, versions }: TaskRecord): boolean =>
    state.is === "dropping" || state.is === "held" || partly.has(id) || versions.length === 0;
  const off = open.filter(isOff).map(({ id }) => id);
  const unwanted = new Set([...off, ...blockedBy(open, off).keys()]);
  return staged.filter(({ isAccepted, taskId = "" }) => !isAccepted && !unwanted.has(taskId));
}
