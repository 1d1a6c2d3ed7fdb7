import type { Landing } from "../../contracts/landing.ts";
import { timestamp } from "../../core/clock.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { withBackoff } from "../../core/retry.ts";
import type { BacklogContext } from "./context.ts";
import { blockedBy } from "./graph.ts";
import { landingsEnded } from "./landings.ts";
import type { TaskRecord } from "./models.ts";
import { byOrigin, type Piece, settle } from "./standing.ts";

const EVERY = Number.MAX_SAFE_INTEGER;
/** A landing can move the branch between a look at it and its rebuild. */
const WHILE_IT_MOVES = [50, 100, 200, 400, 800, 1600];

/** A landing whose commit the staging branch has and the base branch lacks. */
export interface Staged {
  landing: Landing;
  /** None for a session that somebody landed there by hand. */
  taskId: string | undefined;
  /** The same change has landed on the base branch since. */
  isAccepted: boolean;
}

export interface Survey {
  baseTip: string;
  tip: string;
  /** The commits that the staging branch has of its own, oldest first. */
  commits: string[];
  staged: Staged[];
  /** Tasks of which a commit is on neither branch. */
  broken: Set<string>;
}

export interface Asker {
  env: Environment;
  signal: AbortSignal;
}

interface Base {
  name: string;
  tip: string;
}

const hasCommitsToTrack = ({ pieces, state }: TaskRecord): boolean => pieces.length > 0 && state !== "accepted";

export async function tipOf({ deps, store }: BacklogContext, branch: string | null): Promise<string> {
  return branch ? deps.projects.trees(store.project).lookUp(`refs/heads/${branch}`) : "";
}

/** `landings` are the attempts to land one and the same change, oldest first. */
async function placeOf(
  context: BacklogContext,
  landings: Landing[],
  base: Base,
  isStaged: (landing: Landing) => boolean,
) {
  const landed = landings.filter(({ status }) => status === "landed").reverse();
  const piece = (place: Piece["place"], landing?: Landing): Piece => ({
    place,
    landing,
    commit: landing?.commit ?? null,
  });
  const accepted = landed.find(({ onto }) => onto === base.name);
  if (accepted) return piece("base", accepted);
  const staged = landed.find(isStaged);
  if (staged) return piece("staging", staged);
  const trees = context.deps.projects.trees(context.store.project);
  for (const landing of landed) {
    // Git may have pruned a commit that left the branch long ago.
    const isMerged = await trees.isAncestor(landing.commit ?? "", base.tip).catch(() => false);
    if (isMerged) return piece("base", landing);
  }
  return piece("nowhere", landings.at(-1));
}

/** A pull request that was squashed or rebased leaves none of its commits, but merging it again changes nothing. */
async function holdsTheSame(
  { deps, store }: BacklogContext,
  { baseTip, tip, commits }: Pick<Survey, "baseTip" | "tip" | "commits">,
): Promise<boolean> {
  const { standsOn } = store.backlog();
  if (commits.length === 0 || !standsOn || standsOn === baseTip) return false;
  const trees = deps.projects.trees(store.project);
  const { tree, conflicts } = await trees.merge({ base: standsOn, ours: baseTip, theirs: tip });
  return conflicts.length === 0 && tree === (await trees.lookUp(`${baseTip}^{tree}`));
}

/** By session, the landings that brought its files to the staging branch. One from `giga land` is its task's too. */
function stagedOrigins(groups: Map<string, Landing[]>, isStaged: (landing: Landing) => boolean) {
  const origins = new Map<string | null, string[]>();
  for (const [origin, group] of groups) {
    const sessionId = group.find(isStaged)?.sessionId;
    if (sessionId) origins.set(sessionId, [...(origins.get(sessionId) ?? []), origin]);
  }
  return origins;
}

/** Looks at both branches, and brings the tasks' records into line with them. It changes no branch. */
export async function survey(context: BacklogContext): Promise<Survey> {
  const { deps, store } = context;
  const { project } = store;
  const { onto, base, standsOn } = store.backlog();
  // Taken before git is asked, so that a task which lands meanwhile does not look lost.
  const tracked = store.all().filter(hasCommitsToTrack);
  const [baseTip, tip] = await Promise.all([tipOf(context, base), tipOf(context, onto)]);
  const broken = new Set<string>();
  if (!base || !baseTip) return { baseTip, tip, commits: [], staged: [], broken };

  const commits = tip ? await deps.projects.trees(project).history(tip, [baseTip, standsOn ?? baseTip]) : [];
  const positions = new Map(commits.map((commit, index) => [commit, index]));
  const positionOf = ({ commit }: Landing): number => positions.get(commit ?? "") ?? -1;
  const isStaged = (landing: Landing): boolean => landing.status === "landed" && positionOf(landing) >= 0;
  const groups = byOrigin(deps.landings.list({ project, limit: EVERY }).reverse());

  const isSquashed = await holdsTheSame(context, { baseTip, tip, commits });
  const bySession = stagedOrigins(groups, isStaged);
  const occasion = { now: timestamp(deps.clock), isWorkedOn: context.start !== undefined && !context.start.only };

  const settled = new Map<TaskRecord, Partial<TaskRecord>>();
  for (const task of tracked) {
    const ids =
      task.state === "staged" ? [...new Set([...task.pieces, ...(bySession.get(task.sessionId) ?? [])])] : task.pieces;
    const pieces: Piece[] = [];
    for (const id of ids) {
      const piece = await placeOf(context, groups.get(id) ?? [], { name: base, tip: baseTip }, isStaged);
      pieces.push(isSquashed && piece.place === "staging" ? { ...piece, place: "base", commit: baseTip } : piece);
    }
    if (pieces.some(({ place }) => place === "nowhere")) broken.add(task.id);
    const changes = task.state !== "running" && settle(task, pieces, occasion);
    if (changes || ids.length > task.pieces.length) settled.set(task, { pieces: ids, ...changes });
  }
  // A rebuild that moved the branch meanwhile has made this look out of date.
  if (settled.size > 0 && (await tipOf(context, onto)) === tip) {
    const untouched = [...settled.keys()].filter((task) => store.find(task.id) === task);
    store.save(untouched.map((task) => ({ ...task, ...settled.get(task) })));
  }

  const owners = new Map(store.all().flatMap(({ id, pieces }) => pieces.map((piece) => [piece, id])));
  const staged = [...groups].flatMap(([origin, group]): Staged[] => {
    const landing = group.findLast(isStaged);
    const taskId = owners.get(origin);
    const isOnBase = group.some(({ status, onto: branch }) => status === "landed" && branch === base);
    const isAccepted = isOnBase || store.find(taskId ?? "")?.state === "accepted";
    return landing ? [{ landing, taskId, isAccepted }] : [];
  });
  staged.sort((one, other) => positionOf(one.landing) - positionOf(other.landing));
  return { baseTip, tip, commits, staged, broken };
}

