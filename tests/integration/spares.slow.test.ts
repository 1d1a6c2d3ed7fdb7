import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { folderAt } from "../support/repository.ts";
import { nextSpare, sparesOf } from "../support/spares.ts";
import { TEST_AGENT_FLAGS } from "../support/tasks.ts";

const SETUP = "mkdir -p deps; cp package.json deps/lock; echo $PWD $PORT > deps/where; echo made > generated.txt";

async function askForSpares({ giga, repo }, setup = SETUP) {
  repo.commit({
    ".gitignore": "deps\n.env\n",
    ".worktreeinclude": ".env\n",
    "package.json": "1",
    ".giga/config.toml": `setup = '${setup}'\nspare_worktrees = 1\n`,
  });
  repo.write(".env", "A=1");
  await giga.exec(["project", "trust", "--yes"]);
}

async function ranSetup({ giga }, run) {
  return (await giga.events(run.id)).some(({ type, data }) => type === "tool.started" && data.kind === "setup");
}

test("a new session takes a spare, which follows HEAD and is set up again only when its inputs change", async ({
  giga,
  repo,
  world,
}) => {
  await askForSpares(world);
  const first = await giga.run("echo", "one");
  const spare = await nextSpare(world);
  expect((await giga.json(["show"])).id).toBe(first.id);
  expect(repo.git("branch", "--format=%(refname:short)")).toBe(`${first.branch}\nmain`);

  repo.commit({ "later.txt": "" });
  await expect.poll(() => existsSync(join(spare.path, "later.txt"))).toBe(true);
  repo.write("notes.md", "uncommitted\n");
  const check = 'test "$PWD $PORT" = "$(cat deps/where)" && grep -q uncommitted notes.md && test -e .env';
  const run = await giga.run("test", "@sneak touch a", "--include-uncommitted", "--check", check);

  expect([run.workspace, await ranSetup(world, run), run.firstSeq]).toEqual([spare.path, false, 1]);
  expect(await giga.json(["diff", run.id])).toMatchObject({ files: [{ path: "a" }], warnings: [] });
  expect(world.worktreeOf(run).git("branch", "--show-current")).toBe(run.branch);

  const stale = await nextSpare(world, spare);
  repo.commit({ "package.json": "2" });
  const fresh = await nextSpare(world, spare, stale);
  expect([folderAt(fresh.path, world.env).read("deps/lock"), existsSync(stale.path)]).toEqual(["2", false]);

  expect((await giga.json(["clean", "--yes"])).items).toMatchObject([{ sessionId: fresh.id, title: "Spare worktree" }]);
  expect([sparesOf(world), existsSync(fresh.path), readdirSync(join(world.data, "trash"))]).toEqual([[], false, []]);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(3);
});

test("what a spare's set-up made stays out of the change when git stops ignoring it", async ({ giga, repo, world }) => {
  repo.write(".git/info/exclude", "generated.txt\n");
  await askForSpares(world);
  await giga.run("echo", "one");
  const spare = await nextSpare(world);
  const first = await giga.run("test", "@sneak touch a");
  await nextSpare(world, spare);
  repo.write(".git/info/exclude", "");
  const second = await giga.run("test", "@sneak touch a");

  expect(first.workspace).toBe(spare.path);
  for (const run of [first, second]) expect(run.changedFiles).toMatchObject([{ path: "a" }]);
});

