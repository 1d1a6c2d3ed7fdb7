import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openDatabase } from "../../src/core/sqlite.ts";
import { define } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";
import { counter, sessionsFor, statusesOf } from "../support/landing.ts";
import { addTasks, filesOn, listTasks, statuses, TEST_AGENT_FLAGS, whenTasksAre } from "../support/tasks.ts";

const startWith = (check) => ["task", "start", ...TEST_AGENT_FLAGS, "--check", check];
const START = startWith("test ! -e bad");

/** A command that waits until the test lets it end. */
function gate({ root }, name = "gate") {
  const reached = join(root, `${name}-reached`);
  const opened = join(root, `${name}-opened`);
  return {
    command: `touch ${reached}; until test -e ${opened}; do sleep 0.05; done`,
    reached: () => expect.poll(() => existsSync(reached), { timeout: 60_000 }).toBe(true),
    open: () => writeFileSync(opened, ""),
  };
}

/** The rehearsal runs the same check on the base branch, and can get to it before the task's turn has ended. */
const onlyInTask = ({ command }) => `if test -e a.txt; then ${command}; fi`;

test("an accept that is reset leaves its task open, for a later task, a redo or a drop", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, { a: "echo 1 > a.txt" });
  await giga.json(START);
  await giga.json(["task", "redo", "a", "@sneak echo 2 > a.txt"]);
  await giga.json(["task", "accept"]);

  repo.git("reset", "--hard", "HEAD~1");

  expect(statuses(await listTasks(world))).toEqual({ a: "todo" });
  await addTasks(world, { "b:a": "cp a.txt b.txt" });
  await giga.json(START);
  await giga.json(["task", "redo", "a", "@sneak echo 3 > a.txt"]);
  expect([repo.git("show", "giga/next:a.txt"), repo.git("show", "giga/next:b.txt")]).toEqual(["3", "2"]);
  expect(statuses(await giga.json(["task", "drop", "a"]))).toEqual({ a: "dropped", b: "blocked" });
  expect(filesOn(world, "giga/next")).toEqual(["notes.md"]);
});

test("work that went straight to a branch, and was taken off it, lands again only in a redo", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, { a: "touch a.txt" });
  await giga.json([...START, "--onto", "main"]);

  repo.git("reset", "--hard", "HEAD~1");

  const { items } = await giga.failing.json([...START, "--onto", "main"]);
  expect([items[0].error.message, repo.has("a.txt")]).toEqual(["It was taken off main.", false]);
  expect(statuses(await giga.json(["task", "redo", "a"]))).toEqual({ a: "accepted" });
});

test("a task that was picked onto the base is accepted, also after its lines change there", async ({
  giga,
  repo,
  world,
}) => {
  const turns = counter(world, "turns");
  await addTasks(world, { a: `${turns.command}; echo task > a.txt`, b: `${turns.command}; touch b.txt` });
  const [a] = (await giga.json(START)).items;
  repo.git("cherry-pick", "--no-commit", a.commit);
  repo.git("commit", "--message", "Mine now");
  const copy = repo.git("rev-parse", "main");
  repo.commit({ "a.txt": "later\n" });

  const { items } = await giga.json(START);

  expect(items).toMatchObject([{ status: "accepted", commit: copy }, { status: "staged" }]);
  expect([turns.count(), repo.git("log", "--format=%s", "main..giga/next")]).toEqual([2, "Task b"]);
});

