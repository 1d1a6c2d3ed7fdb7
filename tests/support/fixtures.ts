import { test as base } from "vitest";
import { createWorld, type World } from "./world.ts";

export const test = base.extend<{ world: World; giga: World["giga"]; repo: World["repo"] }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern
  async world({}, use) {
    const world = await createWorld();
    await use(world);
    await world.close();
  },
  giga: ({ world }, use) => use(world.giga),
  repo: ({ world }, use) => use(world.repo),
});
