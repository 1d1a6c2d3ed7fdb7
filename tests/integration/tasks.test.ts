import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { addTasks, filesOn, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

const NO_BAD_FILE = ["--check", "test ! -e bad"];

test("a night's backlog stages what passes, says what did not, and lands in the morning", async ({
  giga,
  repo,
  world,
}) => {
  await addTasks(world, {
    first: "echo 1 > first.txt",
    "second:first": "cp first.txt second.txt",
    mended: "touch bad mended.txt\n@later rm bad",
    hopeless: "touch bad",
    "follower:hopeless": "touch never.txt",
    idle: "@say It is done already.",
  });
  const tip = repo.git("rev-parse", "main");

  const night = await giga.failing.json(["task", "start", ...TEST_AGENT_FLAGS, ...NO_BAD_FILE, "--fix-attempts", "1"]);

  expect([night.exit, repo.git("rev-parse", "main")]).toEqual([1, tip]);
  expect(statuses(night)).toEqual({
    first: "staged",
    second: "staged",
    mended: "staged",
    hopeless: "failed",
    follower: "blocked",
    idle: "failed",
  });
  expect(filesOn(world, "giga/next")).toEqual(["first.txt", "mended.txt", "notes.md", "second.txt"]);
  expect(night.items[2]).toMatchObject({ tests: "none", work: { repairs: 1, size: { files: 1 }, costUsd: 0.5 } });
  const { stdout } = await giga.exec(["task", "report"]);
  expect(stdout).toContain("6 tasks: 3 staged, 2 failed, 1 blocked.");
  expect(stdout).toContain("Its agent changed nothing, and answered: It is done already.");
  expect(stdout).toContain("`giga task redo hopeless`");
  await giga.exec(["task", "report", "--output", join(world.root, "report.md")]);
  expect(readFileSync(join(world.root, "report.md"), "utf8")).toContain("## Staged on giga/next");

  expect((await giga.exec(["task", "diff", "second"])).stdout).toMatch(/^(?![\s\S]*first\.txt)[\s\S]*second\.txt/);
  expect(statuses(await giga.json(["task", "accept", "second"]))).toEqual({ first: "accepted", second: "accepted" });
  expect([repo.read("second.txt"), repo.has("mended.txt"), repo.git("status", "--short")]).toEqual(["1\n", false, ""]);
  expect(repo.git("log", "--format=%s", "main..giga/next")).toBe("Task mended");

  const { costUsd } = (await giga.json(["task", "report"])).lastStart;
  const redone = await giga.json(["task", "redo", "hopeless", "@sneak mv bad good.txt"]);
  const header = (await giga.exec(["task", "report"])).stdout;
  expect(header).toContain("Since then, 1 redo took ");
  expect(header).toContain(`Cost: $${(costUsd + 0.25).toFixed(2)}.`);
  expect(statuses(redone)).toMatchObject({ hopeless: "staged", follower: "todo" });
  expect(redone.items[3].sessionId).toBe(night.items[3].sessionId);
});

test("an import adds each task once, and a backlog that could never be done is refused whole", async ({
  giga,
  repo,
}) => {
  repo.write("TODO.md", "# Plans\r\n\r\n* [ ] Parse dates (id: dates)\r\n  * also in UTC\r\n* [x] Set up\r\n");
  repo.write("more.yaml", "tasks:\n  - {id: a, prompt: A, after: b}\n  - {id: b, prompt: B, after: [a, dates]}\n");

  expect(await giga.json(["task", "import", "TODO.md", "--dry-run"])).toMatchObject({
    items: [{ id: "dates" }],
    account: [{ message: "1 task is read from unticked items." }, { id: "lists.context" }],
  });
  expect(await giga.json(["task", "import", "TODO.md"])).toMatchObject({
    items: [{ id: "dates", title: "Parse dates", status: "todo" }],
    leftOut: ["1 ticked item (line 5)."],
  });
  expect(await giga.json(["task", "import", "TODO.md"])).toMatchObject({ items: [], known: ["dates"] });
  expect((await giga.failing.json(["task", "import", "more.yaml"])).error.message).toMatch(/a, b .* in a circle/);
  const unknown = await giga.failing.json(["task", "add", "C", "--after", "nothing"]);
  expect([unknown.exit, unknown.error.message]).toEqual([2, expect.stringContaining("no task has that name")]);
  const secret = await giga.failing.json(["task", "add", "Use made-up-0123456789"], {
    env: { SHOP_TOKEN: "made-up-0123456789" },
  });
  expect(secret.error.code).toBe("sensitive_content");

  expect(await giga.json(["task", "edit", "dat", "--title", "Dates", "--model", "m"])).toMatchObject({
    title: "Dates",
    prompt: expect.stringMatching(/^Parse dates\n\n\* also in UTC\n\n.*\n\n> # Plans$/),
    settings: { model: "m" },
  });
  expect(statuses(await giga.json(["task", "list"]))).toEqual({ dates: "todo" });
});
