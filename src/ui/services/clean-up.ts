import { type CleanUp, type Left, LeftReason } from "../../contracts/clean-up.ts";
import { DAY_MS } from "../../core/clock.ts";
import type { Application } from "../container.ts";

function byReason(left: readonly Left[]): CleanUp["leftAlone"] {
  const groups = LeftReason.options.map((reason) => ({
    reason,
    names: left.flatMap((one) => (one.reason === reason ? one.name : [])),
  }));
  return groups.filter(({ names }) => names.length > 0);
}

/** Old tasks first, since a project's downloads can go only with its last worktree. */
export async function cleanUp(
  { automation, execution, landings, clock }: Pick<Application, "automation" | "execution" | "landings" | "clock">,
  request: { olderThanDays: number; confirm?: string[] | undefined },
): Promise<CleanUp> {
  const cutoff = new Date(clock.now() - request.olderThanDays * DAY_MS).toISOString();
  const options = { cutoff, confirm: request.confirm && new Set(request.confirm) };
  const ofTasks = await automation.cleanUpTasks(options);
  const inUse = new Set([...automation.sessions.inUse(), ...landings.sessionsInUse()]);
  const { items, ...ofSessions } = await execution.sessions.cleanUp({ ...options, inUse, doomed: ofTasks.doomed });

  const others = [...ofTasks.others, ...ofSessions.others];
  const sizes = [
    ...items.map(({ problem, worktreeBytes, logBytes }) => (problem ? 0 : worktreeBytes + logBytes)),
    ...others.map(({ problem, bytes }) => (problem ? 0 : bytes)),
  ];
  return {
    items,
    others,
    leftAlone: byReason([...ofTasks.leftAlone, ...ofSessions.leftAlone]),
    ids: [...items.map(({ sessionId }) => sessionId), ...others.map(({ id }) => id)],
    bytes: sizes.reduce((sum, bytes) => sum + bytes, 0),
    done: options.confirm !== undefined,
  };
}
