import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createDefinitions } from "../../../src/automation/definitions.ts";
import { slotAfter } from "../../../src/automation/schedules/definition.ts";
import { createScheduler } from "../../../src/automation/schedules/scheduler.ts";
import { GigaError } from "../../../src/core/errors.ts";
import { createTrust } from "../../../src/projects/trust.ts";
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
  const write = (name, content) => writeFile(join(root, `.giga/${name}.yaml`), content);
  write("schedules/s", `agent: echo\nprompt: hi\n${text}`);
  const trust = createTrust(join(root, "trust.json"), []);
  trust.grant(root);
  const world = { now: Date.parse("2027-01-01T00:00:30Z"), started: new Map(), inbox: [], busy: false, fault: null };
  const clock = { now: () => world.now, elapsed: () => 0 };
  const { records } = openRuntime({ path: ":memory:", deliver() {}, clock, logger: recordingLogger() });
  const engine = {
    start(_, __, { id = `manual-${world.started.size}` }) {
      world.started.set(id, true);
      if (id.startsWith("manual")) world.busy = true;
      return { id, createdAt: "2027-01-01T00:00:30Z" };
    },
    get: () => ({ status: "succeeded" }),
    list: () => (world.busy ? [{ id: "earlier", schedule: "s" }] : []),
    recordMissed: (_, error) => world.inbox.push(error.message),
  };
  const definitions = createDefinitions({ projects: { trust }, harnessIds: () => ["echo"] }, {});
  const scheduler = createScheduler({
    clock,
    logger: recordingLogger(),
    serviceEnvironment: async () => ({}),
    records,
    definitions,
    engine,
    roots: trust.roots,
    async prepare() {
      await sleep(5);
      if (world.fault) throw world.fault;
    },
  });
  onTestFinished(scheduler.stop);
  await scheduler.tick();
  async function after(minutes: number): Promise<number> {
    world.now += minutes * MINUTE;
    await Promise.all([scheduler.tick(), scheduler.tick()]);
    return world.started.size;
  }
  return { root, world, trust, scheduler, write, after, describe: async () => (await scheduler.list(root))[0] };
}

test("ticks that overlap fire a slot once and miss none, also when the clock goes back", async () => {
  const { after } = await schedulerOn('cron: "* * * * *"');

  expect([await after(1), await after(1), await after(-2), await after(2), await after(1)]).toEqual([1, 2, 2, 2, 3]);
});

test.for([
  ["run-once", 1],
  ["skip", 0],
])("slots missed in a sleep are handled by misfire: %s", async ([misfire, fired]) => {
  const { world, after } = await schedulerOn(`every: 1h\nmisfire: ${misfire}`);

  expect([await after(610), await after(50)]).toEqual([fired, fired + 1]);
  expect(world.inbox).toEqual(fired ? [] : [expect.stringContaining("missed a slot. The service was stopped")]);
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

test("a new file that lacks trust does not stop a schedule", async () => {
  const { write, after } = await schedulerOn("every: 1h");

  write("workflows/other", "steps: [{ id: a, run: make }]");

  expect(await after(60)).toBe(1);
});

test.for([
  ["is edited", "agent: echo\nprompt: other\nevery: 1h", "is not trusted as it is now"],
  ["gets a typo", "agent: echo\npromt: hi\nevery: 1h", "s.yaml:2: promt"],
])(
  "a schedule that %s tells the inbox once of the slots that it misses, and can be paused",
  async ([, text, cause]) => {
    const { root, world, scheduler, write, after, describe } = await schedulerOn("every: 1h");

    write("schedules/s", text);
    await after(30);
    expect(world.inbox).toEqual([]);

    expect([await after(30), await after(60)]).toEqual([0, 0]);
    expect(world.inbox).toEqual([expect.stringContaining(cause)]);

    await scheduler.pause(root, "s", true);
    await after(60);
    expect(await describe()).toMatchObject({ paused: true, history: { length: 2 } });
  },
);

test("a pause stays with its schedule through edits and branch switches, and passes to no other of that name", async () => {
  const { root, scheduler, write, describe } = await schedulerOn("every: 1h");
  async function isPausedAs(text: string, { afterAbsence = false } = {}): Promise<boolean> {
    if (afterAbsence) {
      rmSync(join(root, ".giga/schedules/s.yaml"));
      await scheduler.tick();
    }
    write("schedules/s", text);
    return (await describe()).paused;
  }
  await scheduler.pause(root, "s", true);

  expect({
    edited: await isPausedAs("prompt: mine\nevery: 1h"),
    broken: await isPausedAs("promt: mine"),
    back: await isPausedAs("prompt: mine\nevery: 1h", { afterAbsence: true }),
    madeAgain: await isPausedAs("prompt: other\nevery: 1h", { afterAbsence: true }),
    backOnceMore: await isPausedAs("prompt: mine\nevery: 1h", { afterAbsence: true }),
    replacedAtOnce: await isPausedAs("prompt: other\nevery: 2h"),
  }).toEqual({ edited: true, broken: true, back: true, madeAgain: false, backOnceMore: true, replacedAtOnce: false });
});

test("work that cannot start reaches the inbox, and does so again after it has worked in between", async () => {
  const { world, after } = await schedulerOn("every: 1h");
  const signedOut = new GigaError("agent_signed_out", { message: "It is signed out.", remedy: "Sign in." });

  for (const fault of [signedOut, signedOut, null, signedOut]) {
    world.fault = fault;
    await after(60);
  }

  expect(world.inbox).toEqual(Array(2).fill("The schedule s missed a slot. It is signed out."));
});

test("an error of the scheduler's own reaches the inbox, and it goes on afterwards", async () => {
  const { root, world, trust, after } = await schedulerOn("every: 1h");

  writeFile(join(root, "trust.json"), "{");
  await after(60);
  expect(world.inbox).toEqual([expect.stringContaining("trust.json cannot be read")]);

  writeFile(join(root, "trust.json"), "{}");
  trust.grant(root);
  expect(await after(1)).toBe(1);
});

test("a time in the past is named in the list and the inbox, and one that has fired is no error", async () => {
  const past = await schedulerOn("at: 2026-12-31T09:00Z");
  const future = await schedulerOn("at: 2027-01-01T00:30Z");

  expect([await past.after(60), await future.after(60)]).toEqual([0, 1]);
  expect((await past.describe()).error.message).toContain("had already passed");
  expect(past.world.inbox).toHaveLength(1);
  expect([(await future.describe()).error, future.world.inbox]).toEqual([null, []]);
});

test.for([
  ["skip", 1],
  ["queue", 1],
  ["allow", 2],
])("asking twice to run now, with overlap: %s, starts %i", async ([overlap, count]) => {
  const { root, world, scheduler } = await schedulerOn(`every: 1h\noverlap: ${overlap}`);

  const results = await Promise.allSettled([scheduler.runNow(root, "s", {}), scheduler.runNow(root, "s", {})]);

  expect(world.started.size).toBe(count);
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(count === 1 ? ["session_busy"] : []);
});
