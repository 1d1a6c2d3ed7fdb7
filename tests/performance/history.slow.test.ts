import { statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { startFaultyService } from "../support/faulty-service.ts";
import { test } from "../support/fixtures.ts";
import { processFigure, seedHistory } from "../support/history.ts";
import { withWorld } from "../support/world.ts";

/** The read calls that the kernel counts for the service, SQLite's included. */
async function readsWith(sessions: number) {
  return withWorld(async (world) => {
    const [id, ...others] = await seedHistory(world, sessions);
    const service = await startFaultyService(world);
    const total = () => processFigure(service.child.pid, "io", "syscr");
    const during = async (work) => {
      const before = total();
      await work();
      return total() - before;
    };
    // Now and then a write also pays for merging the search index. A scan would show in every one.
    const cheapestAppend = async () => {
      const reads = [];
      for (const other of others.slice(0, 6))
        reads.push(await during(() => world.giga.run("echo", "more", "--session", other)));
      return Math.min(...reads);
    };
    return {
      start: total(),
      list: await during(async () => {
        await service.call("GET /api/sessions", { query: {} });
        await service.call("GET /api/runs", { query: { status: "failed" } });
        await service.call("GET /api/projects");
      }),
      open: await during(() => service.call("GET /api/sessions/{id}/history", { id, query: {} })),
      append: await cheapestAppend(),
    };
  });
}

test("starting, listing, opening and appending read no more with 4,000 sessions than with 100", async () => {
  const few = await readsWith(100);
  const many = await readsWith(4000);

  // A deeper index costs a few more pages. One scan would cost thousands.
  for (const step of Object.keys(few)) expect(many[step] - few[step], step).toBeLessThan(80);
});

test("appending to a long log, and reading its end, read no more than for a short one", async ({ giga, world }) => {
  const short = await giga.run("test", "@stream 300 0");
  const long = await giga.run("test", "@burst 100\n@think so\n".repeat(1000));
  await giga.exec(["service", "stop"]);
  const service = await startFaultyService(world);
  const bytesFor = async ({ sessionId: id }) => {
    const before = processFigure(service.child.pid, "io", "rchar");
    await service.call("PATCH /api/sessions/{id}", { id, body: { title: "renamed" } });
    await service.call("GET /api/sessions/{id}/events", {
      id,
      query: { after: id === long.sessionId ? 101_900 : 200 },
    });
    return processFigure(service.child.pid, "io", "rchar") - before;
  };

  const little = await bytesFor(short);
  const much = await bytesFor(long);

  expect(statSync(join(world.folderOf(long.sessionId), "events.jsonl")).size).toBeGreaterThan(10e6);
  expect(much - little).toBeLessThan(500_000);
});
