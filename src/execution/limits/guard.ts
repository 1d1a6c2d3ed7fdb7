import { rm } from "node:fs/promises";
import { freemem, totalmem } from "node:os";
import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { noticeOf } from "../../contracts/events.ts";
import { timeLimitsOf } from "../../contracts/limits.ts";
import { timestamp } from "../../core/clock.ts";
import { createLimiter, deferred } from "../../core/concurrency.ts";
import { freeBytes } from "../../core/disk-reserve.ts";
import type { GigaError } from "../../core/errors.ts";
import { isInside } from "../../core/paths.ts";
import type { ExecutionDeps } from "../context.ts";
import type { ProcessRow } from "../structured/process-table.ts";
import { send } from "../structured/supervision.ts";
import { diskIsFull, filledDisk, tookTooLong, tookTooMuchMemory } from "./breaches.ts";
import { blameFor, bulkOf, floorOf, MEBIBYTE, sizeOf, writtenSince } from "./disk.ts";
import type { Guard, Step } from "./models.ts";

// Time, memory and disk are all kept by looking, which needs no privilege and leaves address space alone.

const LOOK_EVERY_MS = 200;
const PATIENCE_MS = 2000;
const LOOKS_BETWEEN_WEIGHINGS = 4;
// A file's time comes from a coarser clock than ours.
const FILE_CLOCK_LAG_MS = 20;

interface Watched extends Step {
  controller: AbortController;
  startedAt: number;
  freeAtStart: number;
  workedMs: number;
  lookedAt: number;
  /** Set once the step has been stopped. It resolves when that is cleared up. */
  cause?: Promise<GigaError>;
}

interface Watch extends Pick<ExecutionDeps, "sessions" | "folder" | "clock"> {
  steps: Set<Watched>;
  bySession(): Promise<Map<string, ProcessRow[]>>;
  /** What was free when a search last found no step to blame. */
  freeAtLastSearch: number;
}

const reserveOf = ({ work }: Step): number => work.userConfig.limits.free_disk_mb * MEBIBYTE;

function secondsFor({ kind, work: { settings, userConfig, policy } }: Step): number | undefined {
  if (kind === "setup") return settings.setupSeconds ?? timeLimitsOf(userConfig, policy.config).setupSeconds;
  return kind === "turn" ? settings.turnSeconds : settings.checkSeconds;
}

function memoryFor({ work }: Step): number {
  const { memory_mb } = work.userConfig.limits;
  // A container has less than the machine that it is on.
  return memory_mb ? memory_mb * MEBIBYTE : Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2;
}

/** The user's own checkout is never searched, so nothing in it is deleted. */
function foldersOf({ session: { workspace }, processes }: Step): string[] {
  return [...(workspace.kind === "worktree" ? [workspace.path] : []), ...processes.ownFolders];
}

function stop(step: Watched, cause: GigaError): void {
  step.cause ??= Promise.resolve(cause);
  step.controller.abort(cause);
}

/** With no time to tidy up, since they would go on growing meanwhile. */
function kill(rows: readonly ProcessRow[] = []): void {
  for (const { pid } of rows) send(pid, "SIGKILL");
}

function keepTime({ steps, clock }: Watch): void {
  const now = clock.elapsed();
  for (const step of steps) {
    if (!step.isWaiting()) step.workedMs += now - step.lookedAt;
    step.lookedAt = now;
    const seconds = secondsFor(step);
    if (seconds && step.workedMs >= seconds * 1000) stop(step, tookTooLong(step, seconds));
  }
}

async function keepMemory({ steps, bySession, sessions, clock }: Watch): Promise<void> {
  const latest = [...steps].at(-1);
  const limit = latest ? memoryFor(latest) : Infinity;
  if (totalmem() - freemem() < limit) return;
  for (const [sessionId, rows] of await bySession()) {
    const sizes = await Promise.all(rows.map((row) => row.memoryBytes()));
    const used = sizes.reduce((total, size) => total + size, 0);
    if (used <= limit) continue;
    const cause = tookTooMuchMemory(used, limit);
    const own = [...steps].filter(({ session }) => session.id === sessionId);
    for (const step of own) stop(step, cause);
    kill(rows);
    // It is a preview, or something that an idle agent left running.
    if (own.length > 0 || !sessions.session(sessionId)) continue;
    sessions.append({ sessionId, runId: null, time: timestamp(clock), ...noticeOf(cause.code, cause) });
  }
}

