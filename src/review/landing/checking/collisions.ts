import type { Collision } from "../../../contracts/landing.ts";
import { GigaError } from "../../../core/errors.ts";
import { listed, type Message, say } from "../../../core/messages/say.ts";
import { listOf } from "../../../core/text.ts";
import type { Entry, Fault } from "../lifecycle.ts";
import type { LandingDeps } from "../models.ts";
import type { Store } from "../store.ts";
import type { Tip } from "./lane.ts";
import { isOverLimit, type Outcome } from "./verdicts.ts";

const MAX_COLLISIONS = 10;

/** The commits that the branch has and the change did not start from, oldest first. */
async function landedSince(deps: LandingDeps, store: Store, entry: Entry, tip: Tip, paths?: string[]) {
  const { project, sessionId, change } = entry;
  const commits = await deps.projects.targets.commitsBetween(project, change.from, tip.commit, paths);
  const collisions = commits.map(({ commit, subject }): Collision => {
    return { commit, title: subject, sessionId: store.ofCommit(project, commit)?.sessionId ?? null };
  });
  return collisions.filter((collision) => collision.sessionId !== sessionId);
}

function namesOf(collisions: readonly Collision[]): string {
  const names = collisions.map(({ commit, title, sessionId }) => `“${title}” (${sessionId ?? commit.slice(0, 8)})`);
  return listOf(names, 3);
}

/** A binary search for the first commit on which the change fails. On the last it is known to. */
async function firstFailing(commits: Collision[], passesOn: (commit: string) => Promise<boolean>) {
  let low = 0;
  let high = commits.length - 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (await passesOn(commits[middle]?.commit ?? "")) low = middle + 1;
    else high = middle;
  }
  return commits.slice(low, low + 1);
}

interface Conflict {
  entry: Entry;
  tip: Tip;
  conflicts: string[];
  /** The files in which the change conflicts with an earlier commit of the branch. */
  conflictsOn(commit: string): Promise<string[]>;
}

/** Many commits may have touched a file. This finds the one with which each file began to conflict. */
async function findOpponents(deps: LandingDeps, store: Store, { entry, tip, conflicts, conflictsOn }: Conflict) {
  const opponents: Collision[] = [];
  let commits = await landedSince(deps, store, entry, tip, conflicts);
  const unexplained = new Set(conflicts);
  const mergesCleanly = async (commit: string) => !(await conflictsOn(commit)).some((path) => unexplained.has(path));
  while (unexplained.size > 0 && opponents.length < MAX_COLLISIONS) {
    const [opponent] = await firstFailing(commits, mergesCleanly);
    if (!opponent) break;
    opponents.push(opponent);
    for (const path of await conflictsOn(opponent.commit)) unexplained.delete(path);
    commits = commits.slice(commits.indexOf(opponent) + 1);
  }
  return opponents;
}

export async function conflictFault(deps: LandingDeps, store: Store, conflict: Conflict): Promise<Fault> {
  const { entry, conflicts } = conflict;
  const collidesWith = await findOpponents(deps, store, conflict);
  const error = new GigaError(
    "merge_conflict",
    say("landing.conflicts", {
      rivals: namesOf(collidesWith) || entry.onto,
      paths: listOf(conflicts, 20),
      sessionId: entry.sessionId,
      onto: entry.onto,
    }),
  );
  return { is: "conflict", error: error.toJSON(), evidence: { conflicts, collidesWith, checks: [], checkRunId: null } };
}

interface Failure {
  entry: Entry;
  tip: Tip;
  outcome: Outcome;
  /** Runs these checks on the change, on top of an earlier commit of the branch. */
  passesOn(commit: string, checks: string[]): Promise<boolean>;
}

interface Rivals {
  rivals: Collision[];
  rivalry: "landing.checkOfRivals" | "landing.passedInSession";
}

/** Names a commit only when the change was seen to pass without it and to fail with it, or the check is that commit's. */
async function findRivals(
  deps: LandingDeps,
  store: Store,
  { entry, tip, outcome, passesOn }: Failure,
): Promise<Rivals> {
  const failed = outcome.checks.filter(({ passed }) => !passed).map(({ command }) => command);
  const since = await landedSince(deps, store, entry, tip);
  const passedAtHome = failed.every((check) => entry.change.passed.includes(check));
  if (!passedAtHome) {
    const isForeign = (check: string): boolean => failed.includes(check) && !entry.ownChecks.includes(check);
    const owners = since.filter(({ commit }) => store.ofCommit(entry.project, commit)?.ownChecks.some(isForeign));
    return { rivals: owners, rivalry: "landing.checkOfRivals" };
  }

  const rivalry = "landing.passedInSession";
  const [first] = since;
  if (!first || failed.length === 0) return { rivals: [], rivalry };
  // A pass in its session is not enough, since that can rest on files which do not land.
  const before = await deps.projects.trees(entry.project).lookUp(`${first.commit}^`);
  if (!before || !(await passesOn(before, failed))) return { rivals: [], rivalry };
  return { rivals: await firstFailing(since, (commit) => passesOn(commit, failed)), rivalry };
}

export function summaryOf({ checks, error }: Outcome): Message | null {
  const failed = checks.filter(({ passed }) => !passed);
  if (error?.code !== "check_failed" || failed.length === 0) return error;
  const endings = failed.map(({ command, exitCode }) => say("commands.exited", { command, exitCode }));
  return say("general.sentence", { words: listed(endings) });
}

export async function failureFault(deps: LandingDeps, store: Store, failure: Failure): Promise<Fault> {
  const { outcome } = failure;
  const { checks, runId: checkRunId } = outcome;
  if (outcome.error && isOverLimit(outcome)) {
    return { is: "failed", error: outcome.error, evidence: { conflicts: [], collidesWith: [], checks, checkRunId } };
  }
  const { rivals, rivalry } = await findRivals(deps, store, failure);
  const collidesWith = rivals.slice(-MAX_COLLISIONS);
  const company = collidesWith.length > 0 ? say(rivalry, { rivals: namesOf(collidesWith) }) : "";
  const why = say("landing.failed", { summary: summaryOf(outcome), rivalry: company, runId: checkRunId });
  const error = new GigaError(outcome.error?.code === "setup_failed" ? "setup_failed" : "check_failed", why);
  return { is: "failed", error: error.toJSON(), evidence: { conflicts: [], collidesWith, checks, checkRunId } };
}
