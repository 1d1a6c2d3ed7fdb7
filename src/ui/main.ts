import type { ServeOptions } from "./server.ts";
import { tryServiceLock } from "./services/lock.ts";

/** Runs the service until it stops. Returns false at once when another has the data folder. */
export async function runService(options: ServeOptions): Promise<boolean> {
  const lock = tryServiceLock(options.folder.serviceLock);
  if (!lock) return false;
  try {
    // Loaded only now, so that the losers of a race to start cost little.
    await (await import("./server.ts")).serve(options);
    return true;
  } finally {
    lock.release();
  }
}
