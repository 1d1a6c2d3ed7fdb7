// Run by file-crashes.slow.test.ts in a mount namespace of its own, so that it can make small disks and fill them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isDisconnect } from "../../src/cli/connection.ts";
import { seeded } from "./crash-campaign.ts";
import { type FaultyService, startFaultyService } from "./faulty-service.ts";
import { contentOf } from "./folder-content.ts";
import { type World, withWorld } from "./world.ts";

const FILES = 2000;
const ROUNDS_PER_WORLD = 81;
const ROOMY = "2g";
const FAULTS = ["boundary", "moment", "disk"] as const;

const nameOf = (index: number) => `src/${index % 40}/file-${index}.txt`;
const textOf = (index: number) => Array.from({ length: 9 }, (_, line) => `${index} line ${line}\n`).join("");
const mount = (...args: string[]) => execFileSync("mount", args);

/** One lap leaves the session as it found it. `reset` is done with no fault. */
function stepsOf(id: string, runId: string) {
  const discard = ({ call }: FaultyService) => call("POST /api/sessions/{id}/discard", { id });
  const restore = ({ call }: FaultyService) => call("DELETE /api/sessions/{id}/discard", { id });
  async function clean({ call }: FaultyService) {
    const { items } = await call("POST /api/clean-up", { body: { olderThanDays: 0, confirm: [id] } });
    const problem = items[0]?.problem;
    if (problem) throw Object.assign(new Error(problem), { code: "storage_failed" });
  }
  return [
    { name: "apply", act: ({ call }) => call("POST /api/sessions/{id}/apply", { id, body: {} }) },
    { name: "undo apply", act: ({ call }) => call("DELETE /api/sessions/{id}/apply", { id, query: {} }) },
    {
      name: "rewind",
      act: ({ call }) => call("POST /api/sessions/{id}/rewind", { id: runId, body: { before: true } }),
    },
    { name: "undo rewind", act: ({ call }) => call("DELETE /api/sessions/{id}/rewind", { id, query: {} }) },
    { name: "drop", act: ({ call }) => call("POST /api/sessions/{id}/drop", { id, body: { paths: ["src"] } }) },
    { name: "undo drop", act: ({ call }) => call("DELETE /api/sessions/{id}/drop", { id, query: {} }) },
    { name: "discard", act: discard },
    { name: "restore", act: restore },
    { name: "clean", act: clean, reset: (service) => discard(service).then(() => restore(service)) },
  ];
}

/** A change of 2,000 files, beside the user's own edits to a hundred of them, a staged file and an untracked one. */
async function prepare(world: World, service: FaultyService) {
  const { repo } = world;
  for (let index = 0; index < FILES; index++) repo.write(nameOf(index), textOf(index));
  repo.git("add", ".");
  repo.git("commit", "--quiet", "--message", "Many files");
  const edits =
    "rm -r src/?; sed -i 's/line 1$/by the agent/' src/[12]?/*; mkdir src/new; seq 500 | split -l 1 - src/new/";
  const body = { prompt: `@sneak ${edits}`, agent: "test", cwd: repo.path, env: world.env };
  const run = await service.call("POST /api/runs", { body });
  for await (const { type } of service.events(run.sessionId)) if (type === "run.finished") break;
  for (let index = 10; index < FILES; index += 20) repo.write(nameOf(index), `${textOf(index)}by the user\n`);
  repo.write("staged.txt", "staged\n");
  repo.git("add", "staged.txt");
  repo.write("src/0/untracked.txt", "untracked\n");
  return run;
}

async function observe(world: World, { call }: FaultyService, id: string) {
  const { workspace, changeState, changes, rewound } = await call("GET /api/sessions/{id}", { id });
  const hasWorktree = ["created", "ready"].includes(workspace.state);
  // Half a worktree that a restore left is not in use, and the next restore replaces it whole.
  const gitFolders = [".git", ...(hasWorktree ? [`.git/worktrees/${id}`] : [])].map((name) =>
    join(world.repo.path, name),
  );
  const leftovers = gitFolders.flatMap((folder) => readdirSync(folder)).filter((name) => /^gigaloom-.{36}$/.test(name));
  assert.deepEqual(leftovers, [], "nothing stays staged");
  // The totals are counted again by the next look, so it is the saved content that is compared.
  const { files } = await call("GET /api/sessions/{id}/diff", { id, query: { patches: "false" } });
  return {
    session: {
      isDiscarded: changeState === "discarded",
      hasChanges: changes.files > 0,
      pending: files.length,
      rewound,
    },
    index: world.repo.git("ls-files", "--stage"),
    checkout: contentOf(world.repo.path),
    worktree: hasWorktree ? contentOf(workspace.path) : null,
    isOnDisk: existsSync(workspace.path),
  };
}

/** Names the parts that differ, since printing thousands of files would bury the cause. */
function assertSame(seen, wanted, context: string): void {
  const differing = Object.keys(wanted).filter((part) => !isDeepStrictEqual(seen[part], wanted[part]));
  assert.deepEqual(differing, [], `${context}, with the session ${JSON.stringify(seen.session)}`);
}