test("a backup from the middle of a night learns what was done after it", async ({ giga, repo, world }) => {
  const turns = counter(world, "turns");
  const turn = gate(world);
  await addTasks(world, {
    early: "touch early.txt",
    "midway:early": `${turns.command}; echo midway >> log.txt; ${turn.command}`,
    "late:midway": `${turns.command}; echo late >> log.txt`,
  });
  await giga.json([...START, "--detach"]);
  await turn.reached();
  const backup = join(world.root, "backup.tgz");
  await giga.json(["backup", "create", backup]);
  turn.open();
  await giga.json(["task", "start"]);
  repo.commit({ "mine.txt": "" });
  await giga.json(["task", "accept", "early"]);

  await giga.json(["backup", "restore", backup, "--replace"]);

  expect(statuses(await giga.json(START))).toEqual({ early: "accepted", midway: "staged", late: "staged" });
  expect((await giga.exec(["task", "report"])).stdout).toContain("3 tasks: 2 staged, 1 accepted.");
  await giga.json(["task", "accept"]);
  expect([turns.count(), repo.read("log.txt")]).toEqual([2, "midway\nlate\n"]);
  expect(repo.git("log", "-3", "--format=%s")).toBe("Task late\nTask midway\nTask early");
});

test.for(["kill", "stop"])("after a %s in a task's check, only the check runs again", async (how, { giga, world }) => {
  const turns = counter(world, "turns");
  const check = gate(world);
  await addTasks(world, { a: `${turns.command}; touch a.txt\n@say It is there.` });
  await giga.json([...startWith(onlyInTask(check)), "--detach"]);
  await check.reached();

  await (how === "kill" ? giga.kill() : giga.json(["task", "stop"]));
  check.open();
  await giga.json(startWith(onlyInTask(check)));

  expect(turns.count()).toBe(1);
  expect(await giga.json(["task", "show", "a"])).toMatchObject({
    status: "staged",
    answer: "It is there.",
    work: { costUsd: 0.25, costUnknown: false },
  });
});

test("a check that fails after a kill goes back to the agent, and each turn is paid for once", async ({
  giga,
  world,
}) => {
  const check = gate(world);
  await addTasks(world, { a: "touch a.txt bad\n@later rm bad" });
  await giga.json([...startWith(`${onlyInTask(check)}; test ! -e bad`), "--detach"]);
  await check.reached();

  await giga.kill();
  check.open();

  const { items } = await giga.json(["task", "start"]);
  expect(items).toMatchObject([{ status: "staged", work: { costUsd: 0.5, repairs: 1 } }]);
});

test("a redo lands while the accept of another task rebuilds the staging branch", async ({ giga, repo, world }) => {
  const turn = gate(world, "turn");
  const rebuild = gate(world, "rebuild");
  await addTasks(world, { a: "echo 1 > a.txt", b: "touch b.txt" });
  await giga.json(startWith(`if test -e mine.txt && test -e a.txt; then ${rebuild.command}; fi`));
  const redo = giga.json(["task", "redo", "a", `@sneak echo 2 > a.txt; ${turn.command}`]);
  await turn.reached();
  repo.commit({ "mine.txt": "" });
  const accept = giga.json(["task", "accept", "b"]);
  await rebuild.reached();

  turn.open();
  await expect.poll(async () => (await giga.json(["landing", "list"])).items[0].sourceId).toBe(null);
  rebuild.open();

  expect([statuses(await accept), statuses(await redo).a]).toEqual([{ b: "accepted" }, "staged"]);
  expect(repo.git("show", "giga/next:a.txt")).toBe("2");
});

test.for([
  ["had no attempt", "0"],
  ["left its markers", "1"],
])("a redo with no message hands a conflict to an agent that %s", async ([, attempts], { giga, repo, world }) => {
  const able = join(world.root, "able");
  await addTasks(world, { a: `echo task > notes.md\n@later test -e ${able} && echo both > notes.md` });
  await giga.json(START);
  repo.commit({ "notes.md": "mine\n" });
  expect(statuses(await giga.failing.json([...START, "--fix-attempts", attempts]))).toEqual({ a: "failed" });
  writeFileSync(able, "");

  expect(statuses(await giga.json(["task", "redo", "a"]))).toEqual({ a: "staged" });
  expect(repo.git("show", "giga/next:notes.md")).toBe("both");
});

