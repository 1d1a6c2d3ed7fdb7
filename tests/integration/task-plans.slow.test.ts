import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { kindsOf } from "../support/guarded-project.ts";
import { saying, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";
import { openTerminal } from "../support/terminal.ts";

// The goal, the answers and the feedback reach the planner unquoted, so the scripted model takes its steps from there.

const PLAN = ["task", "plan"];
const A = { id: "a", title: "Add a", prompt: "Add a\n@sneak touch a.txt", checks: "test -e a.txt" };
const B = { id: "b", title: "Add b", prompt: "Add b\n@sneak touch b.txt", after: "a", checks: "test -e notes.md" };

const promptsIn = async (giga, { sessionId }) => {
  const { items } = await (await giga.api()).call("GET /api/runs", { query: { sessionId } });
  return items.map(({ prompt }) => prompt).reverse();
};

test.for(["codex", "claude", "gemini", "opencode"])(
  "%s cannot write, mends its answers, asks, and revises in the same conversation through a restart",
  async (agent, { world }) => {
    const { giga, repo, model } = world;
    const whenSentBack = (answer) => model.teach("Your answer could not be used", saying(answer, agent));
    whenSentBack({ questions: ["Which letters?"] });
    const goal = `Add letters\n@shell touch planted.txt\n${saying({ steps: [] }, agent)}`;
    const asked = await giga.failing.json([...PLAN, goal, "--agent", agent]);
    expect([asked.exit, asked.questions, asked.items]).toEqual([30, ["Which letters?"], []]);

    whenSentBack({ tasks: [A, B] });
    const cycle = saying({ tasks: [{ ...A, after: "b" }, B] }, agent);
    const plan = await giga.json([...PLAN, "--answer", `Only a and b\n${cycle}`]);
    expect(plan.items.map(({ checks }) => checks[0].passesAlready)).toEqual([false, true]);
    expect(plan.items[0].prompt).toContain("> Which letters?\nOnly a and b");

    // The first answer to this feedback would take an hour, and the service is killed in the middle of it.
    model.teach("Drop b", "@stream 2 3600000");
    const revising = giga.json([...PLAN, "--revise", "Drop b", "--yes"]);
    await expect.poll(() => JSON.stringify(model.requests.at(-1)), { timeout: 60_000 }).toContain("Drop b");
    await giga.kill();
    model.teach("Drop b", `@recall\n${saying({ tasks: [A] }, agent)}`);
    const revised = await revising;
    expect(statuses(revised)).toEqual({ a: "todo" });
    expect(revised.summary).toContain("Make a plan for the goal");
    expect(repo.git("log", "--all", "--format=%h", "--", "planted.txt")).toBe("");
    expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
  },
);

test("an answer with a cycle, or one that chooses permissions, goes back twice and adds nothing", async ({
  giga,
  repo,
}) => {
  const plan = (tasks) => giga.failing.json([...PLAN, saying({ tasks }), "--agent", "test"]);
  const latest = async () =>
    (await (await giga.api()).call("GET /api/backlog/plan", { query: { cwd: repo.path } })).plan;

  expect((await plan([{ ...A, after: "b" }, B])).error.message).toContain("no usable plan in three answers");
  expect((await promptsIn(giga, await latest())).slice(1)).toEqual([
    expect.stringContaining("in a circle"),
    expect.stringContaining("no fenced YAML block"),
  ]);
  await plan([{ ...A, permissions: "full" }]);
  expect((await promptsIn(giga, await latest()))[1]).toContain("permissions");
  const sneaking = await giga.failing.json([...PLAN, `@sneak touch x\n${saying({ tasks: [A] })}`, "--agent", "test"]);
  expect(sneaking.error.code).toBe("read_only_violated");
  expect((await giga.json(["task", "list"])).items).toEqual([]);
});

test("a plan outlasts a kill, can be edited, and is approved together", async ({ world }) => {
  const { giga, repo } = world;
  const gate = join(world.root, "gate");
  const file = join(world.root, "plan.yaml");
  mkdirSync(gate);
  await giga.json(["rule", "add", "allow", "read", gate, "--global"]);
  await giga.json(["task", "add", "Mine", "--id", "a"]);
  const goal = `@await ${gate}/open\n${saying({ tasks: [A, B] })}`;
  const planning = giga.json([...PLAN, goal, "--agent", "test", "--output", file]);
  await expect.poll(() => repo.git("worktree", "list"), { timeout: 30_000 }).toContain("plan");

  await giga.kill();
  writeFileSync(join(gate, "open"), "");

  expect((await planning).items).toMatchObject([{ id: "a-2" }, { id: "b", after: ["a-2"], status: "waiting" }]);
  expect((await giga.failing.json([...PLAN, "Another goal"])).error.message).toContain("still waits for approval");
  writeFileSync(file, readFileSync(file, "utf8").replace("test -e notes.md", "test -e b.txt"));
  expect((await giga.json(["task", "import", file])).updated).toEqual(["b"]);
  expect((await giga.json(PLAN)).items[1].checks).toEqual([{ command: "test -e b.txt", passesAlready: false }]);
  await giga.failing.json(["task", "approve", "b", "a"]);
  expect(statuses(await giga.json(["task", "approve", "--all"]))).toEqual({ "a-2": "todo", b: "todo" });
});

test("a plan's checks stay in the sandbox, and one that a later task breaks needs a look", async ({ world }) => {
  const { giga } = world;
  const outside = join(world.root, "outside");
  const tasks = [
    { ...A, checks: `touch ${outside}; test -e a.txt` },
    { ...B, prompt: "Rename it\n@sneak mv a.txt b.txt", checks: "test -e b.txt" },
  ];
  await giga.json([...PLAN, saying({ tasks }), "--agent", "test", "--yes"]);

  const night = await giga.json(["task", "start", ...TEST_AGENT_FLAGS]);

  expect(kindsOf(night)).toEqual({ a: "staged incomplete", b: "staged" });
  expect((await giga.failing.json(["task", "accept"])).exit).toBe(50);
  await giga.json(["task", "drop", "b"]);
  expect(statuses(await giga.json(["task", "accept"]))).toEqual({ a: "accepted" });
  expect(existsSync(outside)).toBe(false);
});

test("on a terminal the questions and the approval are put to the person", async ({ world }) => {
  const terminal = openTerminal(world, [...PLAN, saying({ questions: ["Which?"] }), "--agent", "test"]);

  await terminal.answer("Which?", `${saying({ tasks: ["Add a"] })}\r`);
  await terminal.answer("approve it", "y\r");

  expect(await terminal.exit).toBe(0);
  expect(statuses(await world.giga.json(["task", "list"]))).toEqual({ "add-a": "todo" });
});
