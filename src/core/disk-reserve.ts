import { randomBytes } from "node:crypto";
import { existsSync, rmSync, statfsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import type { DataFolder } from "./data-folder.ts";

// Cleaning up takes some room itself, to start the service and to save each worktree. So a little is held back.

const MEBIBYTE = 2 ** 20;
const RESERVE_MEBIBYTES = 16;

export function freeBytes(path: string): number {
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}

/** Holds the room back, unless that would itself leave little. */
export async function takeReserve(folder: DataFolder): Promise<void> {
  if (existsSync(folder.reserve) || freeBytes(folder.root) < 2 * RESERVE_MEBIBYTES * MEBIBYTE) return;
  // Random, because a file system that compresses would store zeros in no room at all.
  const blocks = Array<Buffer>(RESERVE_MEBIBYTES).fill(randomBytes(MEBIBYTE));
  await writeFile(folder.reserve, blocks, { mode: 0o600 }).catch(() => rm(folder.reserve, { force: true }));
}

/** On a full disk, gives up the reserve, and what else can be made again. */
export function releaseReserve(folder: DataFolder): void {
  if (!existsSync(folder.serviceLock) || freeBytes(folder.root) >= (RESERVE_MEBIBYTES * MEBIBYTE) / 2) return;
  for (const path of [folder.reserve, `${folder.serviceLog}.1`, folder.cache]) {
    rmSync(path, { recursive: true, force: true });
  }
}
