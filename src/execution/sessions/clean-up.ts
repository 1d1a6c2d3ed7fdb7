import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type CleanUp, type CleanUpOptions, type CleanUpPart, wasConfirmed } from "../../contracts/clean-up.ts";
import { diskUsage } from "../../core/disk-usage.ts";
import { whyOf } from "../../core/errors.ts";
import { entriesOf } from "../../core/files.ts";
import type { Message } from "../../core/messages/say.ts";
import { privateFolderOf } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ExecutionDeps, Spares } from "../context.ts";
import { sessionFolderOf } from "../sandbox/session-state.ts";
import { DOWNLOAD_FOLDERS, downloadsNameOf } from "../sandbox/tools/equipment.ts";
import { SPARE_TITLE } from "../spares/ledger.ts";
import { type Occupants, putAway, release, vacate } from "./removal.ts";

export interface CleanUpDeps
  extends Occupants,
    Pick<ExecutionDeps, "sessions" | "runtime" | "projects" | "folder" | "clock"> {
  spares: Spares;
}

type Item = CleanUp["items"][number];
type WhileIdle = <T>(sessionId: string, work: (session: Session) => Promise<T>) => Promise<T>;

/** What it frees, and what it leaves. */
export type FreedSpace = CleanUpPart & Pick<CleanUp, "items">;

export interface SessionCleanUp extends CleanUpOptions {
  /** The sessions that unfinished work will come back to, although no run is in them now. */
  inUse: ReadonlySet<string>;
  /** Those that go whole, with their task. */
  doomed: ReadonlySet<string>;
}

const hasWorktree = ({ workspace }: Session): boolean => workspace.kind === "worktree" && existsSync(workspace.path);

/** With what its sandbox keeps: a private home, and a repository. */
const sizeOfWorktree = ({ folder }: CleanUpDeps, id: string, path: string): Promise<number> =>
  diskUsage(path, privateFolderOf(path), sessionFolderOf(folder, id).root);

/** A branch with no commit of its own holds nothing, and the next run makes it again. */
async function branchOf({ projects }: CleanUpDeps, { project, workspace }: Session) {
  if (workspace.kind !== "worktree" || !workspace.branch || !existsSync(project)) return undefined;
  const tip = await projects.branches.lookUp(project, `refs/heads/${workspace.branch}`).catch(() => "");
  return tip ? { name: workspace.branch, isEmpty: tip === workspace.revisions?.base } : undefined;
}

/** Gives how the teardown failed, if it did. */
async function freeSpace(deps: CleanUpDeps, session: Session): Promise<Message | null> {
  await vacate(deps, session.id);
  const branch = await branchOf(deps, session);
  let failure: Message | null = null;
  if (session.purpose === "queue") failure = await release(deps, session, []);
  else if (hasWorktree(session) || branch?.isEmpty)
    failure = await putAway(deps, session, { keepBranch: !branch?.isEmpty });
  for (const path of deps.sessions.rawPaths(session.id)) await rm(path, { force: true });
  return failure;
}

function outcomeOf(removal: Promise<Message | null> | undefined): Promise<Pick<Item, "problem" | "teardownFailure">> {
  return (removal ?? Promise.resolve(null)).then(
    (teardownFailure) => ({ problem: null, teardownFailure }),
    (error) => ({ problem: whyOf(error), teardownFailure: null }),
  );
}

/** Spare worktrees hold no work, so they go whatever their age. */
async function cleanUpSpares(deps: CleanUpDeps, options: CleanUpOptions, stillUsed: Set<string>): Promise<Item[]> {
  const items: Item[] = [];
  for (const { id, project, path, createdAt } of await deps.spares.list()) {
    const isSpared = options.confirm && !wasConfirmed(options, id);
    if (isSpared) stillUsed.add(project);
    if (isSpared) continue;
    const sizes = { worktreeBytes: await sizeOfWorktree(deps, id, path), logBytes: 0, unappliedFiles: 0 };
    const outcome = await outcomeOf(options.confirm && deps.spares.remove(id));
    items.push({ sessionId: id, title: SPARE_TITLE, updatedAt: createdAt, branch: null, ...sizes, ...outcome });
  }
  return items;
}

