import { randomUUID } from "node:crypto";
import type { AcceptOptions, Decision, Task } from "../../../contracts/tasks.ts";
import type { Environment } from "../../../core/environment.ts";
import { type ErrorBody, GigaError, refusal, toGigaError } from "../../../core/errors.ts";
import { listed, say } from "../../../core/messages/say.ts";
import { credentialsDigest, latestJudged } from "../../../execution/api.ts";
import type { BacklogContext } from "../context.ts";
import { isFlagged } from "../judging/findings.ts";
import { landingsEnded } from "../landings.ts";
import { isSettled, type TaskRecord } from "../lifecycle.ts";
import { takeOverLeftLandings } from "./accepting.ts";
import { requireConsent, wantedTasks } from "./choosing.ts";
import type { Decided } from "./ledger.ts";

// A person decides faster than the queue checks. So a decision is stored, answered at once, and carried out in its turn.
// It stays stored until then, so the next service takes up one that a restart cuts off.

/** What carries decisions out. Each gives the tasks as they are afterwards. */
export interface Steps {
  accept(ids: readonly string[], options: AcceptOptions, env: Environment): Promise<Task[]>;
  drop(id: string, env: Environment): Promise<Task[]>;
}

export const isOnItsWay = ({ decisions }: BacklogContext, id: string): boolean => decisions.on(id)?.error === null;

const idsOf = (entries: Decided[]): string[] => [...new Set(entries.map(({ id }) => id))];

const changedSince = (id: string) => new GigaError("stale_review", say("tasks.changedSinceDecision", { id }));

const sessionOf = ({ deps }: BacklogContext, task: TaskRecord) => deps.sessions.session(task.sessionId ?? "");

/** An accept takes the tasks that its own come after, and nobody may have looked at those. */
function requireAllNamed(context: BacklogContext, ids: readonly string[], isExpected: (id: string) => boolean): void {
  const others = wantedTasks(context, new Set(ids)).filter(({ id }) => !ids.includes(id) && !isExpected(id));
  if (others.length === 0) return;
  const tasks = listed(others.map(({ id }) => id));
  throw new GigaError("confirmation_required", say("tasks.earlierNotAccepted", { tasks }));
}

function standingOf(context: BacklogContext, task: TaskRecord) {
  const { id, key, attempt, versions, state } = task;
  const session = state.is === "held" ? sessionOf(context, task) : undefined;
  const tree = session && latestJudged(context.deps.sessions, session)?.judgedTree;
  return { task: id, key, attempt, version: versions.at(-1), tree };
}

/** A rebuild of the staging branch gives the same change another commit, so commits are not compared by name. */
async function hasChanged(context: BacklogContext, then: Decided): Promise<boolean> {
  const task = context.store.get(then.task);
  if (task.key !== then.key) return true;
  const version = task.versions.at(-1);
  if (then.kind === "drop") return Boolean(then.version && version) && version !== then.version;
  if (task.attempt !== then.attempt) return true;
  const session = then.tree && sessionOf(context, task);
  return Boolean(session && (await context.deps.projects.workspaces.currentTree(session)) !== then.tree);
}

/** Decisions that wait side by side with the same consent go together, so accepts share one round of checks. */
function nextBatch({ decisions }: BacklogContext): Decided[] {
  const waiting = decisions.waiting();
  const termsOf = (one?: Decided): string => [one?.kind, one?.confirmed, one?.allowSecrets, one?.credentials].join();
  const end = waiting.findIndex((one) => termsOf(one) !== termsOf(waiting[0]));
  return end === -1 ? waiting : waiting.slice(0, end);
}

