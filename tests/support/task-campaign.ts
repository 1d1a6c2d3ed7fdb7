import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDisconnect } from "../../src/cli/connection.ts";
import { seeded } from "./crash-campaign.ts";
import { type Fault, type FaultyService, kill, startFaultyService } from "./faulty-service.ts";
import { type World, withWorld } from "./world.ts";

const ROUNDS_PER_WORLD = 10;

const passedLog = ({ root }: World) => join(root, "passed");
const placeIn = ({ repo, env }: World) => ({ cwd: repo.path, env });

async function addTasks({ call }: FaultyService, world: World, name: string): Promise<void> {
  const tasks = [
    { id: `${name}-first`, prompt: `@sneak echo ${name} > ${name}-first.txt` },
    { id: `${name}-second`, prompt: `@sneak cp ${name}-first.txt ${name}-second.txt`, after: [`${name}-first`] },
    { id: `${name}-bad`, prompt: "@sneak touch bad" },
  ];
  for (const task of tasks) await call("POST /api/tasks", { body: { ...task, ...placeIn(world) } });
}

/** A start that was stored before the crash must go on with no further request. */
async function night({ call }: FaultyService, world: World, earlierStart: string | undefined): Promise<void> {
  const report = () => call("GET /api/backlog/report", { query: { cwd: world.repo.path } });
  if ((await report()).lastStart?.id === earlierStart) {
    const checks = [`test ! -e bad && git add -A && git write-tree >> ${passedLog(world)}`];
    const settings = { agent: "test", permissions: "full", fixAttempts: 0, checks };
    const { id } = await call("POST /api/backlog/start", { body: { ...placeIn(world), settings } }).catch((error) => {
      if (error.code === "session_busy") return { id: undefined };
      throw error;
    });
    while (id && (await report()).lastStart?.id !== id) await sleep(50);
  }
  for (let { lastStart } = await report(); !lastStart?.finishedAt || lastStart.id === earlierStart; ) {
    await sleep(100);
    ({ lastStart } = await report());
  }
}

async function morning({ call }: FaultyService, world: World, name: string): Promise<void> {
  await call("POST /api/backlog/accept", { body: { ...placeIn(world), tasks: [`${name}-second`] } });
}

async function verify({ call, log }: FaultyService, world: World, name: string): Promise<void> {
  const { repo } = world;
  const { items } = await call("GET /api/tasks", { query: { cwd: repo.path } });
  const tasks = items.slice(-3);
  const outcome = tasks.map(({ status, error }) => error?.code ?? status);
  assert.deepEqual(outcome, ["accepted", "accepted", "check_failed"], JSON.stringify(tasks));

  for (const { id, commit, sessionId, status } of tasks) {
    assert.equal(repo.git("log", "--format=%H", "main", "--", `${id}.txt`), commit ?? "", "a task is one commit");
    const runs = (await call("GET /api/runs", { query: { sessionId } })).items.filter(({ kind }) => kind === "turn");
    const finished = runs.filter((run) => run.status !== "interrupted");
    assert.equal(finished.length, 1, `${id}, which is ${status}, had one whole turn`);
  }
  const sessions = await call("GET /api/sessions", { query: { limit: 200 } });
  const ofTasks = sessions.items.filter(({ title }) => title.startsWith("@sneak"));
  assert.equal(ofTasks.length, items.length, "a task has one session");
  const passed = readFileSync(passedLog(world), "utf8").split("\n");
  for (const tree of repo.git("log", "--walk-reflogs", "--format=%T", "main", "giga/next").split("\n")) {
    assert.ok(passed.includes(tree), "both branches have held only trees that passed");
  }
  assert.deepEqual([repo.read(`${name}-second.txt`), repo.git("status", "--short")], [`${name}\n`, ""]);
  assert.equal(repo.git("rev-parse", "giga/next"), repo.git("rev-parse", "main"));
  assert.doesNotMatch(log(), / error /);
}

async function runWorld(world: World, rounds: number[], random: () => number, tally: Record<string, number>) {
  const launch = (fault?: Fault) => startFaultyService(world, { fault, wrapper: ["setsid"] });
  const start = async () => (await launch()) ?? assert.fail("The service did not start.");
  writeFileSync(passedLog(world), `${world.repo.git("rev-parse", "main^{tree}")}\n`);
  let service = await start();
  let moment = "";

  async function lap(name: string, earlierStart: string | undefined): Promise<void> {
    moment = "during the night";
    await night(service, world, earlierStart);
    moment = "during the accept";
    await morning(service, world, name);
    moment = "after the end";
  }

  // A lap with no fault says how many writes it makes.
  await addTasks(service, world, "uncrashed");
  await service.order({});
  await lap("uncrashed", undefined);
  const boundaries = await service.order({});
  await verify(service, world, "uncrashed");

  for (const number of rounds) {
    const name = `round${number}`;
    const { lastStart } = await service.call("GET /api/backlog/report", { query: { cwd: world.repo.path } });
    const fault = { crashAt: 1 + Math.floor(random() * boundaries), wholeTree: random() < 0.5 };
    await addTasks(service, world, name);
    await service.order(fault);
    await lap(name, lastStart?.id).catch((error) => assert.ok(isDisconnect(error), error));
    await kill(service, fault.wholeTree);
    tally[moment] += 1;

    service = await start();
    try {
      await lap(name, lastStart?.id);
      await verify(service, world, name);
    } catch (cause) {
      throw new Error(`Round ${number}, ${JSON.stringify(fault)}: ${cause.message}\n${service.log()}`, { cause });
    }
  }
}

/** Kills the real service at a seeded write, while it works through three tasks and accepts the two that pass. */
export async function taskCampaign(rounds: number, seed: number) {
  const tally = { "during the night": 0, "during the accept": 0, "after the end": 0 };
  for (let first = 0; first < rounds; first += ROUNDS_PER_WORLD) {
    const some = Array.from({ length: Math.min(ROUNDS_PER_WORLD, rounds - first) }, (_, index) => first + index);
    await withWorld((world) => runWorld(world, some, seeded(seed * 1e6 + first), tally));
  }
  return tally;
}
