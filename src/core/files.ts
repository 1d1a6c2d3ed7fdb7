import { isUtf8 } from "node:buffer";
import {
  closeSync,
  type Dirent,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { faultAt, systemCodeOf } from "./errors.ts";
import { say } from "./messages/say.ts";

export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "");
}

/** For a path that a user gave. One that no file could have, such as a very long one, is simply no file. */
export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function readTextIfPresent(path: string): string | undefined {
  const bytes = readIfPresent(path);
  return bytes && new TextDecoder().decode(bytes);
}

const isText = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);

/** Refuses any other encoding than UTF-8, since a guess would change what the user wrote. */
export function decodeUsersText(path: string, bytes: Buffer): string {
  if (isText(bytes)) return new TextDecoder().decode(bytes);
  const lines = bytes.toString("latin1").split("\n");
  throw faultAt(path, lines.findIndex((line) => !isText(Buffer.from(line, "latin1"))) + 1, say("input.notUtf8"));
}

export function readUsersText(path: string): string | undefined {
  const bytes = readIfPresent(path);
  return bytes && decodeUsersText(path, bytes);
}

/** Nothing for a folder that is missing, or that may not be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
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
