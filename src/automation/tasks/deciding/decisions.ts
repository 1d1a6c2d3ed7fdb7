import type { Decision, Task } from "../../../contracts/tasks.ts";
import { GigaError, refusal, toGigaError } from "../../../core/errors.ts";
import { listed, say } from "../../../core/messages/say.ts";
import type { BacklogContext } from "../context.ts";
import { isFlagged } from "../judging/findings.ts";
import { isSettled, type TaskRecord } from "../lifecycle.ts";
import { requireConsent, wantedTasks } from "./choosing.ts";

// A person decides faster than the queue checks. So a decision is answered at once, and carried out in its turn.
// One that a restart cuts off has done nothing, and its task is there to be decided again.

const isOnItsWay = ({ decisions }: BacklogContext, id: string): boolean => decisions.get(id)?.error === null;

/** An accept takes the tasks that its own come after, and nobody may have looked at those. */
function requireAllNamed(context: BacklogContext, ids: readonly string[], isExpected: (id: string) => boolean): void {
  const others = wantedTasks(context, new Set(ids)).filter(({ id }) => !ids.includes(id) && !isExpected(id));
  if (others.length === 0) return;
  const tasks = listed(others.map(({ id }) => id));
  throw new GigaError("confirmation_required", say("tasks.earlierNotAccepted", { tasks }));
}

function requireAsShown({ deps, store }: BacklogContext, id: string, digest: string | undefined): void {
  if (!digest || deps.sessions.session(store.get(id).sessionId ?? "")?.workspace.digest === digest) return;
  throw new GigaError("stale_review", say("tasks.changedSinceDecision", { id }));
}

/** Does what was decided about these tasks, and gives them as they are afterwards. */
type CarryOut = (ids: string[], decision: Decision) => Promise<Task[]>;

/** Accepts that wait side by side with the same consent share one round of checks. */
function takeNext({ waiting }: BacklogContext): Decision[] {
  const [first] = waiting;
  const isAlike = ({ kind, confirmed, allowSecrets }: Decision): boolean =>
    kind === first?.kind && confirmed === first.confirmed && allowSecrets === first.allowSecrets;
  const end = waiting.findIndex((decision) => !isAlike(decision));
  return waiting.splice(0, end === -1 ? waiting.length : end);
}

async function reasonsAfter(context: BacklogContext, ids: string[], decision: Decision, carryOut: CarryOut) {
  if (decision.kind === "accept") {
    const changed = ids.find((id) => context.store.get(id).attempt !== context.decisions.get(id)?.attempt);
    if (changed) throw new GigaError("stale_review", say("tasks.changedSinceDecision", { id: changed }));
    requireAllNamed(context, ids, () => false);
  }
  const stayed = (await carryOut(ids, decision)).filter(({ status }) => status !== "accepted" && status !== "dropped");
  return new Map(stayed.map(({ id, error }) => [id, error]));
}

/** What refuses one of several decisions must not refuse the others, so those are then tried one by one. */
async function settle(context: BacklogContext, batch: Decision[], carryOut: CarryOut): Promise<void> {
  const { store, decisions } = context;
  const [first] = batch;
  if (!first) return;
  const ids = batch.flatMap(({ tasks }) => tasks);
  const reasons = await reasonsAfter(context, ids, first, carryOut).catch((error) =>
    batch.length > 1 ? undefined : new Map(ids.map((id) => [id, toGigaError(error).toJSON()])),
  );
  if (!reasons) {
    for (const decision of batch) await settle(context, [decision], carryOut);
    return;
  }
  for (const id of ids) {
    const error = reasons.get(id);
    if (error) decisions.set(id, { kind: first.kind, attempt: store.find(id)?.attempt ?? 0, error });
    else decisions.delete(id);
  }
  store.tell();
}

/** Refuses what it can at once. */
export function decide(context: BacklogContext, decision: Decision, carryOut: CarryOut): void {
  const { store, decisions } = context;
  const { kind, expect } = decision;
  const tasks = decision.tasks.map(store.get);
  const ids = tasks.map(({ id }) => id);
  const decided = ids.find((id) => isOnItsWay(context, id));
  if (decided) throw refusal(say("tasks.decidedAlready", { id: decided }));
  if (kind === "accept") {
    requireAsShown(context, ids.at(-1) ?? "", expect);
    requireAllNamed(context, ids, (id) => isOnItsWay(context, id) && decisions.get(id)?.kind === "accept");
    const flagged = tasks.filter((task) => isFlagged(context, task));
    requireConsent(flagged, decision);
  }
  for (const { id, attempt } of tasks) decisions.set(id, { kind, attempt, error: null });
  context.waiting.push({ ...decision, tasks: ids });
  store.tell();
  void context.deciding(() => settle(context, takeNext(context), carryOut));
}

/** Why a decision came to nothing is told until the task has moved on. */
export function decisionOn({ decisions }: BacklogContext, task: TaskRecord): Task["decision"] {
  const { kind, error = null, attempt } = decisions.get(task.id) ?? {};
  const isPast = error !== null && (attempt !== task.attempt || isSettled(task));
  return kind && !isPast ? { kind, error } : null;
}
