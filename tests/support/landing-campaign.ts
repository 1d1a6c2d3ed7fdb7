import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDisconnect } from "../../src/cli/connection.ts";
import type { Run } from "../../src/contracts/execution.ts";
import type { Landing } from "../../src/contracts/landing.ts";
import { seeded } from "./crash-campaign.ts";
import { type Fault, type FaultyService, kill, startFaultyService } from "./faulty-service.ts";
import { type World, withWorld } from "./world.ts";

const ROUNDS_PER_WORLD = 20;
const USERS_WORK = " M notes.md\nA  staged.txt\n?? untracked.txt";

interface Round {
  world: World;
  runs: Run[];
  name: string;
  /** The second change fails its check. With this, its agent repairs it. */
  repairs: boolean;
}

const passedLog = ({ root }: World) => join(root, "passed");

/** Three sessions, beside the user's own uncommitted work in the checkout of the branch. */
async function prepare(world: World, service: FaultyService): Promise<Run[]> {
  const { repo, env } = world;
  const runs: Run[] = [];
  for (let index = 0; index < 3; index++) {
    const body = { prompt: `Change ${index}\n@later rm -f bad`, agent: "test", cwd: repo.path, env };
    const run = await service.call("POST /api/runs", { body });
    for await (const { type } of service.events(run.sessionId)) if (type === "run.finished") break;
    runs.push(run);
  }
  repo.write("notes.md", "mine\n");
  repo.write("staged.txt", "staged\n");
  repo.git("add", "staged.txt");
  repo.write("untracked.txt", "untracked\n");
  writeFileSync(passedLog(world), `${repo.git("rev-parse", "main^{tree}")}\n`);
  return runs;
}

function edit({ world, runs, name }: Round): void {
  for (const [index, run] of runs.entries()) world.worktreeOf(run).write(`${name}/${index}.txt`, `${name}\n`);
  world.worktreeOf(runs[1]).write("bad", "");
}

/** The key makes this the same request after a crash, whether or not the first was stored. */
async function land({ call }: FaultyService, { world, runs, name, repairs }: Round): Promise<Landing[]> {
  const body = {
    changes: runs.map(({ sessionId }) => ({ sessionId })),
    checks: [`test ! -e bad && git write-tree >> ${passedLog(world)}`],
    fixAttempts: Number(repairs),
    env: world.env,
  };
  let { items } = await call("POST /api/landings", { body, headers: { "idempotency-key": name } });
  const ids = items.map(({ id }) => id);
  for (let after: string | undefined; items.some(({ finishedAt }) => !finishedAt); ) {
    ({ items, revision: after } = await call("POST /api/landings/progress", { body: { ids, after } }));
  }
  return items;
}

function verifyBranch(world: World): void {
  const passed = readFileSync(passedLog(world), "utf8").split("\n");
  for (const tree of world.repo.git("log", "--walk-reflogs", "--format=%T", "main").split("\n")) {
    assert.ok(passed.includes(tree), "the branch has held only trees that passed");
  }
}

async function verify({ call, log }: FaultyService, round: Round, landings: Landing[]): Promise<void> {
  const { world, runs, name, repairs } = round;
  const { repo } = world;
  verifyBranch(world);
  assert.deepEqual(
    landings.map(({ status }) => status),
    ["landed", repairs ? "landed" : "failed", "landed"],
    JSON.stringify(landings.map(({ error }) => error)),
  );
  for (const [index, { id, sessionId, commit }] of landings.entries()) {
    const file = `${name}/${index}.txt`;
    assert.equal(repo.git("log", "--format=%H", "main", "--", file), commit ?? "", "a change is one commit");
    assert.equal(repo.has(file), commit !== null, "the checkout follows");
    const { items } = await call("GET /api/sessions/{id}/events", { id: sessionId, query: { limit: 1000 } });
    const told = items.filter(({ type, data }) => type === "change.landed" && data.landingId === id);
    assert.equal(told.length, Number(commit !== null), "a landing is recorded once");
    const { changeState } = await call("GET /api/sessions/{id}", { id: sessionId });
    assert.equal(changeState === "landed", commit !== null, `the session is ${changeState}`);
  }
  assert.deepEqual([repo.git("status", "--short"), repo.read("notes.md")], [USERS_WORK, "mine\n"]);
  const leftovers = readdirSync(join(repo.path, ".git")).filter((entry) => /^gigaloom-.{36}$|\.lock$/.test(entry));
  assert.deepEqual(leftovers, [], "no lock or staging folder stays");
  assert.doesNotMatch(log(), / error /);
  if (!repairs) rmSync(join(runs[1].workspace, name), { recursive: true });
}

async function runWorld(world: World, rounds: number[], random: () => number, tally: Record<string, number>) {
  const launch = (fault?: Fault) => startFaultyService(world, { fault, wrapper: ["setsid"] });
  const start = async () => (await launch()) ?? assert.fail("The service did not start.");
  let service = await start();
  const runs = await prepare(world, service);

  // A lap of each kind with no fault says how long it takes and how many writes it makes.
  const laps = [];
  for (const repairs of [false, true]) {
    const round = { world, runs, name: `uncrashed-${repairs}`, repairs };
    edit(round);
    await service.order({});
    const began = performance.now();
    const landings = await land(service, round);
    laps.push({ ms: performance.now() - began, boundaries: await service.order({}) });
    await verify(service, round, landings);
  }

  for (const number of rounds) {
    const round = { world, runs, name: `round-${number}`, repairs: random() < 0.3 };
    const lap = laps[Number(round.repairs)];
    const wholeTree = random() < 0.5;
    const crashAt = number % 3 === 0 ? 0 : 1 + Math.floor(random() * lap.boundaries);
    const tip = world.repo.git("rev-parse", "main");
    edit(round);
    await service.order({ crashAt, wholeTree });
    const timer = crashAt ? undefined : setTimeout(kill, random() * lap.ms, service, wholeTree);
    const ended = await land(service, round).catch((error) => assert.ok(isDisconnect(error), error));
    clearTimeout(timer);
    await kill(service, wholeTree);
    const moment = world.repo.git("rev-parse", "main") === tip ? "before the first move" : "after a move";
    tally[ended ? "after the end" : moment] += 1;

    const survivor = number % 5 === 4 && (await launch({ crashAt: 1 + Math.floor(random() * 40), wholeTree }));
    if (survivor) await kill(survivor, wholeTree);
    service = await start();
    try {
      await verify(service, round, await land(service, round));
    } catch (cause) {
      const how = `crashed at ${crashAt || "a moment"}, ${wholeTree ? "with its children" : "alone"}`;
      throw new Error(`Round ${number}, ${how}: ${cause.message}\n${service.log()}`, { cause });
    }
  }
}

/**
 * Kills the real service while it lands three changes, of which one fails. Two rounds in three kill it at a write, and
 * the third at a seeded moment. Half take its git down with it, and every fifth kills the recovery as well.
 */
export async function landingCampaign(rounds: number, seed: number) {
  const tally = { "before the first move": 0, "after a move": 0, "after the end": 0 };
  for (let first = 0; first < rounds; first += ROUNDS_PER_WORLD) {
    const some = Array.from({ length: Math.min(ROUNDS_PER_WORLD, rounds - first) }, (_, index) => first + index);
    await withWorld((world) => runWorld(world, some, seeded(seed * 1e6 + first), tally));
  }
  return tally;
}
