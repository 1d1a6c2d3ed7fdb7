import assert from "node:assert/strict";
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDisconnect } from "../../src/cli/connection.ts";
import { TEST_AGENT, writeFile } from "./agents.ts";
import { seeded } from "./crash-campaign.ts";
import { type FaultyService, kill, startFaultyService } from "./faulty-service.ts";
import { onSmallDisk } from "./small-disk.ts";
import { type World, withWorld } from "./world.ts";

const ROUNDS_PER_WORLD = 10;
const ROUND_LIMIT_MS = 600_000;
// About as many as the shortest round makes, so that nearly every kill comes in the night.
const WRITES_IN_A_ROUND = 250;
const LIMITS = "[limits]\nmemory_mb = 150\nfree_disk_mb = 500\noutput_mb = 0.1";
// It also limits the turn before the check, which must end in time on a busy machine.
const SHORT_CHECK = { timeoutSeconds: 8 };

const HOG = `node -e 'held = Buffer.alloc(2e8, 1); setTimeout(() => {}, 6e5)'`;
const FILL = "head -c 300000000 /dev/zero >> big.bin; sleep 600";

/** The project's check runs each `NAME.check` that a task has added. `at-home` is ignored, so it never lands. */
const CHECK = 'for file in *.check; do test ! -e "$file" || sh "$file" || exit; done';

/** What goes wrong in a task, and how that must end: as `staged`, or with this error. */
const MISHAPS = {
  "hanging agent": {
    does: () => "@hang",
    settings: { timeoutSeconds: 3 },
    ends: "failed timed_out",
    says: /The turn of/,
  },
  "hanging check": { check: "sleep 600", settings: SHORT_CHECK, ends: "failed timed_out", says: /`for file/ },
  "hang in the queue": {
    does: () => "@sneak touch at-home",
    check: "test -e at-home || sleep 600",
    settings: SHORT_CHECK,
    ends: "failed timed_out",
    says: /`for file/,
  },
  "flooding check": { does: () => "@sneak touch at-home", check: "test ! -e at-home || seq 2000000", ends: "staged" },
  "agent's memory": { does: () => `@sneak ${HOG}`, ends: "failed out_of_memory" },
  "check's memory": { check: HOG, ends: "failed out_of_memory" },
  "full disk": { does: () => `@sneak ${FILL}`, ends: "failed disk_filled", says: /big\.bin/ },
  outage: { does: (down) => `@down ${down}`, settings: { agent: "far" }, waits: "outage", ends: "staged" },
  "empty credit": { does: () => "@fail 402", settings: { agent: "poor" }, ends: "blocked rate_limited" },
  question: { does: () => "@question Which?", waits: "question", ends: "staged" },
  approval: { does: () => "@shell touch at-home", settings: { permissions: "ask" }, waits: "approval", ends: "staged" },
  "crashing agent": { does: () => "@crash", ends: "failed agent_crashed" },
};

interface Round {
  world: World;
  service: FaultyService;
  /** By task. A healthy one has no mishap. */
  tasks: Map<string, string | undefined>;
}

const downFile = ({ root }: World) => join(root, "down");
const placeIn = ({ repo, env }: World) => ({ cwd: repo.path, env });
const mishapOf = ({ tasks }: Round, id: string) => MISHAPS[tasks.get(id)] ?? { ends: "staged" };

function drawTasks(name: string, random: () => number): Round["tasks"] {
  const shuffled = (items) =>
    items
      .map((item) => ({ item, place: random() }))
      .sort((one, other) => one.place - other.place)
      .map(({ item }) => item);
  const kinds = shuffled([undefined, undefined, ...shuffled(Object.keys(MISHAPS)).slice(0, 2)]);
  return new Map(kinds.map((kind, index) => [`${name}-${index}`, kind]));
}

async function addTasks(round: Round): Promise<void> {
  const { world, service } = round;
  writeFile(downFile(world), "");
  for (const id of round.tasks.keys()) {
    const { does, check, settings } = mishapOf(round, id);
    if (check) writeFile(join(world.root, id), check);
    const steps = [`@sneak touch ${id}.txt`, check && `@sneak cp ${join(world.root, id)} ${id}.check`];
    const prompt = [...steps, does?.(downFile(world))].filter(Boolean).join("\n");
    await service.call("POST /api/tasks", { body: { id, prompt, settings, ...placeIn(world) } });
  }
}

async function tasksOf({ world, service, tasks }: Round) {
  const { items } = await service.call("GET /api/tasks", { query: { cwd: world.repo.path } });
  return items.filter(({ id }) => tasks.has(id));
}

async function release({ world, service: { call } }: Round, { waitsFor, sessionId }): Promise<void> {
  const { kind, itemId: id } = waitsFor;
  if (kind === "question") await call("POST /api/inbox/{id}/answer", { id, body: { text: "red" } });
  if (kind === "approval") await call("POST /api/inbox/{id}/approve", { id, body: {} });
  if (kind !== "outage") return;
  rmSync(downFile(world), { force: true });
  // Its own next try may have come first.
  await call("POST /api/runs/{id}/retry", { id: sessionId, body: {} }).catch((error) => {
    if (error.code !== "conflict") throw error;
  });
}

