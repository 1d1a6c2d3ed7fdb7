import { makeHub, startTemporal } from "./cluster.ts";
import { test as base } from "./fixtures.ts";

export const test = base.extend({
  temporal: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const temporal = await startTemporal();
      await use(temporal);
      await temporal.close();
    },
    { scope: "file" },
  ],
  async cluster({ world, temporal }, use) {
    const cluster = makeHub(world, temporal, { service: "parallel_runs = 2" });
    await use(cluster);
    await cluster.close();
  },
});
