import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { timestamp } from "../../core/clock.ts";
import type { BackupSummary } from "../../projects/api.ts";
import type { Application } from "../container.ts";

export function backUp(
  { folder, clock, sessions, runtime, projects }: Application,
  file?: string,
): Promise<BackupSummary> {
  if (!file) mkdirSync(folder.backups, { recursive: true });
  const sources = {
    folder,
    clock,
    sessionIds: sessions.storedIds,
    session: sessions.session,
    sessionFolder: sessions.folderOf,
    watch: sessions.watch,
    snapshotRuntime: runtime.snapshot,
  };
  return projects.backUp(
    sources,
    file ?? join(folder.backups, `gigaloom-${timestamp(clock).replace(/[:.]/g, "-")}.tgz`),
  );
}

/** Those in the data folder, newest first. */
export function listBackups({ folder }: Application): Pick<BackupSummary, "file" | "bytes" | "createdAt">[] {
  const names = existsSync(folder.backups) ? readdirSync(folder.backups) : [];
  const backups = names
    .filter((name) => name.endsWith(".tgz"))
    .map((name) => {
      const file = join(folder.backups, name);
      const { size, mtime } = statSync(file);
      return { file, bytes: size, createdAt: mtime.toISOString() };
    });
  return backups.sort((one, other) => other.createdAt.localeCompare(one.createdAt));
}
