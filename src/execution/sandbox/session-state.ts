import { existsSync, mkdirSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { DataFolder } from "../../core/data-folder.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { parseJson } from "../../core/json-codec.ts";
import { removeScratch } from "./scratch.ts";

/** What is remembered of a session's sandbox. The file is out of the agent's reach. */
const SandboxRecord = z.object({
  worktree: z.string(),
  /** Tells the worktree from one that was later made at the same path. */
  incarnation: z.string(),
  /** The commit that the private and the real branch last agreed on. Null when the private repository is unusable. */
  tip: z.string().nullable(),
  /** A digest of the other refs, as last brought in. */
  refs: z.string(),
  /** The files of `findObeyedFiles` that were there before the sandbox opened. Null while it is closed. */
  obeyed: z.array(z.string()).nullable(),
  /** The worktree's folder of hooks, if git is set to use one. */
  hooks: z.array(z.string()).default([]),
});
export type SandboxRecord = z.infer<typeof SandboxRecord>;

export type SessionFolder = ReturnType<typeof sessionFolderOf>;

export function sessionFolderOf(data: DataFolder, sessionId: string) {
  const root = join(data.sandboxes, sessionId);
  return {
    sessionId,
    root,
    record: join(root, "record.json"),
    git: join(root, "git"),
    gitPointer: join(root, "git-pointer"),
    hooks: join(root, "hooks"),
    setAside: join(root, "set-aside"),
  };
}

export function incarnationOf(worktree: string): string {
  const entry = statSync(join(worktree, ".git"), { throwIfNoEntry: false });
  return entry ? `${entry.ino} ${entry.mtimeMs}` : "";
}

/** The record, if it is about the worktree that is there now. */
export function readRecord(folder: SessionFolder): SandboxRecord | undefined {
  const record = SandboxRecord.safeParse(parseJson(readTextIfPresent(folder.record) ?? "")).data;
  return record && record.incarnation === incarnationOf(record.worktree) ? record : undefined;
}

export function writeRecord(folder: SessionFolder, record: SandboxRecord): void {
  mkdirSync(folder.root, { recursive: true });
  writeAtomically(folder.record, `${JSON.stringify(record)}\n`);
}

/** The folders of the sessions that still have their worktree. The others are removed. */
export async function sweepSessionFolders(data: DataFolder, logger: Logger): Promise<SessionFolder[]> {
  const names = existsSync(data.sandboxes) ? await readdir(data.sandboxes) : [];
  const kept: SessionFolder[] = [];
  for (const folder of names.map((name) => sessionFolderOf(data, name))) {
    if (readRecord(folder)) kept.push(folder);
    else await removeScratch(folder.root, logger);
  }
  return kept;
}
