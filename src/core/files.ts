import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCodeOf } from "./errors.ts";

export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "");
}

export function readTextIfPresent(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Makes a new or renamed entry of the folder survive a power cut. */
export function syncFolder(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** After a crash the file holds either the old content or the new, never a mix. */
export function writeAtomically(path: string, content: string | Buffer, mode = 0o600): void {
  const staged = `${path}.${process.pid}.tmp`;
  writeFileSync(staged, content, { mode, flush: true });
  renameSync(staged, path);
  syncFolder(dirname(path));
}

/** Removes what a crash in the middle of `writeAtomically` left beside the file. */
export function removeStaged(path: string): void {
  const names = existsSync(dirname(path)) ? readdirSync(dirname(path)) : [];
  for (const name of names) {
    if (name.replace(/\.\d+\.tmp$/, "\0") === `${basename(path)}\0`) rmSync(join(dirname(path), name));
  }
}