test("a base branch that is broken, or gone, is named as the cause", async ({ giga, repo, world }) => {
  repo.git("switch", "--create", "feature");
  await addTasks(world, { a: "touch a.txt" });
  await giga.json(START);
  repo.commit({ bad: "" });

  await giga.json(START);
  expect((await giga.json(["task", "report"])).problem.message).toMatch(/rebuilt\. feature fails in the queue's/);

  repo.git("switch", "main");
  repo.git("branch", "--delete", "--force", "feature");
  for (const verb of ["drop", "accept"]) {
    const { error } = await giga.failing.json(["task", verb, "a"]);
    expect(error.message).toBe("The branch feature, which the tasks build on, no longer exists.");
  }
  expect(statuses(await giga.json([...START, "--base", "main"]))).toEqual({ a: "staged" });
});

test("a change that fails by itself names no other as its collider", async ({ giga, repo, world }) => {
  repo.commit({ ".gitignore": "excuse\n" });
  const check = ["--check", "test ! -e bad || test -e excuse"];
  const ids = [
    ...(await sessionsFor(world, ["touch innocent", "touch bad"])),
    ...(await sessionsFor(world, ["touch bad excuse"], ...check)),
  ];

  const { items } = await giga.failing.json(["land", ...ids, ...check]);

  expect(items).toMatchObject([{ status: "landed" }, ...Array(2).fill({ status: "failed", collidesWith: [] })]);
});

test("after a restart, a landing goes on with its own keys, and never with a schedule's", async ({ giga, world }) => {
  const check = gate(world);
  const env = { DEPLOY_TOKEN: "made-up-8f3a9c1d2e4b5a67" };
  const [id] = await sessionsFor(world, ["touch released.txt"]);
  const command = `${check.command}; test -n "$DEPLOY_TOKEN"`;
  await giga.json(["land", id, "--onto", "release", "--detach", "--check", command], { env });
  await check.reached();
  await addTasks(world, { a: "touch a.txt" });
  await define(world, {
    "agents/tester": "harness: test\n",
    "schedules/night": "cron: 0 1 * * *\ntasks: true\nagent: tester\npermissions: full\n",
  });
  await giga.kill();
  check.open();

  await giga.json(["schedule", "run", "night"]);
  await whenTasksAre(world, { a: "staged" });
  await giga.json(["task", "accept"]);
  expect(await giga.json(["landing", "show", id])).toMatchObject({ status: "queued", error: { code: "interrupted" } });

  await giga.json(START, { env });
  await expect.poll(async () => statusesOf(await giga.json(["landing", "list"])).at(-1)).toBe("landed");
});

test("a candidate whose run began just before a kill is in its arena", async ({ giga, world }) => {
  const turn = gate(world);
  const { id } = await giga.json([
    "arena",
    "run",
    `@sneak touch a.txt; ${turn.command}`,
    "--agent",
    "test",
    "--agent",
    "echo",
    "--permissions",
    "full",
    "--detach",
  ]);
  await turn.reached();
  await expect.poll(async () => (await giga.json(["ps"])).items.length).toBe(1);
  await giga.kill();
  const database = openDatabase(join(world.data, "runtime.sqlite"));
  expect(database.run("DELETE FROM journal WHERE key GLOB 'latest/*'")).toBe(2);
  database.close();
  turn.open();

  const { candidates } = await giga.json(["arena", "resume", id]);

  expect(candidates.map(({ agent }) => agent).sort()).toEqual(["echo", "test"]);
  expect((await giga.json(["session", "list"])).items).toHaveLength(2);
});

test("a task whose change the base has already is accepted, whatever its landing stands on", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, { other: "touch other.txt", twin: "echo same > twin.txt" });
  await giga.json(START);
  await giga.json(["task", "drop", "twin"]);
  repo.commit({ "twin.txt": "same\n" });

  await giga.json(["task", "redo", "twin"]);

  expect(statuses(await listTasks(world))).toEqual({ other: "staged", twin: "accepted" });
});
