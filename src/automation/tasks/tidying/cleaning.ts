import { existsSync } from "node:fs";
import {
  type CleanUp,
  type CleanUpOptions,
  type CleanUpPart,
  type LeftReason,
  wasConfirmed,
} from "../../../contracts/clean-up.ts";
import { diskUsage } from "../../../core/disk-usage.ts";
import { refusal, whyOf } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { sha256 } from "../../../core/security.ts";
import { sessionRef } from "../../../projects/api.ts";
import { type BacklogContext, tipOf } from "../context.ts";
import { followersFirst, withEarlier } from "../graph.ts";
import { allLandings } from "../landings.ts";
import { isSettled, type TaskRecord } from "../lifecycle.ts";
import { forgetPullRequests } from "../proposing/settling.ts";
import { marksFolderOf } from "../staging/marks.ts";
import { historiesOf } from "../staging/places.ts";
import { survey } from "../staging/survey.ts";
import { emptyStagingTip, isFinished, removeStagingBranch } from "./releasing.ts";

// The part of `giga clean` that forgets: old tasks with their sessions, landings, pull requests and refs.

export interface CleanedTasks extends CleanUpPart {
  /** The sessions that go with their task. */
  doomed: Set<string>;
}

type Other = CleanUp["others"][number];

/** Its session has more than was accepted. */
function hasNewWork({ deps }: BacklogContext, { state, sessionId }: TaskRecord): boolean {
  const session = deps.sessions.session(sessionId ?? "");
  if (!session || state.is !== "accepted" || session.changeState === "discarded") return false;
  const hasTurn = (deps.sessions.latestTurn(session.id)?.createdAt ?? "") > state.at;
  return session.changeState !== "landed" && (hasTurn || session.workspace.landed !== null);
}

function reasonToKeep(context: BacklogContext, task: TaskRecord, cutoff: string): LeftReason | undefined {
  const { sessions, runtime } = context.deps;
  const { state, release, createdAt } = task;
  const session = sessions.session(task.sessionId ?? "");
  const times = [createdAt, state.is === "accepted" ? state.at : release?.at, session?.updatedAt];
  if (context.atWork.has(task.id) || (session && runtime.jobs(session.id).length > 0)) return "in-use";
  if (session?.pinned) return "pinned";
  if (times.some((time = "") => time > cutoff)) return "recent";
  return hasNewWork(context, task) ? "has-new-work" : undefined;
}

/** Its record goes last, so that the next clean-up finishes what a crash cuts short. */
async function forget(context: BacklogContext, task: TaskRecord): Promise<void> {
  const { deps, store } = context;
  const { id, project, sessionId, source } = task;
  const histories = historiesOf(allLandings(context));
  const landings = [
    ...task.versions.flatMap((version) => histories.get(version) ?? []),
    ...(sessionId ? deps.landings.list({ sessionId }) : []),
  ];
  if (sessionId && deps.sessions.session(sessionId)) {
    // This saves any edit by hand, and so shows it.
    if (existsSync(project)) await deps.execution.sessions.release(sessionId, []);
    if (store.get(id).state.is !== task.state.is || hasNewWork(context, task)) {
      throw refusal(say("tidying.sessionChanged", { task: id, sessionId }));
    }
    await deps.execution.sessions.remove(sessionId);
  }
  const owners = new Set([sessionId ?? [], landings.map((landing) => landing.sessionId)].flat());
  const folders = [...owners].flatMap((owner) => (deps.sessions.session(owner) ? [] : sessionRef(owner, "")));
  if (existsSync(project)) await deps.projects.targets.history(project).removeRefs([marksFolderOf(task), ...folders]);
  store.transaction(() => {
    for (const landing of landings) deps.landings.remove(landing.id);
    const backlog = store.backlog();
    const forgotten = source
      ? [{ id, source, listing: task.listing, digest: task.listing?.digest ?? sha256(task.prompt) }]
      : [];
    store.saveBacklog({ ...backlog, forgotten: [...backlog.forgotten, ...forgotten] });
    store.delete(id);
    forgetPullRequests(context);
  });
}

