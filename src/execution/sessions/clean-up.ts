import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import * as z from "zod";
import { diskUsage } from "../../core/disk-usage.ts";
import { messageOf } from "../../core/errors.ts";
import type { Session } from "../../sessions/api.ts";
import type { RunDeps } from "../context.ts";
import { SPARE_TITLE } from "../spares/ledger.ts";
import { putAway, vacate } from "./removal.ts";

const DAY_MS = 86_400_000;

export const CleanUp = z.object({
  items: z.array(
    z.object({
      sessionId: z.string(),
      title: z.string(),
      updatedAt: z.string(),
      worktreeBytes: z.number(),
      logBytes: z.number().describe("Raw protocol records. The conversation always stays"),
      unappliedFiles: z.int().describe("They stay in a ref, where diff and apply still find them"),
      problem: z.string().nullable().describe("Why it was left alone"),
    }),
  ),
  bytes: z.number().describe("What goes, or went"),
  done: z.boolean(),
});
export type CleanUp = z.infer<typeof CleanUp>;

export interface CleanUpOptions {
  olderThanDays: number;
  /** The sessions that unfinished work will come back to, although no run is in them now. */
  inUse: { has(sessionId: string): boolean };
  /** The sessions of a preview that the user confirmed. Without them, nothing is removed. */
  confirm?: readonly string[] | undefined;
}

const hasWorktree = ({ workspace }: Session): boolean => workspace.kind === "worktree" && existsSync(workspace.path);

/** The branch stays, and the next run makes the worktree again from the checkpoint. */
async function freeSpace(deps: RunDeps, session: Session): Promise<void> {
  const { sessions } = deps;
  await vacate(deps, session.id);
  if (hasWorktree(session)) await putAway(deps, session, { keepBranch: true });
  for (const path of sessions.rawPaths(session.id)) await rm(path, { force: true });
}

/** Spare worktrees hold no work, so they go whatever their age. */
async function cleanUpSpares({ spares }: RunDeps, confirmed: Set<string> | undefined): Promise<CleanUp["items"]> {
  const items: CleanUp["items"] = [];
  for (const { id, path, createdAt } of await spares.list()) {
    if (confirmed?.has(id) === false) continue;
    const sizes = { worktreeBytes: await diskUsage(path), logBytes: 0, unappliedFiles: 0 };
    const problem = confirmed ? await spares.remove(id).then(() => null, messageOf) : null;
    items.push({ sessionId: id, title: SPARE_TITLE, updatedAt: createdAt, ...sizes, problem });
  }
  return items;
}

export async function cleanUp(
  deps: RunDeps,
  whileIdle: (sessionId: string, work: (session: Session) => Promise<void>) => Promise<void>,
  { olderThanDays, inUse, confirm }: CleanUpOptions,
): Promise<CleanUp> {
  const { sessions, clock } = deps;
  const cutoff = new Date(clock.now() - olderThanDays * DAY_MS).toISOString();
  const confirmed = confirm && new Set(confirm);
  const items = await cleanUpSpares(deps, confirmed);
  for await (const session of sessions.everySession()) {
    const { id, title, updatedAt, pinned, changes } = session;
    const isInUse = inUse.has(id) || deps.runtime.jobs(id).length > 0;
    if (updatedAt > cutoff || pinned || isInUse || confirmed?.has(id) === false) continue;
    const worktreeBytes = hasWorktree(session) ? await diskUsage(session.workspace.path) : 0;
    const logBytes = sessions
      .rawPaths(id)
      .reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
    if (worktreeBytes + logBytes === 0) continue;
    const problem = confirmed
      ? await whileIdle(id, (current) => freeSpace(deps, current)).then(() => null, messageOf)
      : null;
    items.push({ sessionId: id, title, updatedAt, worktreeBytes, logBytes, unappliedFiles: changes.files, problem });
  }
  if (confirmed) await deps.projects.trash.empty();
  const bytes = items.reduce((sum, item) => sum + (item.problem ? 0 : item.worktreeBytes + item.logBytes), 0);
  return { items, bytes, done: confirmed !== undefined };
}
