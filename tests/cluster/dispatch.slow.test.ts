import { describe, expect } from "vitest";
import { test } from "../support/cluster-fixtures.ts";
import { longCommand, pidsWith } from "../support/processes.ts";

const LONG = "@stream 6000 100";
const speaks = (giga, run) => giga.nextEvent(run, ({ type }) => type === "message.delta");
const endings = async (giga, run) =>
  (await giga.events(run.id))
    .filter(({ type }) => type === "run.finished")
    .map(({ data }) => data.error?.code ?? data.status);

// What every dispatcher must do. Each has two slots.
describe.for([
  ["the embedded queue", []],
  ["Temporal", ["--on", "pool"]],
])("%s", ([, on]) => {
  test("does a session's runs in order, no more at once than its slots, and each once", async ({ giga, cluster }) => {
    if (on.length > 0) await cluster.addWorker("one");
    const status = async (run) => (await giga.json(["show", run.id])).status;
    const first = await giga.detach("test", LONG, ...on);
    const second = await giga.detach("test", LONG, ...on);
    await Promise.all([speaks(giga, first), speaks(giga, second)]);
    const third = await giga.detach("echo", "third", ...on);
    const dropped = await giga.detach("echo", "dropped", ...on);
    const next = await giga.detach("test", "@say next", "--session", first.sessionId);
    expect([await status(third), await status(next)]).toEqual(["queued", "queued"]);

    await giga.json(["cancel", dropped.id]);
    await giga.json(["cancel", second.id]);
    expect([(await giga.wait(third)).text, await status(next)]).toEqual(["third", "queued"]);
    await giga.json(["cancel", first.id]);

    expect((await giga.wait(next)).text).toBe("next");
    expect(await Promise.all([first, second, third, dropped, next].map((run) => endings(giga, run)))).toEqual([
      ["canceled"],
      ["canceled"],
      ["succeeded"],
      ["canceled"],
      ["succeeded"],
    ]);
    expect((await giga.json(["show", dropped.id])).startedAt).toBeNull();
  });

  test("steers, and keeps the work of a run that is canceled or times out", async ({ giga, cluster }) => {
    if (on.length > 0) await cluster.addWorker("one");
    const steered = await giga.detach("test", LONG, ...on);
    await speaks(giga, steered);
    await giga.json(["steer", steered.id, "@say turned"]);
    expect((await giga.wait(steered)).text).toBe("turned");

    const { command, marker } = longCommand();
    const canceled = await giga.detach("test", `@shell touch half; ${command}`, "--permissions", "full", ...on);
    await expect.poll(() => pidsWith(marker)).not.toEqual([]);
    expect([await giga.json(["cancel", canceled.id]), pidsWith(marker)]).toMatchObject([
      { status: "canceled", changedFiles: [{ path: "half" }] },
      [],
    ]);

    expect(await giga.failing.run("test", LONG, "--timeout", "1", ...on)).toMatchObject({
      status: "canceled",
      error: { code: "timed_out" },
    });
  });
});
