import { GigaError, refusal } from "../../core/errors.ts";
import type { BacklogContext } from "./context.ts";
import { blockedBy, independentParts, withEarlier } from "./graph.ts";
import { landingsEnded } from "./landings.ts";
import type { TaskRecord } from "./models.ts";
import { changesToLand } from "./pieces.ts";
import { type Asker, followBase, restage, survey } from "./staging.ts";
import { errorOfLanding } from "./standing.ts";
import { putBack } from "./work.ts";

const MAX_LANDED_AT_ONCE = 1000;

function requireStaged({ deps }: BacklogContext, { id, state, sessionId }: TaskRecord, isNamed: boolean): void {
  const subject = isNamed ? id : `${id}, which a task to accept comes after,`;
  if (state === "proposed") {
    throw refusal(`${subject} is only proposed.`, `\`giga task approve ${id}\` puts it in the backlog.`);
  }
  if (state !== "staged") {
    throw refusal(
      `Nothing was accepted, because ${subject} is not staged.`,
      `\`giga task show ${id}\` says how it stands.`,
    );
  }
  // A review is of the session, so it must be the session's change that lands.
  const changeState = deps.sessions.session(sessionId ?? "")?.changeState ?? "discarded";
  if (changeState === "landed" || changeState === "discarded") return;
  throw new GigaError("stale_review", {
    message: `Nothing was accepted, because the session of ${id} has changed since it was staged.`,
    remedy: `\`giga task redo ${id}\` stages it as it is now.`,
  });
}

/** The named tasks, or all that are staged, with those that they come after. */
function chosen(context: BacklogContext, typed: readonly string[]): TaskRecord[] {
  const { store } = context;
  const tasks = store.all();
  const named = new Set(typed.map((name) => store.get(name).id));
  const wanted = withEarlier(tasks, typed.length > 0 ? named : tasks.filter(isStaged).map(({ id }) => id));
  if (wanted.size === 0) throw refusal("No task is staged.", "`giga task report` says how the backlog stands.");
  const open = tasks.filter(({ id, state }) => wanted.has(id) && state !== "accepted");
  for (const task of open) requireStaged(context, task, named.has(task.id) || typed.length === 0);
  return tasks.filter(({ id, state }) => wanted.has(id) && (state !== "accepted" || named.has(id)));
}

const isStaged = ({ state }: TaskRecord): boolean => state === "staged";

/** Lands the tasks' commits in the order in which they were staged. None lands without those that it comes after. */
async function landOnBase(context: BacklogContext, ids: Set<string>, { env, signal }: Asker): Promise<void> {
  const { deps, store } = context;
  const { base, settings } = store.backlog();
  const { staged } = await survey(context);
  const pieces = await changesToLand(context, staged, ids);
  const held = new Set<string>();
  function hold(id: string, error: TaskRecord["error"]): void {
    if (!held.has(id)) store.change(id, { error });
    held.add(id);
  }

  for (const part of independentParts(pieces, MAX_LANDED_AT_ONCE)) {
    for (const { id, after } of part) {
      const cause = after.find((earlier) => held.has(earlier));
      if (cause) hold(id, refusal(`It comes after ${cause}, which did not land.`, `Accept ${cause} first.`).toJSON());
    }
    const free = part.filter(({ id }) => !held.has(id));
    if (free.length === 0) continue;
    const changes = free.map(({ landingId, range }) => ({ landingId, range }));
    const queued = await deps.landings.add({
      changes,
      project: store.project,
      onto: base ?? undefined,
      env,
      checks: settings.checks,
      confirmed: true,
    });
    for (const [index, landing] of (await landingsEnded(deps, queued, signal)).entries()) {
      const id = free[index]?.id ?? "";
      if (landing.status === "landed") continue;
      const error = errorOfLanding({ id }, landing);
      hold(id, error && { ...error, message: `It did not land on ${base}. ${error.message}` });
    }
  }
}

/** Gives the tasks that it was about. One that did not land stays staged, with the reason as its error. */
export function acceptTasks(context: BacklogContext, typed: readonly string[], asker: Asker): Promise<TaskRecord[]> {
  const { deps, store } = context;
  return context.inTurn(async () => {
    deps.landings.resume(store.project, asker.env);
    await survey(context);
    const ids = new Set(chosen(context, typed).map(({ id }) => id));
    await landOnBase(context, ids, asker);
    await followBase(context, asker);
    return [...ids].map(store.get);
  });
}

/** Gives the task, and those that come after it. */
export function dropTask(context: BacklogContext, typed: string, asker: Asker): Promise<TaskRecord[]> {
  const { deps, store } = context;
  return context.inTurn(async () => {
    await survey(context);
    const { id, state, commit, sessionId } = store.get(typed);
    const landings = sessionId ? deps.landings.list({ sessionId, limit: MAX_LANDED_AT_ONCE }) : [];
    const part = landings.find(({ status, onto }) => status === "landed" && onto === store.backlog().base);
    if (state === "accepted" || part) {
      const remedy = `Take it back with \`git revert ${(part?.commit ?? commit)?.slice(0, 12)}\`.`;
      throw refusal(`${id} is accepted, so it is on ${store.backlog().base} already.`, remedy);
    }
    const affected = [id, ...blockedBy(store.all(), [id]).keys()];
    store.change(id, { isDropping: true });
    try {
      for (const stopped of affected) await putBack(context, stopped);
      if (store.get(id).pieces.length > 0) await restage(context, asker);
    } finally {
      // A task that is still on the branch is not dropped, whatever went wrong.
      const { pieces, state: now } = store.get(id);
      const isOff = pieces.length === 0 && now !== "running";
      store.change(id, isOff ? { state: "dropped", isDropping: false, error: null } : { isDropping: false });
    }
    if (store.get(id).state === "dropped") return affected.map(store.get);
    throw refusal(`${id} has reached ${store.backlog().base} meanwhile.`, "Take it back with `git revert`.");
  });
}
