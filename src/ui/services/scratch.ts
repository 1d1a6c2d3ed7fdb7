import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 3000;
const POLL_MS = 20;

/** Empties the scratch folder. A git that a crashed service started may still be writing files, and finishes first. */
export async function resetScratch(scratch: string): Promise<void> {
  const isLocked = (): boolean => existsSync(scratch) && readdirSync(scratch).some((name) => name.endsWith(".lock"));
  for (let waited = 0; waited < PATIENCE_MS && isLocked(); waited += POLL_MS) await sleep(POLL_MS);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  mkdirSync(scratch, { recursive: true });
}
