import { isDeepStrictEqual } from "node:util";
import { noticeOf } from "../../../contracts/events.ts";
import type { Environment } from "../../../core/environment.ts";
import { GigaError } from "../../../core/errors.ts";
import { adviceIn, advised, say } from "../../../core/messages/say.ts";
import { listOf } from "../../../core/text.ts";
import { sessionRef } from "../../../projects/api.ts";
import { tellSession } from "../../models.ts";
import { makeCommits, type Objection } from "../arriving/commits.ts";
import { type Move, moveBranch } from "../arriving/moving.ts";
import type { Entry, Fault } from "../lifecycle.ts";
import { branchRef, checksOf, type LandingDeps, strictestProfile, type Target } from "../models.ts";
import type { Store } from "../store.ts";
import { hostToAskFor } from "./asking.ts";
import { conflictFault, failureFault, summaryOf } from "./collisions.ts";
import { type Lane, type Stacked, stackUp, type Tip } from "./lane.ts";
import type { Subject, Verdicts } from "./verdicts.ts";
import type { Conditions } from "./worktree.ts";

type Merged = Awaited<ReturnType<Lane<Entry>["merge"]>>;

/** What one step of a branch's queue works with. */
export interface LaneContext extends Target {
  deps: LandingDeps;
  store: Store;
  verdicts: Verdicts;
  /** Remembered between steps, since a search stacks the same changes again and again. */
  merges: Map<string, Promise<Merged>>;
  /** The branch's own ref, or a rebuild's. */
  ref: string;
  waiting(): Entry[];
  environmentOf(entry: Entry): Environment;
  signal: AbortSignal;
  /** Says which landings the step is about. Canceling one of them aborts it, and a fault that it throws is theirs. */
  focusOn(entries: Entry[]): void;
  /** Keeps cancels and rebuilds out while the branch moves. */
  exclusively<T>(work: () => Promise<T>): Promise<T>;
}

const entriesIn = ({ steps }: Stacked<Entry>): Entry[] => steps.map(({ change }) => change);

/** The branch by itself is checked as its first waiting change would be. */
function ownersOf(context: LaneContext, stacked: Stacked<Entry>): Entry[] {
  return stacked.steps.length > 0 ? entriesIn(stacked) : context.waiting().slice(0, 1);
}

function subjectOf(context: LaneContext, stacked: Stacked<Entry>): Subject {
  return { tree: stacked.tree, checks: stacked.checks, permissions: strictestProfile(ownersOf(context, stacked)) };
}

function conditionsFor(context: LaneContext, first: Entry, entries: Entry[]): Conditions {
  const { project, onto, signal } = context;
  const env = context.environmentOf(first);
  const noInput = entries.some((entry) => entry.noInput);
  const { timeoutSeconds } = first.terms;
  return { project, onto, signal, env, noInput, timeoutSeconds, permissions: strictestProfile(entries) };
}

/** Where nobody watches, no check waits for an answer. */
function checkConditionsFor(context: LaneContext, first: Entry, entries: Entry[]): Conditions {
  const noInput = entries.some((entry) => entry.noInput || entry.unreviewed);
  return { ...conditionsFor(context, first, entries), noInput };
}

/** A cancel may have come since the step began. */
function allStillWait(context: LaneContext, entries: Entry[]): boolean {
  const waiting = context.waiting();
  return entries.every(({ id, change }) => waiting.some((entry) => entry.id === id && entry.change.to === change.to));
}

async function tipOf({ deps, project, onto, ref }: LaneContext): Promise<Tip> {
  const tip = await deps.projects.targets.tip(project, ref);
  if (tip) return tip;
  throw new GigaError("not_found", say("landing.branchGone", { onto }));
}

function merge({ deps, project, merges }: LaneContext, tree: string, { change }: Entry): Promise<Merged> {
  const key = `${tree} ${change.to}`;
  const merged = merges.get(key) ?? deps.projects.trees(project).pick(change.to, tree);
  merges.set(key, merged);
  merged.catch(() => merges.delete(key));
  return merged;
}

function batchOf([first, ...rest]: Entry[]): { members: Entry[]; size: number } {
  if (!first) return { members: [], size: 0 };
  const other = rest.findIndex(({ terms }) => !isDeepStrictEqual(terms, first.terms));
  return { members: [first, ...(other === -1 ? rest : rest.slice(0, other))], size: first.terms.batch };
}