/** Nobody is answered, and no outage ends, until every task that does not wait has ended. */
async function night(round: Round, earlierStart: string | undefined): Promise<void> {
  const { world, service } = round;
  const report = () => service.call("GET /api/backlog/report", { query: { cwd: world.repo.path } });
  if ((await report()).lastStart?.id === earlierStart) {
    const settings = { agent: "test", permissions: "full", checks: [CHECK] };
    await service.call("POST /api/backlog/start", { body: { ...placeIn(world), parallel: 2, settings } });
  }
  for (const deadline = Date.now() + ROUND_LIMIT_MS; Date.now() < deadline; await sleep(250)) {
    const { lastStart, counts, needsYou, paused } = await report();
    if (lastStart?.finishedAt && lastStart.id !== earlierStart) return;
    if (counts.todo + counts.running > 0) continue;
    for (const task of [...needsYou, ...paused].filter(({ waitsFor }) => waitsFor)) {
      assert.equal(task.waitsFor.kind, mishapOf(round, task.id).waits, `what ${task.id} waits for`);
      await release(round, task);
    }
  }
  assert.fail(`The night did not end: ${JSON.stringify(await tasksOf(round))}`);
}

async function verify(round: Round, pathTo: (path: string) => string): Promise<void> {
  const { world, service } = round;
  const staged = world.repo.git("ls-tree", "--name-only", "giga/next").split("\n");
  for (const { id, status, error, sessionId } of await tasksOf(round)) {
    const { ends, says = /^/ } = mishapOf(round, id);
    assert.equal([status, error?.code].join(" ").trim(), ends, `${id}: ${error?.message}`);
    assert.match(error?.message ?? "", says);
    assert.equal(staged.includes(`${id}.txt`), status === "staged", `whether giga/next has ${id}`);
    const log = pathTo(join(world.folderOf(sessionId), "events.jsonl"));
    assert.ok(existsSync(log) && statSync(log).size < 2e6, `the log of ${id} is small`);
    if (status !== "staged") await service.call("POST /api/tasks/{id}/drop", { id, body: placeIn(world) });
  }
  assert.doesNotMatch(service.log(), / error /);
}

async function runWorld(world: World, rounds: number[], seed: number, count: (what: string) => void) {
  world.configure(LIMITS);
  world.repo.commit({ ".gitignore": "at-home\n" });
  const harnesses = ["test", "far", "poor"].map((id) => ({ id, command: [process.execPath, TEST_AGENT] }));
  writeFile(join(world.data, "harnesses.json"), JSON.stringify(harnesses));
  writeFileSync(join(world.data, "token"), `${"made-up-token-".repeat(4)}\n`, { mode: 0o600 });
  const disk = await onSmallDisk(world.data, 640);
  const start = async () =>
    (await startFaultyService(world, { wrapper: ["setsid", ...disk.wrapper] })) ?? assert.fail("It did not start.");
  const round: Round = { world, service: await start(), tasks: new Map() };

  async function play(number: number): Promise<void> {
    const random = seeded(seed * 1e6 + number);
    round.tasks = drawTasks(`round${number}`, random);
    const fault = random() < 1 / 3 && { crashAt: 1 + Math.floor(random() * WRITES_IN_A_ROUND) };
    const { lastStart } = await round.service.call("GET /api/backlog/report", { query: { cwd: world.repo.path } });
    await addTasks(round);
    if (fault) await round.service.order(fault);
    await night(round, lastStart?.id).catch((error) => assert.ok(fault && isDisconnect(error), error));
    if (fault) {
      await kill(round.service, false);
      count("kill");
      round.service = await start();
      await night(round, lastStart?.id);
    }
    await verify(round, disk.pathTo);
    for (const kind of round.tasks.values()) count(kind ?? "healthy");
  }

  try {
    for (const number of rounds) {
      await play(number).catch((cause) => {
        const about = `Round ${number}, ${JSON.stringify([...round.tasks])}`;
        throw new Error(`${about}: ${cause.message}\n${round.service.log()}`, { cause });
      });
    }
  } finally {
    await round.service.call("POST /api/service/stop", { body: { graceSeconds: 0 } }).catch(() => {});
    await round.service.exited;
    disk.remove();
  }
}

/**
 * Each round is a night of two healthy tasks and two with a mishap, and in a third of them the service is killed too.
 * Gives how many tasks of each kind ended as they should.
 */
export async function mishapCampaign({ rounds, seed, first = 0 }: { rounds: number; seed: number; first?: number }) {
  const tally: Record<string, number> = {};
  const count = (what: string) => {
    tally[what] = (tally[what] ?? 0) + 1;
  };
  for (let done = 0; done < rounds; done += ROUNDS_PER_WORLD) {
    const some = Array.from({ length: Math.min(ROUNDS_PER_WORLD, rounds - done) }, (_, index) => first + done + index);
    await withWorld((world) => runWorld(world, some, seed, count));
  }
  return tally;
}
