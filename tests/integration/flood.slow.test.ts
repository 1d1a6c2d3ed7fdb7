import { statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { processFigure } from "../support/history.ts";

test("200 MB of output reaches the disk whole, past a stalled reader, in bounded memory", async ({ giga, world }) => {
  const run = await giga.detach("test", "@flood 200");
  const api = await giga.api();
  const headers = { accept: "text/event-stream" };
  const stalled = await api.open("GET /api/sessions/{id}/events", { id: run.sessionId, query: {}, headers });

  await expect.poll(async () => (await api.call("GET /api/runs/{id}", { id: run.id })).status).toBe("succeeded");

  const peakKb = processFigure(api.pid, "status", "VmHWM");
  stalled.destroy();
  expect(statSync(join(world.folderOf(run.sessionId), "events.jsonl")).size).toBeGreaterThan(200e6);
  expect(peakKb).toBeLessThan(200 * 1024);
});
