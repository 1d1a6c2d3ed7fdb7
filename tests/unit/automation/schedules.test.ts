import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createDefinitions } from "../../../src/automation/definitions.ts";
import { slotAfter } from "../../../src/automation/schedules/definition.ts";
import { createScheduler } from "../../../src/automation/schedules/scheduler.ts";
import { openRuntime } from "../../../src/runtime/service.ts";
import { writeFile } from "../../support/agents.ts";
import { recordingLogger, temporaryFolder } from "../../support/storage.ts";

const MINUTE = 60_000;

function slots(timing, from: string, count: number): string[] {
  let moment = Date.parse(from);
  return Array.from({ length: count }, () => {
    moment = slotAfter(timing, moment, Date.parse(from));
    return new Date(moment).toISOString().slice(5, 16);
  });
}

test("a daily slot comes once a day across both changes of the clocks", () => {
  const timing = { cron: "30 2 * * *", timezone: "Europe/Berlin" };

  expect(slots(timing, "2027-03-27T00:00Z", 3)).toEqual(["03-27T01:30", "03-28T01:00", "03-29T00:30"]);
  expect(slots(timing, "2027-10-30T00:00Z", 3)).toEqual([
    "10-30T00:30",
    expect.stringMatching(/^10-31T0[01]:30/),
    "11-01T01:30",
  ]);
  expect(slots({ at: "2027-07-01 09:00", timezone: "Asia/Tokyo" }, "2027-01-01T00:00Z", 1)).toEqual(["07-01T00:00"]);
});

async function schedulerOn(text: string) {
  const root = temporaryFolder();
  writeFile(join(root, ".giga/schedules/s.yaml"), `agent: echo\nprompt: hi\n${text}`);
  const world = { now: Date.parse("2027-01-01T00:00:30Z"), started: new Map(), busy: false };
  const clock = { now: () => world.now, elapsed: () => 0 };
  const { records } = openRuntime({ path: ":memory:", deliver() {}, clock, logger: recordingLogger() });
  const projects = { trust: { policyOf: () => ({ trust: { trusted: true, files: [".giga/schedules/s.yaml"] } }) } };
  const engine = {
    start: (_, __, { id }) => world.started.set(id, true),
    get: () => ({ status: "succeeded" }),
    list: () => (world.busy ? [{ id: "earlier", schedule: "s" }] : []),
  };
  const definitions = createDefinitions({ projects, harnessIds: () => ["echo"] }, {});
  const scheduler = createScheduler({
    clock,
    logger: recordingLogger(),
    serviceEnvironment: async () => ({}),
    records,
    definitions,
    engine,
    roots: () => [root],
    prepare: () => sleep(5),
  });
  onTestFinished(scheduler.stop);
  await scheduler.tick();
  async function after(minutes: number): Promise<number> {
    world.now += minutes * MINUTE;
    await Promise.all([scheduler.tick(), scheduler.tick()]);
    return world.started.size;
  }
  return { world, after, describe: async () => (await scheduler.list(root))[0] };
}

test("ticks that overlap fire a slot once and miss none, also when the clock goes back", async () => {
  const { after } = await schedulerOn('cron: "* * * * *"');

  expect([await after(1), await after(1), await after(-2), await after(2), await after(1)]).toEqual([1, 2, 2, 2, 3]);
});

test.for([
  ["run-once", 1],
  ["skip", 0],
])("slots missed in a sleep are handled by misfire: %s", async ([misfire, fired]) => {
  const { after } = await schedulerOn(`every: 1h\nmisfire: ${misfire}`);

  expect([await after(610), await after(50)]).toEqual([fired, fired + 1]);
});

test.for([
  ["skip", [0, 0]],
  ["queue", [0, 1]],
  ["allow", [1, 1]],
])("a slot that meets the last one is handled by overlap: %s", async ([overlap, fired]) => {
  const { world, after } = await schedulerOn(`every: 10m\noverlap: ${overlap}`);
  world.busy = true;
  const during = await after(10);
  world.busy = false;

  expect([during, await after(1)]).toEqual(fired);
});

test.for([
  ["cron: 61 * * * *", ":3: cron"],
  ["cron: 0 0 30 2 *", ":3: cron"],
  ["every: 1h\ntimezone: Mars/Base", ":4: timezone"],
])("%j is refused with its line", async ([text, place]) => {
  expect((await (await schedulerOn(text)).describe()).error.message).toContain(`s.yaml${place}`);
});
