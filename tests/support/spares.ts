import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { World } from "./world.ts";

/** The service's own record. A spare that is being made or removed has no key. */
export function sparesOf({ data }: World): { id: string; key: string | null; path: string }[] {
  const file = join(data, "spares.json");
  const spares = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];
  return spares.map((spare) => ({ ...spare, path: join(data, "worktrees", "repo", spare.id) }));
}

/** Waits for a spare that is ready, and is none of these. */
export async function nextSpare(world: World, ...earlier: { id: string }[]) {
  for (;;) {
    const ready = sparesOf(world).find(({ id, key }) => key && !earlier.some((spare) => spare.id === id));
    if (ready) return ready;
    await sleep(20);
  }
}
