import { closeSync, constants, fstatSync, fsyncSync, openSync, writeSync } from "node:fs";

/**
 * Replaces a file's JSON in place, since a sandbox's mount of the file would not survive a rename. It is one write,
 * padded to the old length, so that a reader never finds the file empty.
 */
export function overwriteJson(path: string, json: string): void {
  const descriptor = openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600);
  try {
    const padding = Math.max(0, fstatSync(descriptor).size - Buffer.byteLength(json));
    writeSync(descriptor, json + " ".repeat(padding), 0);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