test("a spare that is stale, damaged, or set up for another environment or profile is never used", async ({
  giga,
  repo,
  world,
}) => {
  await askForSpares(world);
  await giga.run("echo", "hello");
  const used = [];
  async function expectOwnSetup(harm, flags = [], env = {}) {
    const spare = await nextSpare(world, ...used);
    used.push(spare);
    harm(folderAt(spare.path, world.env));
    const run = await giga.json(["run", "hello", "--agent", "echo", ...flags], { env });
    expect([used.length, await ranSetup(world, run)]).toEqual([used.length, true]);
    expect(world.worktreeOf(run).read("notes.md")).toBe(repo.read("notes.md"));
    return world.worktreeOf(run);
  }

  await expectOwnSetup((spare) => rmSync(join(spare.path, "deps/lock")));
  await expectOwnSetup((spare) => spare.write("notes.md", "edited"));
  await expectOwnSetup((spare) => rmSync(spare.path, { recursive: true }));
  expect((await expectOwnSetup(() => repo.write(".env", "A=2"))).read(".env")).toBe("A=2");
  repo.git("switch", "--quiet", "--create", "other");
  repo.commit({ "package.json": "other" });
  repo.git("switch", "--quiet", "main");
  expect((await expectOwnSetup(() => {}, ["--base", "other"])).read("deps/lock")).toBe("other");
  await expectOwnSetup(() => {}, [], { NODE_ENV: "production" });
  await expectOwnSetup(() => {}, ["--permissions", "full"], { NODE_ENV: "production" });
});

test("a spare in which something was left or edited is put right, and used", async ({ giga, repo, world }) => {
  await askForSpares(world, "mkdir deps; echo made > deps/lock");
  await giga.run("echo", "hello");
  const spare = folderAt((await nextSpare(world)).path, world.env);
  for (const path of [".DS_Store", "deps/planted", "notes.md"]) spare.write(path, "stray");

  const run = await giga.run("echo", "hello");

  expect([await ranSetup(world, run), run.changedFiles, spare.read("deps/lock")]).toEqual([false, [], "made\n"]);
  expect([spare.has(".DS_Store"), spare.has("deps/planted")]).toEqual([false, false]);
  expect(spare.read("notes.md")).toBe(repo.read("notes.md"));
});

test("a task and an arena's candidate take spares too", async ({ giga, world }) => {
  await askForSpares(world);
  await giga.run("echo", "one", "--permissions", "full");
  const first = await nextSpare(world);
  await giga.exec(["task", "add", "@sneak touch a"]);

  const { items } = await giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--check", "test -e deps/lock"]);

  expect(items).toMatchObject([{ status: "staged", sessionId: first.id }]);
  expect(sparesOf(world)).toEqual([]);
  await giga.run("echo", "two", "--permissions", "full");
  const second = await nextSpare(world, first);
  await giga.exec(["arena", "run", "@sneak touch b", ...TEST_AGENT_FLAGS, "--agent", "echo"]);
  expect(await giga.notices(second.id)).toContain("spare_worktree");
});

test("a spare for the sandbox is set up inside it, and git works in the session that takes it", async ({
  giga,
  world,
}) => {
  await askForSpares(world, "mkdir deps; echo $GIGALOOM_SANDBOX > deps/inside");
  await giga.run("echo", "one", "--permissions", "sandbox");
  const spare = await nextSpare(world);

  const prompt = "@sneak grep -q . deps/inside && touch a && git add a && git commit -qm Inside";
  const run = await giga.run("test", prompt, "--permissions", "sandbox");

  expect([run.workspace, await ranSetup(world, run)]).toEqual([spare.path, false]);
  expect(world.repo.git("log", "-1", "--format=%s", run.branch)).toBe("Inside");
});

test("a crash during a spare's set-up leaves nothing of it, and a ready one outlives a restart", async ({
  giga,
  repo,
  world,
}) => {
  const hold = join(world.root, "hold");
  await askForSpares(world, `while test -e ${hold}; do touch waiting; sleep 0.05; done`);
  await giga.run("echo", "one");
  const ready = await nextSpare(world);
  await giga.kill();
  writeFileSync(hold, "");
  expect((await giga.run("echo", "two")).workspace).toBe(ready.path);
  await expect.poll(() => sparesOf(world).some(({ path }) => existsSync(join(path, "waiting")))).toBe(true);
  const [halfMade] = sparesOf(world);

  await giga.kill();
  await giga.exec(["ps"]);

  await expect.poll(() => sparesOf(world)).toEqual([]);
  expect([existsSync(halfMade.path), (await giga.json(["session", "list", "--archived"])).items]).toEqual([false, []]);
  expect(repo.git("for-each-ref") + repo.git("worktree", "list")).not.toContain(halfMade.id.slice(4, 10));
});
