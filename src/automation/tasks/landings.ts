import type { Landing } from "../../contracts/landing.ts";
import { abortable, deferred } from "../../core/concurrency.ts";
import type { ErrorBody } from "../../core/errors.ts";
import { advised, say } from "../../core/messages/say.ts";
import type { AutomationDeps } from "../models.ts";
import type { BacklogContext } from "./context.ts";

/** Resolves with the landings once none of them can go further. */
export async function landingsEnded(
  { landings }: AutomationDeps,
  awaited: readonly Pick<Landing, "id">[],
  signal: AbortSignal,
): Promise<Landing[]> {
  const open = new Set(awaited.map(({ id }) => id).filter((id) => !landings.get(id).finishedAt));
  const ended = deferred();
  const stopWatching = landings.watch(({ id, finishedAt }) => {
    if (finishedAt && open.delete(id) && open.size === 0) ended.resolve();
  });
  if (open.size === 0) ended.resolve();
  await abortable(ended.promise, signal).finally(stopWatching);
  return awaited.map(({ id }) => landings.get(id));
}

/** Says why a landing did not land, with a remedy that fits a task. */
export function errorOfLanding(taskId: string, { error, status, checkRunId }: Landing): ErrorBody {
  if (status === "blocked" && error) return error;
  const advice = [
    ...(status === "failed" && checkRunId ? [say("tasks.seeOutput", { runId: checkRunId })] : []),
    say("tasks.handBack", { id: taskId }),
    ...(error?.code === "git_failed" ? [say("tasks.retitle", { id: taskId })] : []),
  ];
  return { code: error?.code ?? "canceled", ...advised(error ?? say("tasks.takenOutOfQueue"), ...advice) };
}

/** Oldest first. */
export const allLandings = ({ deps, store }: BacklogContext): Landing[] =>
  deps.landings.list({ project: store.project }).reverse();

export const unfinishedLandings = ({ deps, store }: BacklogContext): Landing[] =>
  deps.landings.list({ project: store.project, active: true });
