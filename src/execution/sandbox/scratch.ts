import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { DataFolder } from "../../core/data-folder.ts";
import type { Logger } from "../../core/instrumentation.ts";

/** Beside the sessions' folders, where the next start removes what a crash has left. */
export async function makeScratch(data: DataFolder): Promise<string> {
  await mkdir(data.sandboxes, { recursive: true });
  return mkdtemp(join(data.sandboxes, "scratch-"));
}

/** Removes a folder that was written inside a sandbox. Some programs, such as Go, leave folders read-only. */
export async function removeFolder(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch {
    await promisify(execFile)("/bin/chmod", ["-R", "u+rwX", path]);
    await rm(path, { recursive: true, force: true });
  }
}

/** A failure here fails no run, since the next start tries again. */
export function removeScratch(path: string, logger: Logger): Promise<void> {
  return removeFolder(path).catch((error) => logger.error(`Could not remove ${path}`, error));
}
