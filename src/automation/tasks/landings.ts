import type { Landing } from "../../contracts/landing.ts";
import { abortable, deferred } from "../../core/concurrency.ts";
import type { AutomationDeps } from "../models.ts";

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