/** A session's own check may need its files. One that another session has too is the branch's. */
function branchChecksOf(context: LaneContext, entry: Entry): string[] {
  const others = context.waiting().filter(({ sessionId }) => sessionId !== entry.sessionId);
  const shared = entry.ownChecks.filter((check) => others.some(({ ownChecks }) => ownChecks.includes(check)));
  return checksOf([{ ...entry, ownChecks: shared }]);
}

function showChecking({ store, waiting }: LaneContext, entries: Entry[], runId: string): void {
  const ids = new Set(entries.map(({ id }) => id));
  store.transaction(() => {
    for (const { id } of waiting()) store.signal(id, ids.has(id) ? { type: "check", runId } : { type: "wait" });
  });
}

async function check(context: LaneContext, lane: Lane<Entry>, stacked: Stacked<Entry>): Promise<void> {
  const entries = ownersOf(context, stacked);
  const [first] = entries;
  if (!first || !allStillWait(context, entries)) return;
  context.focusOn(entries);
  const { members, size } = batchOf(context.waiting());
  const next = members.filter(({ id }) => !entries.some((entry) => entry.id === id)).slice(0, size);
  let preparing: Promise<unknown> | undefined;
  const conditions: Conditions = {
    ...checkConditionsFor(context, first, entries),
    onStart(run) {
      showChecking(context, entries, run.id);
      // Most batches pass, so the next one is merged while this one is checked.
      if (stacked.steps.length === size) preparing ??= stackUp(lane, stacked, next, size).catch(() => {});
    },
  };
  const about = { parent: stacked.tip.commit, changes: stacked.steps.length };
  await context.verdicts.check(subjectOf(context, stacked), conditions, about).finally(() => preparing);
}

function tellEnding({ deps }: LaneContext, { sessionId, onto, state }: Entry): void {
  const error = "error" in state && state.is !== "canceled" && state.error;
  if (!error || !deps.sessions.session(sessionId)) return;
  tellSession(deps, sessionId, noticeOf("not_landed", say("landing.didNotLand", { onto, cause: error })));
}

/** Only the changes that touch the user's uncommitted work are held up by it. */
async function blockObstructed(context: LaneContext, { tip, steps }: Stacked<Entry>, fallback: GigaError) {
  const { deps, store, project, ref } = context;
  let from = tip.tree;
  for (const { change, tree } of steps) {
    try {
      await deps.projects.targets.withCheckout({ project, ref, from, to: tree }, async () => {});
    } catch (error) {
      if (!(error instanceof GigaError)) throw error;
      return tellEnding(context, store.signal(change.id, { type: "block", error: error.toJSON() }));
    }
    from = tree;
  }
  throw fallback;
}

async function heedHooks(context: LaneContext, { entry, tree, verdict }: Objection): Promise<void> {
  const { deps, store, project } = context;
  const { id, sessionId } = entry;
  if (verdict.is === "refused") {
    const hasAgent = deps.sessions.latestTurn(sessionId) !== undefined;
    const { about, output, runId } = verdict;
    const error = new GigaError("git_failed", say("landing.hookRefused", { about, output, sessionId })).toJSON();
    return tellEnding(context, store.signal(id, { type: "refuse", error, about, runId, hasAgent }));
  }
  const trees = deps.projects.trees(project);
  const paths = (await trees.steps({ from: tree, to: verdict.tree })).map(({ path }) => path);
  const from = await trees.commit(tree, []);
  const to = await trees.save(sessionRef(sessionId, `landings/${id}/hook`), verdict.tree, [from]);
  const error = new GigaError(
    "git_failed",
    say("landing.hookKeepsChanging", { isRepeat: Boolean(entry.sourceId), paths: listOf(paths, 5) }),
  ).toJSON();
  tellEnding(context, store.signal(id, { type: "reformat", edits: { from, to }, error }));
}

async function land(context: LaneContext, stacked: Stacked<Entry>): Promise<void> {
  const { deps, store, verdicts, project, onto, ref } = context;
  const entries = entriesIn(stacked);
  const [first] = entries;
  if (!first || !allStillWait(context, entries)) return;
  context.focusOn(entries);
  const made = await makeCommits(deps, conditionsFor(context, first, entries), stacked);
  if ("verdict" in made) return heedHooks(context, made);
  const subject = subjectOf(context, stacked);
  const { runId, checks } = verdicts.outcome(subject);
  const wasFlaky = verdicts.evidence(subject).failures > 0;
  const move: Move = {
    project,
    onto,
    ref,
    from: stacked.tip.commit,
    to: made.at(-1)?.commit ?? stacked.tip.commit,
    landings: made.map((one) => ({ ...one, flaky: wasFlaky && one === made.at(-1) })),
    proof: { checkedTree: checks.length > 0 ? stacked.tree : null, checks, checkRunId: runId },
    endsRebuild: null,
  };
  try {
    await context.exclusively(async () => allStillWait(context, entries) && moveBranch(deps, store, move));
  } catch (error) {
    if (!(error instanceof GigaError) || error.code !== "merge_conflict") throw error;
    await blockObstructed(context, stacked, error);
  }
}