async function cleanTasks(context: BacklogContext, options: CleanUpOptions, found: CleanedTasks): Promise<void> {
  const { deps, store } = context;
  const tasks = store.all();
  const reasons = new Map(tasks.filter(isSettled).map((task) => [task, reasonToKeep(context, task, options.cutoff)]));
  const mayGo = (task: TaskRecord): boolean =>
    reasons.has(task) && !reasons.get(task) && (!options.confirm || wasConfirmed(options, task.key));
  const idsThatStay = tasks.flatMap((task) => (mayGo(task) ? [] : task.id));
  const needed = withEarlier(tasks, idsThatStay);

  // One that comes after another goes first, and a task that stays keeps all those before it.
  for (const task of followersFirst(tasks.filter(isSettled))) {
    const { id, key, sessionId } = task;
    const hasFollower = Boolean(options.confirm) && store.all().some(({ after }) => after.includes(id));
    const reason = reasons.get(task) ?? (mayGo(task) && (needed.has(id) || hasFollower) ? "needed" : undefined);
    if (reason) found.leftAlone.push({ name: id, reason });
    if (reason || !mayGo(task)) continue;
    const bytes = sessionId ? await diskUsage(deps.sessions.folderOf(sessionId)) : 0;
    const problem = options.confirm ? await forget(context, task).then(() => null, whyOf) : null;
    if (sessionId && !problem) found.doomed.add(sessionId);
    found.others.push({ id: key, kind: "task", name: `${id}: ${task.title}`, bytes, problem });
  }
}

/** While its session is there, a landing says which part of that has landed. */
function cleanLandings(context: BacklogContext, options: CleanUpOptions): Other[] {
  const { deps, store } = context;
  const id = `landings ${store.project}`;
  const versions = new Set(store.all().flatMap((task) => task.versions));
  const { onto: staging, base } = store.backlog();
  const mayBeStaged = (onto: string): boolean => onto === staging && onto !== base && !isFinished(context);
  const old = [...historiesOf(allLandings(context))].flatMap(([version, landings]) => {
    const areOld = landings.every(
      ({ finishedAt, sessionId, onto }) =>
        finishedAt && finishedAt <= options.cutoff && !deps.sessions.session(sessionId) && !mayBeStaged(onto),
    );
    return areOld && !versions.has(version) ? landings : [];
  });
  if (old.length === 0 || (options.confirm && !wasConfirmed(options, id))) return [];
  if (options.confirm) for (const landing of old) deps.landings.remove(landing.id);
  return [{ id, kind: "landings", name: store.project, bytes: 0, problem: null }];
}

async function cleanStagingBranch(
  context: BacklogContext,
  options: CleanUpOptions,
  found: CleanedTasks,
): Promise<void> {
  const { project, onto, base } = context.store.backlog();
  const id = `branch ${project}`;
  if (!base || onto === base || !(await tipOf(context, onto))) return;
  if (!isFinished(context)) return void found.leftAlone.push({ name: onto, reason: "has-tasks" });
  if (!(await emptyStagingTip(context))) return void found.leftAlone.push({ name: onto, reason: "has-commits" });
  const stays = wasConfirmed(options, id) && !(await context.inTurn(() => removeStagingBranch(context)));
  if (stays) found.leftAlone.push({ name: onto, reason: "in-use" });
  else if (!options.confirm || wasConfirmed(options, id))
    found.others.push({ id, kind: "branch", name: onto, bytes: 0, problem: null });
}

/** They may hold the only copy of a deleted session's work, or belong to another data folder. */
async function strayRefs({ deps, store }: BacklogContext): Promise<CleanedTasks["leftAlone"]> {
  const ofLandings = new Set(deps.landings.list({ project: store.project }).map(({ sessionId }) => sessionId));
  const owners = await deps.projects.targets.history(store.project).sessionsWithRefs();
  const strays = owners.filter((id) => !deps.sessions.session(id) && !(ofLandings.has(id) && store.all().length > 0));
  return strays.map((id) => ({ name: sessionRef(id, ""), reason: "no-session" }));
}

export async function cleanUpTasks(contexts: BacklogContext[], options: CleanUpOptions): Promise<CleanedTasks> {
  const found: CleanedTasks = { others: [], leftAlone: [], doomed: new Set() };
  for (const context of contexts) {
    const { project } = context.store;
    const isThere = existsSync(project);
    try {
      // An accept that was reset away makes its task one to do again.
      if (isThere) await survey(context);
      await context.releasing(() => cleanTasks(context, options, found));
      found.others.push(...cleanLandings(context, options));
      if (isThere) await cleanStagingBranch(context, options, found);
      if (isThere) found.leftAlone.push(...(await strayRefs(context)));
    } catch (error) {
      found.others.push({ id: project, kind: "task", name: project, bytes: 0, problem: whyOf(error) });
    }
  }
  return found;
}
