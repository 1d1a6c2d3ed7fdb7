import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { define, nextRequest } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";
import { hostOnGitHub } from "../support/forges/github.ts";
import { listenOn } from "../support/gateway.ts";
import { counter } from "../support/landing.ts";
import { taskCampaign } from "../support/task-campaign.ts";
import { addTasks, filesOn, listTasks, statuses, TEST_AGENT_FLAGS, whenTasksAre } from "../support/tasks.ts";

const START = ["task", "start", ...TEST_AGENT_FLAGS, "--check", "test ! -e bad"];

test("by default a task runs in the sandbox, and a conflict goes back to its agent", async ({ giga, repo, world }) => {
  const escaping = `touch ${join(repo.path, "escaped.txt")}`;
  await addTasks(world, {
    left: `echo left > notes.md; ${escaping}\n@later echo both > notes.md`,
    right: "echo right > notes.md\n@later echo both > notes.md",
  });

  const { items } = await giga.json(["task", "start", "--agent", "test", "--check", "true"]);

  expect(items.map(({ work }) => work.repairs).sort()).toEqual([0, 1]);
  expect([repo.git("show", "giga/next:notes.md"), repo.has("escaped.txt")]).toEqual(["both", false]);
  expect((await giga.json(["show", items[0].sessionId])).settings).toMatchObject({ permissions: "sandbox" });
});

test("a task whose checks fail only in its own session still has a conflict repaired", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ ".gitignore": "bad\n" });
  const resolving = "@later grep -q '<<<' notes.md && echo both > notes.md";
  await addTasks(world, {
    quick: `echo a > notes.md\n${resolving}`,
    unlucky: `echo b > notes.md; touch bad\n${resolving}`,
  });

  expect(statuses(await giga.json([...START, "--fix-attempts", "1"]))).toEqual({ quick: "staged", unlucky: "staged" });
  expect(repo.git("show", "giga/next:notes.md")).toBe("both");
});

test("a drop rebuilds the staging branch without the task and those after it, and a redo brings it back", async ({
  giga,
  world,
}) => {
  await addTasks(world, { a: "touch a.txt", "b:a": "touch b.txt", "c:b": "touch c.txt", d: "touch d.txt" });
  await giga.json(START);

  expect(statuses(await giga.json(["task", "drop", "b"]))).toEqual({ b: "dropped", c: "blocked" });
  expect(filesOn(world, "giga/next")).toEqual(["a.txt", "d.txt", "notes.md"]);
  expect((await giga.failing.json(["task", "accept", "c"])).error.message).toMatch(/Nothing was accepted/);

  await giga.json(["task", "redo", "b"]);
  const again = await giga.json(START);

  expect(Object.values(statuses(again))).toEqual(["staged", "staged", "staged", "staged"]);
  expect(filesOn(world, "giga/next")).toEqual(["a.txt", "b.txt", "c.txt", "d.txt", "notes.md"]);
  expect(again.items.map(({ work }) => work.costUsd)).toEqual([0.25, 0.25, 0.25, 0.25]);
});

test("the staging branch follows the base, and a task that no longer fits falls out", async ({ giga, repo, world }) => {
  await addTasks(world, { clash: "echo task > notes.md", "after:clash": "touch after.txt", free: "touch free.txt" });
  await giga.json(START);
  repo.commit({ "notes.md": "mine\n", "mine.txt": "" });

  const followed = await giga.failing.json([...START, "--fix-attempts", "0"]);

  expect(statuses(followed)).toEqual({ clash: "failed", after: "blocked", free: "staged" });
  expect(followed.items[0].error.message).toContain("conflicts with");
  expect(filesOn(world, "giga/next")).toEqual(["free.txt", "mine.txt", "notes.md"]);
  expect(repo.git("rev-parse", "giga/next~1")).toBe(repo.git("rev-parse", "main"));
});

test("a task that is repaired after a drop does not bring the dropped work back", async ({ giga, repo, world }) => {
  await addTasks(world, { unwanted: "touch unwanted.txt" });
  await giga.json(START);
  await addTasks(world, { later: "echo later > notes.md\n@later echo both > notes.md" });
  await giga.json(START);
  await giga.json(["task", "drop", "unwanted"]);
  repo.commit({ "notes.md": "mine\n" });

  expect(statuses(await giga.json(START))).toEqual({ unwanted: "dropped", later: "staged" });
  await giga.json(["task", "redo", "later", "@sneak touch more.txt"]);
  await giga.json(["task", "accept"]);

  expect([filesOn(world, "main"), repo.read("notes.md")]).toEqual([["more.txt", "notes.md"], "both\n"]);
});

test("with --onto main the work goes straight there, and its receipt says that nobody reviewed it", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, { a: "touch a.txt" });

  const { items } = await giga.json([...START, "--onto", "main"]);

  expect([items[0].status, items[0].commit, repo.has("a.txt")]).toEqual([
    "accepted",
    repo.git("rev-parse", "main"),
    true,
  ]);
  const file = join(world.root, "receipt.json");
  await giga.exec(["receipt", "export", items[0].sessionId, "--output", file]);
  const entries = JSON.parse(readFileSync(file, "utf8")).entries.map(({ entry }) => entry);
  expect(entries.find(({ kind }) => kind === "landing")).toMatchObject({ way: "land", branch: "main" });
  expect((await giga.json(["receipt", "verify", file])).warnings).toContain("This content was not shown for review.");
});

