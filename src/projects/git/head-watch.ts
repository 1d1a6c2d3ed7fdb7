import { watch } from "node:fs";
import { join } from "node:path";
import { checkoutAt, gitDirOf } from "./layout.ts";

/** A rebase or a pull moves HEAD several times in a row. */
const QUIET_MS = 1000;

/** Calls `onMove` soon after the checkout's HEAD moves, if git keeps a log of that. Gives the way to stop. */
export function watchHead(root: string, onMove: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  try {
    const watcher = watch(join(gitDirOf(checkoutAt(root)), "logs"), { persistent: false }, () => {
      clearTimeout(timer);
      timer = setTimeout(onMove, QUIET_MS).unref();
    });
    watcher.on("error", () => watcher.close());
    return () => watcher.close();
  } catch {
    return () => {};
  }
}