function reject(context: LaneContext, { id, sessionId }: Entry, fault: Fault): void {
  const hasAgent = context.deps.sessions.latestTurn(sessionId) !== undefined;
  tellEnding(context, context.store.signal(id, { type: "reject", fault, hasAgent }));
}

async function rejectConflict(context: LaneContext, entry: Entry, tip: Tip, conflicts: string[]): Promise<void> {
  const conflictsOn = async (commit: string) => (await merge(context, commit, entry)).conflicts;
  reject(context, entry, await conflictFault(context.deps, context.store, { entry, tip, conflicts, conflictsOn }));
}

async function rejectFailure(context: LaneContext, entry: Entry, stacked: Stacked<Entry>): Promise<void> {
  const { deps, store, verdicts } = context;
  context.focusOn([entry]);
  const subject = subjectOf(context, stacked);

  async function passesOn(commit: string, checks: string[]): Promise<boolean> {
    const { tree, conflicts } = await merge(context, commit, entry);
    if (conflicts.length > 0) return false;
    const earlier = { ...subject, tree, checks };
    const { passed, failures } = verdicts.evidence(earlier);
    if (passed || failures > 0) return passed;
    await verdicts.check(earlier, checkConditionsFor(context, entry, [entry]), { parent: commit, changes: 1 });
    return verdicts.evidence(earlier).passed;
  }
  const outcome = verdicts.outcome(subject);
  const host = hostToAskFor(deps, entry, outcome);
  if (host) return void store.signal(entry.id, { type: "ask", host });
  reject(context, entry, await failureFault(deps, store, { entry, tip: stacked.tip, outcome, passesOn }));
}

/** A staging branch with no commit of its own is only the branch that it follows. */
async function nameOfTip({ deps, project, onto }: LaneContext, follows: string | null | undefined, { commit }: Tip) {
  return follows && (await deps.projects.trees(project).lookUp(branchRef(follows))) === commit ? follows : onto;
}

async function giveUp(context: LaneContext, entries: Entry[], base: Stacked<Entry>): Promise<void> {
  const { store, verdicts } = context;
  const outcome = verdicts.outcome(subjectOf(context, base));
  const branch = await nameOfTip(context, entries[0]?.follows, base.tip);
  const ofSandbox = outcome.error ? adviceIn(outcome.error).filter(({ id }) => id?.startsWith("sandbox.")) : [];
  const advice = [
    ...ofSandbox,
    say("landing.mendEnvironment"),
    say("landing.mendBranch", { runId: outcome.runId, branch }),
  ];
  const error = new GigaError(
    "branch_failing",
    advised(say("landing.branchFails", { branch, summary: summaryOf(outcome) }), ...advice),
  );
  const round = { checks: outcome.checks, checkRunId: outcome.runId };
  for (const entry of entries) {
    const host = hostToAskFor(context.deps, entry, outcome);
    store.signal(entry.id, host ? { type: "ask", host } : { type: "block", error: error.toJSON(), round });
  }
}

/** The planner's lane, backed by git, the queue's worktree and the store. */
export function openLane(context: LaneContext): Lane<Entry> {
  const { verdicts } = context;
  const lane: Lane<Entry> = {
    batchOf,
    checksOf,
    waiting: context.waiting,
    tip: () => tipOf(context),
    merge: (tree, entry) => merge(context, tree, entry),
    branchChecksOf: (entry) => branchChecksOf(context, entry),
    evidence: (stacked) => verdicts.evidence(subjectOf(context, stacked)),
    check: (stacked) => check(context, lane, stacked),
    land: (stacked) => land(context, stacked),
    rejectConflict: (entry, tip, files) => rejectConflict(context, entry, tip, files),
    rejectFailure: (entry, stacked) => rejectFailure(context, entry, stacked),
    giveUp: (entries, base) => giveUp(context, entries, base),
  };
  return lane;
}