/** Gives the reason for each task that stayed. */
async function carryOut(context: BacklogContext, first: Decided, batch: Decided[], steps: Steps) {
  const { id, kind, credentials, confirmed, allowSecrets } = first;
  const env = await context.deps.environments.restore(id, credentials);
  if (!env) throw new GigaError("interrupted", say("tasks.decisionLostEnvironment"));
  // A restart can leave this very decision's commits in the queue, which takes none twice.
  await landingsEnded(context.deps, takeOverLeftLandings(context, env), new AbortController().signal);
  for (const one of batch) if (await hasChanged(context, one)) throw changedSince(one.task);
  const ids = batch.map(({ task }) => task);
  const tasks: Task[] = [];
  if (kind === "accept") {
    requireAllNamed(context, ids, () => false);
    tasks.push(...(await steps.accept(ids, { confirmed, allowSecrets }, env)));
  } else {
    for (const task of ids) tasks.push(...(await steps.drop(task, env)));
  }
  const stayed = tasks.filter(({ status }) => status !== "accepted" && status !== "dropped");
  return new Map<string, ErrorBody | null>(stayed.map((task) => [task.id, task.error]));
}

/** What refuses one of several decisions must not refuse the others, so those are then tried one by one. */
async function settle(context: BacklogContext, batch: Decided[], steps: Steps): Promise<void> {
  const { deps, store, decisions } = context;
  const [first] = batch;
  if (!first || context.isClosing) return;
  const parts = idsOf(batch);
  const reasons = await carryOut(context, first, batch, steps).catch((error) =>
    parts.length > 1 ? undefined : new Map(batch.map(({ task }) => [task, toGigaError(error).toJSON()])),
  );
  if (context.isClosing) return;
  if (!reasons) {
    for (const part of parts)
      await settle(
        context,
        batch.filter(({ id }) => id === part),
        steps,
      );
    return;
  }
  const failed = batch.flatMap((one) => {
    const error = reasons.get(one.task);
    return error ? { ...one, attempt: store.find(one.task)?.attempt ?? 0, error } : [];
  });
  decisions.replace(
    batch.map(({ task }) => task),
    failed,
  );
  for (const id of parts) deps.environments.release(id);
  store.tell();
}

function takeTurn(context: BacklogContext, steps: Steps): void {
  context
    .deciding(() => settle(context, nextBatch(context), steps))
    .catch((error) => context.deps.logger.error("Could not record how a decision went", error));
}

/** Refuses what it can at once. */
export function decide(context: BacklogContext, decision: Decision, env: Environment, steps: Steps): void {
  const { deps, store, decisions } = context;
  const { kind, expect, confirmed, allowSecrets } = decision;
  const tasks = [...new Set(decision.tasks.map(store.get))];
  const ids = tasks.map(({ id }) => id);
  const decided = ids.find((id) => isOnItsWay(context, id));
  if (decided) throw refusal(say("tasks.decidedAlready", { id: decided }));
  if (kind === "accept") {
    const shown = tasks.at(-1);
    if (expect && shown && sessionOf(context, shown)?.workspace.digest !== expect) throw changedSince(shown.id);
    requireAllNamed(context, ids, (id) => isOnItsWay(context, id) && decisions.on(id)?.kind === "accept");
    const flagged = tasks.filter((task) => isFlagged(context, task));
    requireConsent(flagged, decision);
  }
  const terms = { id: randomUUID(), kind, confirmed, allowSecrets, credentials: credentialsDigest(env), error: null };
  const entries = tasks.map((task) => ({ ...terms, ...standingOf(context, task) }));
  decisions.replace(ids, entries);
  deps.environments.hold(terms.id, env);
  store.tell();
  takeTurn(context, steps);
}

/** Goes on with what the last service left. */
export function resumeDecisions(context: BacklogContext, steps: Steps): void {
  for (const _ of idsOf(context.decisions.waiting())) takeTurn(context, steps);
}

/** Why a decision came to nothing is told until the task has moved on. */
export function decisionOn({ decisions }: BacklogContext, task: TaskRecord): Task["decision"] {
  const { kind, error = null, key, attempt } = decisions.on(task.id) ?? {};
  const isPast = error !== null && (key !== task.key || attempt !== task.attempt || isSettled(task));
  return kind && !isPast ? { kind, error } : null;
}