/** What the sandboxes of a project have downloaded goes with its last worktree, which may link to it. */
async function cleanUpDownloads(
  deps: CleanUpDeps,
  options: CleanUpOptions,
  projects: Set<string>,
  stillUsed: Set<string>,
) {
  const owners = new Map(Array.from(projects, (project) => [downloadsNameOf(project), project]));
  const folders = DOWNLOAD_FOLDERS.map((kind) => join(deps.folder.cache, kind));
  const others: FreedSpace["others"] = [];
  for (const name of new Set(folders.flatMap(entriesOf).map((entry) => entry.name))) {
    const id = `downloads ${name}`;
    const project = owners.get(name);
    if ((project && stillUsed.has(project)) || (options.confirm && !wasConfirmed(options, id))) continue;
    const paths = folders.map((folder) => join(folder, name)).filter(existsSync);
    const bytes = await diskUsage(...paths);
    const removals = options.confirm ? paths.map((path) => deps.projects.trash.take(path)) : [];
    const problem = await Promise.all(removals).then(() => null, whyOf);
    others.push({ id, kind: "downloads", name: project ?? name, bytes, problem });
  }
  return others;
}

function reasonToLeave({ runtime }: CleanUpDeps, session: Session, { inUse, cutoff }: SessionCleanUp) {
  if (inUse.has(session.id) || runtime.jobs(session.id).length > 0) return "in-use";
  if (session.pinned) return "pinned";
  // Like a spare, the queue's worktree holds no work.
  return session.updatedAt > cutoff && session.purpose !== "queue" ? "recent" : undefined;
}

async function measure(
  deps: CleanUpDeps,
  session: Session,
): Promise<Omit<Item, "problem" | "teardownFailure" | "branch">> {
  const { id, title, updatedAt, changes, workspace, purpose } = session;
  const worktreeBytes = hasWorktree(session) ? await sizeOfWorktree(deps, id, workspace.path) : 0;
  const logSizes = deps.sessions.rawPaths(id).map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  const logBytes = logSizes.reduce((sum, bytes) => sum + bytes, 0);
  return {
    sessionId: id,
    title,
    updatedAt,
    worktreeBytes,
    logBytes,
    unappliedFiles: purpose === "queue" ? 0 : changes.files,
  };
}

export async function cleanUp(deps: CleanUpDeps, whileIdle: WhileIdle, options: SessionCleanUp): Promise<FreedSpace> {
  const projects = new Set<string>();
  const stillUsed = new Set<string>();
  const items = await cleanUpSpares(deps, options, stillUsed);
  const leftAlone: FreedSpace["leftAlone"] = [];
  for await (const session of deps.sessions.everySession()) {
    const { id, project } = session;
    projects.add(project);
    if (options.doomed.has(id)) continue;
    const reason = reasonToLeave(deps, session, options);
    if (reason || (options.confirm && !wasConfirmed(options, id))) {
      if (hasWorktree(session) || reason === "in-use") stillUsed.add(project);
      if (reason && hasWorktree(session)) leftAlone.push({ name: id, reason });
      if (reason) continue;
    }
    const branch = await branchOf(deps, session);
    const goingBranch = branch && (branch.isEmpty || session.purpose === "queue") ? branch.name : null;
    if (branch && !goingBranch) leftAlone.push({ name: branch.name, reason: "has-commits" });
    if (options.confirm && !wasConfirmed(options, id)) continue;
    const sizes = await measure(deps, session);
    if (sizes.worktreeBytes + sizes.logBytes === 0 && !goingBranch) continue;
    const outcome = await outcomeOf(options.confirm && whileIdle(id, (current) => freeSpace(deps, current)));
    if (outcome.problem) stillUsed.add(project);
    items.push({ ...sizes, branch: goingBranch, ...outcome });
  }
  const others = await cleanUpDownloads(deps, options, projects, stillUsed);
  if (options.confirm) await deps.projects.trash.empty();
  return { items, others, leftAlone };
}