/** Events that list thousands of files fill a page quickly. */
async function allEvents({ call }: FaultyService, id: string) {
  const events = [];
  let cursor: string | null | undefined;
  do {
    const page = await call("GET /api/sessions/{id}/events", { id, query: { cursor } });
    events.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  return events;
}

/** Leaves a disk with a little room, from none to more than a step needs. Gives the way to free it again. */
function fill(disk: string, random: () => number): () => void {
  const { blocks, bfree, bsize } = statfsSync(disk);
  const room = Math.floor(3000 * random() ** 3);
  mount("-o", `remount,size=${(blocks - bfree + room) * bsize}`, disk);
  return () => void mount("-o", `remount,size=${ROOMY}`, disk);
}

async function runWorld(
  world: World,
  disks: string[],
  rounds: number[],
  random: () => number,
  tally: Record<string, number>,
) {
  const launch = (fault?: object) => startFaultyService(world, { fault, wrapper: ["setsid"] });
  const start = async () => (await launch()) ?? assert.fail("The service did not start.");
  const killTree = async ({ child, exited }: FaultyService) => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-(child.pid ?? 0), "SIGKILL");
    await exited;
  };
  let service = await start();
  const { sessionId: id, id: runId } = await prepare(world, service);
  const look = () => observe(world, service, id);

  // A lap with no fault says what each step leaves, how long it takes and how many writes it makes.
  const steps = [];
  for (const step of stepsOf(id, runId)) {
    const before = await look();
    await service.order({});
    const began = performance.now();
    await step.act(service);
    steps.push({
      ...step,
      before,
      ms: performance.now() - began,
      boundaries: await service.order({}),
      after: await look(),
    });
    await step.reset?.(service);
  }

  for (const [lap, round] of rounds.entries()) {
    const step = steps[lap % steps.length];
    const fault = FAULTS[Math.floor(round / steps.length + round) % FAULTS.length];
    // Most writes are the renames, so half of the kills are aimed at the few on either side of them.
    const nearEdge = (Math.floor(60 * random()) - 20 + step.boundaries) % step.boundaries;
    const crashAt = 1 + Math.abs(random() < 0.5 ? nearEdge : Math.floor(random() * step.boundaries));
    await service.order({ crashAt: fault === "boundary" ? crashAt : 0, wholeTree: true });
    const free = fault === "disk" ? fill(disks[Math.floor(random() * disks.length)], random) : undefined;
    const timer = fault === "moment" ? setTimeout(killTree, random() * step.ms, service) : undefined;
    const failure = await step.act(service).then(
      () => undefined,
      (error) => error,
    );
    clearTimeout(timer);
    free?.();

    const context = `Round ${round}: ${step.name}, ${fault} ${crashAt}, ${failure?.message}`;
    if (free) assert.ok(!failure || failure.code === "storage_failed", `${context}\n${service.log()}`);
    else assert.ok(!failure || isDisconnect(failure), context);
    if (!free) {
      await killTree(service);
      const survivor = round % 4 === 0 && (await launch({ crashAt: 1 + Math.floor(random() * 300), wholeTree: true }));
      if (survivor) await killTree(survivor);
      service = await start();
    }

    const seen = await look().catch((error) => assert.fail(`${context}: ${error.message}\n${service.log()}`));
    const isDone = isDeepStrictEqual(seen, step.after);
    // A restore that was cut short may leave half a folder, which the session does not use and the next one replaces.
    const asBefore = step.name === "restore" ? { ...step.before, isOnDisk: seen.isOnDisk } : step.before;
    if (!isDone) assertSame(seen, failure ? asBefore : step.after, context);
    if (free && failure) assert.ok(!isDone, `${context}: it failed, and yet it was done`);
    if (!isDone) await step.act(service).catch((error) => assert.fail(`${context}, and then: ${error.message}`));
    if (!isDone) assertSame(await look(), step.after, `${context}, done again`);
    await step.reset?.(service);
    const outcome = `${fault} ${isDone ? "done" : "not done"}`;
    tally[outcome] = (tally[outcome] ?? 0) + 1;
  }
  const items = await allEvents(service, id);
  for (const { type, data } of items) if (type === "notice") tally[data.code] = (tally[data.code] ?? 0) + 1;
  const applies = items.filter(({ type }) => type === "change.applied").length;
  assert.equal(applies, 1 + Math.ceil(rounds.length / steps.length), "each apply is recorded once");
}

function newDisk(path: string): string {
  mount("-t", "tmpfs", "-o", `size=${ROOMY}`, "none", path);
  return path;
}

const [rounds = 0, seed = 1] = process.argv.slice(2).map(Number);
const random = seeded(seed);
const tally: Record<string, number> = {};
const disk = newDisk(process.env.TMPDIR ?? "");
for (let first = 0; first < rounds; first += ROUNDS_PER_WORLD) {
  await withWorld(async (world) => {
    const disks = [disk];
    // In every other world the project is on another disk than its worktrees.
    if (first % (2 * ROUNDS_PER_WORLD) > 0) {
      const copy = mkdtempSync(join(disk, "copy-"));
      cpSync(world.repo.path, copy, { recursive: true });
      disks.push(newDisk(world.repo.path));
      cpSync(copy, world.repo.path, { recursive: true });
      rmSync(copy, { recursive: true });
    }
    const some = Array.from({ length: Math.min(ROUNDS_PER_WORLD, rounds - first) }, (_, index) => first + index);
    await runWorld(world, disks, some, random, tally).finally(
      () => disks[1] && execFileSync("umount", ["--lazy", disks[1]]),
    );
    console.error(first + some.length, tally);
  });
}
console.log(JSON.stringify(tally));
