import { type ErrorBody, GigaError, refusal } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { independentParts, withEarlier } from "../graph.ts";
import { errorOfLanding, landingsEnded, unfinishedLandings } from "../landings.ts";
import type { TaskRecord } from "../lifecycle.ts";
import { limitsFor } from "../settings.ts";
import { baseIsGone, followBase, restage } from "../staging/rebuilding.ts";
import { survey } from "../staging/survey.ts";
import { tidy } from "../tidying/releasing.ts";
import { changesToLand } from "./changes.ts";

const MAX_LANDED_AT_ONCE = 1000;

function requireStaged({ deps }: BacklogContext, { id, state, sessionId }: TaskRecord, isNamed: boolean): void {
  const subject = isNamed ? id : say("tasks.prerequisite", { id });
  if (state.is === "proposed") {
    throw refusal(say("tasks.onlyProposed", { subject, id }));
  }
  if (state.is !== "staged") {
    throw refusal(say("tasks.notStaged", { subject, id }));
  }
  // A review is of the session, so it must be the session's change that lands.
  const changeState = deps.sessions.session(sessionId ?? "")?.changeState ?? "discarded";
  if (changeState === "landed" || changeState === "discarded") return;
  throw new GigaError("stale_review", say("tasks.changedSinceStaged", { id }));
}

/** The named tasks, or all that are staged, with those that they come after. */
function chosen(context: BacklogContext, typed: readonly string[]): TaskRecord[] {
  const { store } = context;
  const tasks = store.all();
  const named = new Set(typed.map((name) => store.get(name).id));
  const wanted = withEarlier(tasks, typed.length > 0 ? named : tasks.filter(isStaged).map(({ id }) => id));
  if (wanted.size === 0) throw refusal(say("tasks.noneStaged"));
  const open = tasks.filter(({ id, state }) => wanted.has(id) && state.is !== "accepted");
  for (const task of open) requireStaged(context, task, named.has(task.id) || typed.length === 0);
  return tasks.filter(({ id, state }) => wanted.has(id) && (state.is !== "accepted" || named.has(id)));
}

const isStaged = ({ state }: TaskRecord): boolean => state.is === "staged";

/** Lands the tasks' commits in the order in which they were staged. None lands without those that it comes after. */
async function landOnBase(context: BacklogContext, ids: Set<string>, { env, signal }: Asker): Promise<void> {
  const { deps, store } = context;
  const { base, settings } = store.backlog();
  const { staged } = await survey(context);
  const changes = await changesToLand(context, staged, ids);
  const held = new Set<string>();
  function hold(id: string, error: ErrorBody): void {
    if (!held.has(id)) store.signal(id, { type: "not-accepted", error });
    held.add(id);
  }

  for (const part of independentParts(changes, MAX_LANDED_AT_ONCE)) {
    for (const { id, after } of part) {
      const cause = after.find((earlier) => held.has(earlier));
      if (cause) hold(id, refusal(say("tasks.earlierDidNotLand", { id: cause })).toJSON());
    }
    const free = part.filter(({ id }) => !held.has(id));
    if (free.length === 0) continue;
    const queued = await deps.landings.add({
      changes: free.map(({ id, landingId, range }) => ({ landingId, range, subject: store.get(id).subject })),
      project: store.project,
      onto: base ?? undefined,
      env,
      checks: settings.checks,
      timeoutSeconds: limitsFor(context, settings).checkSeconds,
      confirmed: true,
    });
    for (const [index, landing] of (await landingsEnded(deps, queued, signal)).entries()) {
      const id = free[index]?.id ?? "";
      if (landing.status === "landed") continue;
      const error = errorOfLanding(id, landing);
      hold(id, { ...error, ...say("tasks.didNotLand", { base, cause: error }) });
    }
  }
}

/** Gives the tasks that it was about. One that did not land stays staged, with the reason as its error. */
export function acceptTasks(context: BacklogContext, typed: readonly string[], asker: Asker): Promise<TaskRecord[]> {
  const { deps, store } = context;
  return context.inTurn(async () => {
    // What an earlier accept or rebuild left in the queue at a restart.
    const leftOver = unfinishedLandings(context).filter(({ sourceId }) => sourceId);
    deps.landings.takeOver(leftOver, asker.env);
    const { baseTip, partly } = await survey(context);
    const { base } = store.backlog();
    if (base && !baseTip) throw baseIsGone(base);
    if (partly.size > 0) await restage(context, asker);
    const ids = new Set(chosen(context, typed).map(({ id }) => id));
    await landOnBase(context, ids, asker);
    await followBase(context, asker);
    await tidy(context);
    return [...ids].map(store.get);
  });
}
