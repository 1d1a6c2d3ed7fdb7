import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

// Some programs, such as Go, leave folders read-only.
const DELETE = 'rm -rf -- "$@" || { chmod -R u+rwX .; rm -rf -- "$@"; }';

/** Deleting a large worktree takes seconds, so it is moved aside at once and deleted in the background. */
export interface Trash {
  take(path: string): Promise<void>;
  /** Resolves once all that can be deleted is gone. What cannot stays for the next time. */
  empty(): Promise<void>;
}

export function openTrash(folder: string): Trash {
  let emptied = Promise.resolve();

  async function deleteAll(): Promise<void> {
    const names = await readdir(folder);
    // Node's own `rm` would fill the thread pool that every other use of the disk waits for.
    if (names.length > 0) await promisify(execFile)("/bin/sh", ["-c", DELETE, "giga", ...names], { cwd: folder });
  }

  function empty(): Promise<void> {
    emptied = emptied.then(deleteAll).catch(() => {});
    return emptied;
  }

  return {
    empty,
    async take(path) {
      if (!existsSync(path)) return;
      try {
        await mkdir(folder, { recursive: true });
        await rename(path, join(folder, randomUUID()));
        void empty();
      } catch {
        // The disk is full, or the worktrees are on another.
        await rm(path, { recursive: true, force: true });
      }
    },
  };
}
