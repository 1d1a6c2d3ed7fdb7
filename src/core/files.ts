import { closeSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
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
export function writeAtomically(path: string, content: string | Buffer): void {
  const staged = `${path}.${process.pid}.tmp`;
  writeFileSync(staged, content, { mode: 0o600, flush: true });
  renameSync(staged, path);
  syncFolder(dirname(path));
}