/** What is dropped comes off the branch, and so does all that comes after a task which is not on it. */
function unwantedTasks({ store }: BacklogContext, { broken }: Survey): Set<string> {
  const tasks = store.all();
  const isOff = ({ id, isDropping, state, pieces }: TaskRecord): boolean =>
    isDropping || broken.has(id) || (pieces.length === 0 && state !== "accepted");
  const off = tasks.filter(isOff).map(({ id }) => id);
  const open = tasks.filter(({ state }) => state !== "accepted");
  return new Set([...off, ...blockedBy(open, off).keys()]);
}

function foreignCommit(onto: string, commit: string): GigaError {
  return new GigaError("conflict", {
    message: `${onto} was not rebuilt, because that would lose ${commit.slice(0, 8)}, which did not come through the landing queue.`,
    remedy: `Move that commit to another branch, and take it off ${onto}.`,
  });
}

/** Gives whether it rebuilt the branch. */
async function rebuildIfNeeded(context: BacklogContext, { env, signal }: Asker): Promise<boolean> {
  const { deps, store } = context;
  const { project } = store;
  const { onto, base, standsOn, settings } = store.backlog();
  const found = await survey(context);
  const { baseTip, tip, commits, staged } = found;
  if (onto === base || !baseTip || !tip) return false;

  const trees = deps.projects.trees(project);
  const unwanted = unwantedTasks(context, found);
  const kept = staged.filter(({ isAccepted, taskId }) => !isAccepted && !unwanted.has(taskId ?? ""));
  const hasNoOldBase = standsOn === baseTip || (await trees.history(tip, [baseTip])).length === commits.length;
  if (kept.length === staged.length && hasNoOldBase && (await trees.isAncestor(baseTip, tip))) {
    if (standsOn !== baseTip) store.changeBacklog({ standsOn: baseTip });
    return false;
  }

  const landed = new Set(staged.map(({ landing }) => landing.commit));
  const foreign = commits.find((commit) => !landed.has(commit));
  if (foreign) throw foreignCommit(onto, foreign);
  const landingIds = kept.map(({ landing }) => landing.id);
  const terms = { env, checks: settings.checks, unreviewed: true, confirmed: true };
  const { error } = await deps.landings.rebuild(
    { project, onto, expectedTip: tip, base: baseTip, landingIds, ...terms },
    signal,
  );
  if (error) throw new GigaError("git_failed", { ...error, message: `${onto} could not be rebuilt. ${error.message}` });
  store.changeBacklog({ standsOn: baseTip });
  return true;
}

/**
 * Makes the staging branch the base branch plus the tasks that belong on it. A task that no longer fits falls out, and
 * then those after it, so this can take several rebuilds. Call it in the backlog's turn.
 */
export async function restage(context: BacklogContext, asker: Asker): Promise<void> {
  const { deps, store } = context;
  const { project } = store;
  deps.landings.resume(project, asker.env);
  const leftOver = deps.landings.list({ project, active: true, limit: EVERY }).filter(({ rebuildId }) => rebuildId);
  await landingsEnded(deps, leftOver, asker.signal);

  const when = (error: unknown): boolean => toGigaError(error).code === "conflict";
  const retrying = { delays: WHILE_IT_MOVES, when, signal: asker.signal };
  let hasRebuilt = true;
  while (hasRebuilt) hasRebuilt = await withBackoff(() => rebuildIfNeeded(context, asker), retrying);
  if (store.backlog().problem) store.changeBacklog({ problem: null });
}

/** The same, where the work can go on with the branch as it is. The report then says why it does not follow. */
export async function followBase(context: BacklogContext, asker: Asker): Promise<void> {
  await restage(context, asker).catch((error) => {
    asker.signal.throwIfAborted();
    context.store.changeBacklog({ problem: toGigaError(error).toJSON() });
  });
}