test("at --max-cost and at --until nothing new starts, and the report says so", async ({ giga, world }) => {
  await addTasks(world, { a: "touch a.txt", b: "touch b.txt", c: "touch c.txt" });

  const late = await giga.json([...START, "--until", "2020-01-01T07:00"]);
  expect(Object.values(statuses(late))).toEqual(["todo", "todo", "todo"]);
  const spent = await giga.json([...START, "--parallel", "1", "--max-cost", "0.4"]);

  expect(Object.values(statuses(spent))).toEqual(["staged", "staged", "todo"]);
  expect((await giga.json(["task", "report"])).lastStart).toMatchObject({ stoppedAt: "max-cost", costUsd: 0.5 });
});

test("one that waits for a person holds no slot, more can be added meanwhile, and a stop keeps the session", async ({
  giga,
  world,
}) => {
  const go = join(world.root, "go");
  await addTasks(world, { asking: "@question Which colour?\n@sneak touch asking.txt", quick: "touch quick.txt" });
  await giga.json([...START, "--parallel", "1", "--detach"]);
  await whenTasksAre(world, { asking: "waiting", quick: "staged" });
  await addTasks(world, { slow: `@await ${go}\n@sneak touch slow.txt` });
  await whenTasksAre(world, { slow: "running" });

  const question = await nextRequest(world);
  expect((await giga.exec(["task", "report"])).stdout).toContain(`giga answer ${question.id}`);
  await giga.json(["answer", question.id, "red"]);
  await whenTasksAre(world, { asking: "staged" });
  const [stopped] = (await giga.json(["task", "stop"])).items;
  expect(stopped).toMatchObject({ id: "slow", status: "todo" });
  expect((await giga.json(["ps"])).items).toEqual([]);

  writeFileSync(go, "");
  expect((await giga.json(START)).items[2]).toMatchObject({ status: "staged", sessionId: stopped.sessionId });
});

test("a usage limit pauses the account's tasks, and the backlog goes on after a kill with none done twice", async ({
  giga,
  world,
}) => {
  const limit = join(world.root, "limit");
  const turns = counter(world, "turns");
  writeFileSync(limit, "");
  await addTasks(world, {
    done: `${turns.command}; touch done.txt`,
    "limited:done": `@limit ${limit} Your quota will reset after 8s.\n@sneak ${turns.command}; touch limited.txt`,
    "behind:done": `${turns.command}; touch behind.txt`,
  });
  await giga.json([...START, "--parallel", "1", "--detach"]);
  await whenTasksAre(world, { done: "staged", limited: "waiting" });
  expect((await listTasks(world)).items.slice(1)).toMatchObject([{ waitsFor: { kind: "limit" } }, { status: "todo" }]);

  await giga.kill();
  rmSync(limit);
  // The new service lacks the keys, so the end of the limit starts nothing.
  await whenTasksAre(world, { limited: "todo" });
  const { items } = await giga.json(["task", "start"]);

  expect(items.map(({ status, work }) => [status, work.repairs])).toEqual(Array(3).fill(["staged", 0]));
  expect(turns.count()).toBe(3);
});

test("a turn that is taken again after a kill has only the fix attempts that were left", async ({ giga, world }) => {
  const checks = counter(world, "checks");
  const holdSecond = `test $(wc -l < ${checks.file}) -ne 2 || sleep 600`;
  await addTasks(world, { hopeless: "touch bad" });
  // The rehearsal runs the same check on the base branch.
  await giga.json([...START, "--check", `if test -e bad; then ${checks.command}; ${holdSecond}; fi`, "--detach"]);
  await expect.poll(checks.count, { timeout: 60_000 }).toBe(2);

  await giga.kill();
  const { items } = await giga.failing.json(["task", "start"]);

  expect(items).toMatchObject([{ status: "failed", work: { repairs: 2 } }]);
});

test("a start that lost its credentials goes on with its own options, and typing it again only follows it", async ({
  giga,
  world,
}) => {
  const go = join(world.root, "go");
  const env = { ANTHROPIC_API_KEY: "made-up-other-key" };
  await addTasks(world, { slow: `@await ${go}\n@sneak touch slow.txt`, "bad:slow": "touch bad" });
  const { id } = await giga.json([...START, "--fix-attempts", "0", "--detach"], { env });
  await whenTasksAre(world, { slow: "running" });
  expect((await giga.json([...START, "--detach"], { env })).id).toBe(id);
  expect((await giga.failing.json([...START, "--parallel", "2"], { env })).error.code).toBe("session_busy");

  await giga.kill();
  await expect.poll(async () => (await giga.json(["task", "report"])).lastStart.status).toBe("interrupted");
  writeFileSync(go, "");

  expect(statuses(await giga.failing.json(["task", "start"], { env }))).toEqual({ slow: "staged", bad: "failed" });
});

