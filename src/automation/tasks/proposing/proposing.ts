import type { Proposal, StagedChange } from "../../../contracts/pull-requests.ts";
import type { ProposeOptions } from "../../../contracts/tasks.ts";
import { type ErrorBody, errorFromBody, refusal, toGigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { listOf } from "../../../core/text.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { judgeAnew } from "../deciding/accepting.ts";
import { changesToLand } from "../deciding/changes.ts";
import { leaveOut } from "../deciding/choosing.ts";
import { isFlagged } from "../judging/findings.ts";
import { recheckStaged } from "../judging/rechecking.ts";
import { isMerged, type TaskRecord } from "../lifecycle.ts";
import { followBase } from "../staging/rebuilding.ts";
import { type Survey, survey } from "../staging/survey.ts";
import { describeTasks, titleOf } from "./describing.ts";
import { isUpToDate, proposalFor, showPullRequests } from "./settling.ts";

export interface Outcome {
  proposals: Proposal[];
  /** With the reason for each. */
  leftOut: Map<string, ErrorBody>;
  /** Each comes after a task that has not merged. */
  waiting: string[];
  /** Those that may get a pull request once the base branch has moved. */
  later: string[];
}

type Request = ProposeOptions & Asker;

const stagedTasks = ({ store }: BacklogContext): TaskRecord[] =>
  store.all().filter(({ state }) => state.is === "staged");

/** In the order of the staging branch. With `withOthers`, also its commits that are no task's. */
async function changesOf(
  context: BacklogContext,
  { staged, commits }: Survey,
  tasks: readonly TaskRecord[],
  withOthers: boolean,
) {
  const { deps, store } = context;
  const trees = deps.projects.trees(store.project);
  const alone = async (to: string) => ({ from: await trees.lookUp(`${to}^`), to });
  const changes: (StagedChange & { place: number })[] = [];
  for (const { id, landingId, range } of await changesToLand(context, staged, new Set(tasks.map(({ id }) => id)))) {
    const { commit, unneeded } = deps.landings.get(landingId);
    const first = range ? staged.find(({ taskId }) => taskId === id)?.landing.commit : commit;
    const own = unneeded ?? commit ?? "";
    changes.push({ ...(range ?? (await alone(own))), wordedAs: own, place: commits.indexOf(first ?? "") });
  }
  const ofTasks = new Set(
    staged.flatMap(({ taskId, isAccepted, landing }) => (taskId || isAccepted ? landing.commit : [])),
  );
  for (const [place, commit] of withOthers ? commits.entries() : []) {
    if (!ofTasks.has(commit)) changes.push({ ...(await alone(commit)), wordedAs: commit, place });
  }
  return changes.sort((one, other) => one.place - other.place);
}

/** A task's name may hold what a branch's cannot. */
const branchFor = ({ id }: TaskRecord): string => `giga/task-${id.replace(/\.(?=\.|lock$|$)/g, "-")}`;

async function proposeTogether(context: BacklogContext, seen: Survey, tasks: TaskRecord[], request: Request) {
  const { deps, store } = context;
  const { project, onto, base } = store.backlog();
  const { each, env, signal } = request;
  const [first] = tasks;
  if (!first || !base) throw refusal(say("tasks.noneStaged"));
  const ids = tasks.map(({ id }) => id);
  const landingIds = seen.staged.flatMap(({ taskId = "", landing }) => (ids.includes(taskId) ? landing.id : []));
  const changes = await changesOf(context, seen, tasks, !each);
  const proposal = await deps.pulls.propose({
    ...request,
    project,
    base,
    changes,
    baseTip: seen.baseTip,
    key: each ? first.key : onto,
    branch: each ? branchFor(first) : onto,
    tasks: ids,
    sessionIds: tasks.flatMap(({ sessionId }) => sessionId ?? []),
    versions: [...tasks.flatMap(({ versions }) => versions), ...(each ? [] : changes.map(({ wordedAs }) => wordedAs))],
    needsRemoteBase: tasks.some(({ after }) => after.some((id) => isMerged(store.get(id)))),
    title: request.title ?? titleOf(tasks),
    isTitleChosen: request.title !== undefined,
    description: describeTasks(context, tasks),
    check: (tree, parent) => deps.landings.tryTree({ project, onto, tree, parent, landingIds, env }, signal),
  });
  showPullRequests(context);
  return proposal;
}

async function proposeEach(context: BacklogContext, tasks: TaskRecord[], request: Request, outcome: Outcome) {
  const seen = await survey(context);
  let ofForge: ErrorBody | undefined;
  for (const task of tasks) {
    if (task.after.some((id) => context.store.get(id).state.is !== "accepted")) {
      outcome.waiting.push(task.id);
      outcome.later.push(task.id);
      continue;
    }
    try {
      if (ofForge) throw errorFromBody(ofForge);
      outcome.proposals.push(await proposeTogether(context, seen, [task], request));
    } catch (thrown) {
      request.signal.throwIfAborted();
      const error = toGigaError(thrown).toJSON();
      if (error.code === "internal") throw thrown;
      if (error.code === "forge_unavailable" || error.code === "forge_signed_out") ofForge = error;
      outcome.leftOut.set(task.id, error);
      outcome.later.push(task.id);
    }
  }
}

/** Leaves out what an accept would. What is in an open pull request already has been let through. */
function chooseTasks(context: BacklogContext) {
  const proposals = context.deps.pulls.list(context.store.project);
  function isOut(task: TaskRecord): boolean {
    const proposal = proposalFor(proposals, task);
    return proposal?.pullRequest?.state === "OPEN" && isUpToDate(proposal, task);
  }
  const staged = stagedTasks(context);
  const leftOut = leaveOut(
    staged,
    staged.filter((task) => isFlagged(context, task) && !isOut(task)),
  );
  return { leftOut, taken: staged.filter(({ id }) => !leftOut.has(id)) };
}

function requireAllStaged({ store }: BacklogContext, { staged }: Survey): void {
  const { onto, problem } = store.backlog();
  const isUnfinished = (id: string): boolean => !["staged", "accepted"].includes(store.get(id).state.is);
  const unfinished = new Set(staged.flatMap(({ taskId }) => (taskId && isUnfinished(taskId) ? taskId : [])));
  if (unfinished.size > 0)
    throw refusal(say("tasks.holdsUnstagedWork", { onto, tasks: listOf([...unfinished]), problem }));
}

/** Opens one pull request for all that is staged, or one for each task. One that is open is brought up to date. */
export function proposeStaged(context: BacklogContext, request: Request): Promise<Outcome> {
  const { store } = context;
  return context.inTurn(async () => {
    await followBase(context, request);
    await survey(context);
    const before = stagedTasks(context);
    if (before.length === 0) throw refusal(say("tasks.noneStaged"));
    await judgeAnew(context, before, request);
    await recheckStaged(context, request);
    const { taken, leftOut } = chooseTasks(context);
    for (const { id } of before.filter((task) => store.get(task.id).state.is !== "staged")) {
      leftOut.set(id, refusal(say("tasks.notStaged", { subject: id, id })).toJSON());
    }

    const outcome: Outcome = { proposals: [], leftOut, waiting: [], later: [] };
    if (request.each) await proposeEach(context, taken, request, outcome);
    else if (taken.length > 0) {
      const seen = await survey(context);
      requireAllStaged(context, seen);
      outcome.proposals.push(await proposeTogether(context, seen, taken, request));
    }
    return outcome;
  });
}

/** Opens the pull requests that had to wait, as far as they can be opened now. */
export function proposeAwaited(context: BacklogContext, asker: Asker): Promise<Outcome> {
  const { store } = context;
  return context.inTurn(async () => {
    const outcome: Outcome = { proposals: [], leftOut: new Map(), waiting: [], later: [] };
    const { tasks = [], ...options } = store.backlog().awaited ?? {};
    const wanted = chooseTasks(context).taken.filter(({ id }) => tasks.includes(id));
    await proposeEach(context, wanted, { ...options, ...asker, each: true, follow: true }, outcome);
    const opened = outcome.proposals.flatMap((proposal) => proposal.tasks);
    const { awaited } = store.backlog();
    const left = awaited?.tasks.filter((id) => !opened.includes(id) && store.find(id)?.state.is === "staged") ?? [];
    store.saveBacklog({ ...store.backlog(), awaited: left.length > 0 ? { ...awaited, tasks: left } : null });
    return outcome;
  });
}
