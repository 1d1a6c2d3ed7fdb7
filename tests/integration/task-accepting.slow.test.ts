import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addTasks, filesOn, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

const startWith = (check) => ["task", "start", ...TEST_AGENT_FLAGS, "--check", check];

test("a task must pass the check that it was staged with, whatever a later start was given", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, { a: "touch a.txt" });
  await giga.json(startWith("test ! -e a.txt || test ! -e rival"));
  await giga.json(["task", "start"]);
  repo.commit({ rival: "" });

  const { exit, items } = await giga.failing.json(["task", "accept"]);

  expect([exit, items[0].error.code, repo.has("a.txt")]).toEqual([1, "check_failed", false]);
});

test("a version that was sent back never reaches the base by itself", async ({ giga, repo, world }) => {
  await addTasks(world, { a: "echo rejected > a.txt" });
  await giga.json(startWith("true"));
  await giga.json(["task", "redo", "a", "@sneak echo wanted > a.txt; echo task > notes.md"]);
  repo.write("notes.md", "uncommitted\n");

  expect(statuses(await giga.failing.json(["task", "accept"]))).toEqual({ a: "staged" });
  expect(repo.has("a.txt")).toBe(false);

  repo.git("checkout", "notes.md");
  expect(statuses(await giga.json(["task", "accept"]))).toEqual({ a: "accepted" });
  expect([repo.read("a.txt"), repo.git("rev-list", "--count", "main")]).toEqual(["wanted\n", "2"]);
  expect(repo.git("branch", "--list", "giga/next")).toBe("");
  expect((await giga.json(["landing", "list"])).items.filter(({ rebuildId }) => rebuildId)).toEqual([]);
});

test("accept takes a task's session as it is now or not at all, and needs no session", async ({ giga, world }) => {
  await addTasks(world, { a: "touch a.txt", b: "touch b.txt" });
  const [a, b] = (await giga.json(startWith("true"))).items;
  await giga.run("test", "@sneak touch more.txt", "--session", a.sessionId);
  await giga.json(["commit", a.sessionId, "--yes"]);

  expect((await giga.failing.json(["task", "accept"])).error.code).toBe("stale_review");
  expect((await giga.failing.json(["land", "--all", "--onto", "main"])).error.message).toMatch(/^No session here/);

  await giga.json(["land", a.sessionId]);
  await giga.json(["session", "delete", b.sessionId, "--yes"]);
  await giga.json(["task", "accept"]);
  expect(filesOn(world, "main")).toEqual(["a.txt", "b.txt", "more.txt", "notes.md"]);
});

test("a drop names a task that needed the dropped one without saying so", async ({ giga, world }) => {
  const start = startWith("test ! -e uses.txt || test -e gives.txt");
  await addTasks(world, { gives: "touch gives.txt" });
  await giga.json(start);
  await addTasks(world, { uses: "touch uses.txt" });
  await giga.json(start);

  expect(statuses(await giga.json(["task", "drop", "gives"]))).toEqual({ gives: "dropped", uses: "failed" });
});

test("tasks whose pull request was squashed are accepted", async ({ giga, repo, world }) => {
  await addTasks(world, { a: "echo one > a.txt", "b:a": "echo two > a.txt" });
  await giga.json(startWith("true"));

  repo.git("merge", "--quiet", "--squash", "giga/next");
  repo.git("commit", "--quiet", "--message", "Squashed");

  expect(statuses(await giga.json(["task", "list"]))).toEqual({ a: "accepted", b: "accepted" });
  await giga.json(["task", "start"]);
  expect(repo.git("branch", "--list", "giga/next")).toBe("");
});

test("an import takes new settings and names what was reworded, and a redo that cannot run yet says so", async ({
  giga,
  repo,
}) => {
  const write = (agent, word) =>
    repo.write("t.yaml", `- {id: a, prompt: A, agent: ${agent}}\n- {prompt: ${word}, after: a, agent: test}\n`);
  write("echo", "Tpyo");
  await giga.json(["task", "import", "t.yaml"]);
  write("test", "Typo");

  expect(await giga.json(["task", "import", "t.yaml"])).toMatchObject({
    items: [{ id: "typo" }],
    updated: ["a"],
    leftOut: [expect.stringMatching(/: tpyo\.$/)],
  });
  expect((await giga.failing.exec(["task", "redo", "typo", "Go on"])).stderr).toContain("typo has not run yet");
});

test("a long staging branch is not rebuilt after each accept, and every status stays true", async ({
  giga,
  repo,
  world,
}) => {
  const names = Array.from({ length: 22 }, (_, index) => `t${index}`);
  await addTasks(world, Object.fromEntries(names.map((name) => [name, `touch ${name}`])));
  await giga.json(startWith("true"));
  const staged = repo.git("rev-parse", "giga/next");

  expect(statuses(await giga.json(["task", "accept", "t9"]))).toEqual({ t9: "accepted" });
  expect(repo.git("rev-parse", "giga/next")).toBe(staged);
  await giga.json(["task", "accept", "t3"]);
  expect(repo.git("rev-list", "--count", "main..giga/next")).toBe("20");
  await giga.json(["task", "accept"]);
  expect(filesOn(world, "main")).toEqual([...names, "notes.md"].sort());
});