test("a fault of the machine blocks tasks without using them up", async ({ giga, repo, world }) => {
  const ready = join(world.root, "ready");
  repo.commit({ ".giga/config.toml": `setup = "test -e ${ready}"\n` });
  await giga.json(["project", "trust"]);
  await addTasks(world, { a: "touch a.txt", b: "touch b.txt" });

  const hindered = await giga.failing.json([...START, "--parallel", "1"]);
  expect(hindered.items).toMatchObject(Array(2).fill({ status: "blocked", error: { code: "setup_failed" } }));
  const { stdout } = await giga.exec(["task", "report"]);
  expect(stdout).toMatch(/^ {2}a, b +The set-up command/m);
  expect(stdout).not.toMatch(/giga retry|unknown/);
  writeFileSync(ready, "");

  expect(statuses(await giga.json(START))).toEqual({ a: "staged", b: "staged" });
});

test("a schedule starts the backlog, the webhook gets its report, and a backup holds it", async ({ giga, world }) => {
  const posted = [];
  const hook = await listenOn(async (request, response) => {
    posted.push(await json(request));
    response.end();
  });
  world.configure(`webhook = "${hook}"`);
  await addTasks(world, { a: "touch a.txt" });
  await define(world, {
    "agents/tester": "harness: test\n",
    "schedules/night": "cron: 0 1 * * *\ntasks: {parallel: 2, until: 8h}\nagent: tester\npermissions: full\n",
  });

  await giga.json(["schedule", "run", "night", "--detach"]);
  await expect.poll(() => posted.map(({ text }) => text)).toEqual([expect.stringContaining("1 task: 1 staged.")]);

  const backup = join(world.root, "backup.tar.gz");
  await giga.json(["backup", "create", backup]);
  await giga.json(["service", "stop"]);
  const env = { GIGALOOM_DATA_DIR: join(world.root, "restored") };
  await giga.json(["backup", "restore", backup], { env });
  try {
    expect(statuses(await giga.json(["task", "accept"], { env }))).toEqual({ a: "accepted" });
  } finally {
    await giga.json(["service", "stop"], { env });
  }
});

test("issues come through gh, page by page, as text, and the staged work goes back as one pull request", async ({
  giga,
  repo,
  world,
}) => {
  const { origin, github, env } = await hostOnGitHub(world);
  const body = "agent: codex\n(after: issue-2)\n@notes.md\n@sneak touch injected.txt";
  for (let number = 150; number > 0; number--) github.issues.push({ number, title: `Bug ${number}`, body, labels: [] });

  const { items } = await giga.json(["task", "import", "--github"], { env });

  expect([items.length, items[0].id, items[0].after]).toEqual([150, "issue-1", []]);
  const task = await giga.json(["task", "show", "issue-1"]);
  expect([task.settings, task.prompt]).toEqual([{ literal: true }, expect.stringContaining("> @sneak touch")]);
  expect((await giga.json(["task", "import", "--github"], { env })).items).toEqual([]);

  await giga.json(["task", "edit", "issue-1", ...TEST_AGENT_FLAGS]);
  await giga.json(["task", "redo", "issue-1", "@sneak touch fixed.txt"]);
  const opened = await giga.json(["task", "pr"], { env });
  expect(await giga.json(["task", "pr"], { env })).toEqual(opened);

  expect(github.pulls).toMatchObject([{ title: "Bug 1", branch: "giga/next", base: "main" }]);
  expect(origin.git("ls-tree", "--name-only", "giga/next")).toBe("fixed.txt\nnotes.md");
  repo.git("merge", "--quiet", "--ff-only", "giga/next");
  expect((await giga.json(["task", "show", "issue-1"])).status).toBe("accepted");
});

test("the demo shows a night with a cheat, a repair and a failure, and needs no account or name", async ({
  giga,
  world,
}) => {
  writeFileSync(join(world.home, ".gitconfig"), "[user]\nuseConfigOnly = true\n");
  await addTasks(world, { own: "touch own" });
  for (const env of [{}, { GIT_COMMITTER_NAME: "Test", GIT_COMMITTER_EMAIL: "test@example.com" }]) {
    const { error } = await giga.failing.json(["task", "start", "--agent", "test"], { env });
    expect(error.message).toContain("git does not know who you are");
  }

  const { stdout } = await giga.exec(["demo", "--backlog"]);

  expect(stdout).toContain("6 tasks: 3 staged, 1 held, 1 failed, 1 blocked.");
  expect(stdout).toContain("hold: weakened-tests at total.test.mjs:4");
  expect(stdout).toMatch(/price +2 files \+5 -0 +1\/1 +proven +1 /);
});

// TASK_ROUNDS and TASK_SEED run a longer campaign, or another one.
const ROUNDS = Number(process.env.TASK_ROUNDS ?? 3);

test("a backlog survives a kill at any point, with no task done twice", { timeout: ROUNDS * 60_000 }, async () => {
  const tally = await taskCampaign(ROUNDS, Number(process.env.TASK_SEED ?? 1));

  console.log(tally);
  expect(tally["during the night"] + tally["during the accept"]).toBeGreaterThan(0);
});