/** The other steps need the room, and a checkpoint would copy these files into the user's repository. */
async function stopWriter({ bySession }: Watch, step: Watched, bytes: number): Promise<void> {
  const cleared = deferred<GigaError>();
  let cause = filledDisk(step, bytes, []);
  step.cause = cleared.promise;
  step.controller.abort(cause);
  try {
    kill((await bySession()).get(step.session.id));
    const files = await writtenSince(foldersOf(step), step.startedAt);
    const removed: string[] = [];
    const worktree = step.session.workspace.path;
    for (const { path } of bulkOf(files)) {
      await rm(path, { force: true });
      if (isInside(worktree, path)) removed.push(relative(worktree, path));
    }
    cause = filledDisk(step, Math.max(bytes, sizeOf(files)), removed);
  } finally {
    cleared.resolve(cause);
  }
}

function shortOfRoom({ steps }: Watch, free: number, share = 1): Watched[] {
  return [...steps].filter((step) => !step.cause && free < floorOf(reserveOf(step), step.freeAtStart) * share);
}

async function keepDisk(watch: Watch): Promise<void> {
  const { root } = watch.folder;
  const free = freeBytes(root);
  const suspects = shortOfRoom(watch, free);
  if (suspects.length === 0) watch.freeAtLastSearch = Infinity;
  if (suspects.length === 0 || free > watch.freeAtLastSearch * 0.9) return;

  const weigh = async (step: Watched) => {
    const bytes = sizeOf(await writtenSince(foldersOf(step), step.startedAt));
    return { step, bytes, freeAtStart: step.freeAtStart };
  };
  const writer = blameFor(await Promise.all(suspects.map(weigh)), free);
  if (writer) return stopWriter(watch, writer.step, writer.bytes);
  // Something else takes the room. The work goes on until soon nothing could be recorded.
  watch.freeAtLastSearch = free;
  for (const step of shortOfRoom(watch, freeBytes(root), 1 / 8)) stop(step, diskIsFull(root, free, reserveOf(step)));
}

export function createGuard(
  bySession: Watch["bySession"],
  deps: Pick<ExecutionDeps, "sessions" | "runtime" | "folder" | "clock" | "logger" | "userConfig">,
): Guard {
  const { folder, clock, logger } = deps;
  const steps = new Set<Watched>();
  const watch: Watch = { ...deps, steps, bySession, freeAtLastSearch: Infinity };
  const inTurn = createLimiter(1);
  const look = (keep: (watch: Watch) => Promise<void>): Promise<void> =>
    inTurn(() => keep(watch)).catch((error) => logger.error("Could not keep a limit", error));
  let isPatrolling = false;

  async function patrol(): Promise<void> {
    isPatrolling = true;
    for (let looks = 1; steps.size > 0; looks += 1) {
      await sleep(LOOK_EVERY_MS, undefined, { ref: false });
      keepTime(watch);
      await look(keepDisk);
      if (looks % LOOKS_BETWEEN_WEIGHINGS === 0) await look(keepMemory);
    }
    isPatrolling = false;
  }

  return {
    async during(given, perform) {
      const step: Watched = {
        ...given,
        controller: new AbortController(),
        startedAt: clock.now() - FILE_CLOCK_LAG_MS,
        freeAtStart: freeBytes(folder.root),
        workedMs: 0,
        lookedAt: clock.elapsed(),
      };
      steps.add(step);
      if (!isPatrolling) void patrol();
      const performing = perform(step.controller.signal);
      await performing.catch(() => {});
      // A quick writer can begin and end between two looks.
      await look(keepDisk);
      steps.delete(step);
      if (step.cause) throw await step.cause;
      return performing;
    },
    async requireRoom(signal) {
      const reserve = deps.userConfig().limits.free_disk_mb * MEBIBYTE;
      for (let free = freeBytes(folder.root); free < reserve; free = freeBytes(folder.root)) {
        // A run that a restart cut short takes a moment to begin again.
        await sleep(PATIENCE_MS, undefined, { signal });
        const isAtWork = deps.runtime.jobs().some(({ status }) => status === "running");
        if (!isAtWork && freeBytes(folder.root) < reserve) throw diskIsFull(folder.root, free, reserve);
      }
    },
  };
}
