import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { counter } from "../support/landing.ts";
import { startSite } from "../support/sites.ts";
import { addTasks, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

const START = ["task", "start", ...TEST_AGENT_FLAGS];

async function trustSettings({ giga, repo }, settings) {
  repo.commit({
    ".giga/config.toml": settings,
    "shop.js": "exports.total = 1;\n",
    "test.js": "require('./shop.js');\n",
  });
  await giga.json(["project", "trust", "--yes"]);
}

test("a dry run tries set-up, checks and hooks with no agent, and the night takes its result", async ({ world }) => {
  const { giga, repo } = world;
  const [setups, checks, turns] = ["setups", "checks", "turns"].map((name) => counter(world, name));
  await trustSettings(world, `setup = "${setups.command}"\nchecks = ["${checks.command}; node test.js"]`);
  repo.write(".git/hooks/pre-commit", "#!/bin/sh\n");
  chmodSync(join(repo.path, ".git/hooks/pre-commit"), 0o755);
  await addTasks(world, { a: `touch a.txt; ${turns.command}` });

  const rehearsal = await giga.json([...START, "--dry-run"]);

  expect(rehearsal).toMatchObject({
    steps: ["setup", "check", "hooks"].map((kind) => ({ kind, passed: true })),
    noticesBrokenSource: true,
    agents: [{ agent: "test", isReady: true }],
    problems: [],
  });
  expect([setups.count(), checks.count(), turns.count()]).toEqual([1, 2, 0]);
  expect(repo.git("branch", "--list", "giga/next")).toBe("");

  expect(statuses(await giga.json(START))).toEqual({ a: "staged" });
  // Only the task's own session is set up, and the base is not checked again.
  expect([setups.count(), checks.count()]).toEqual([2, 4]);
});

test("a dry run names a refused host, checks that see nothing, and an agent that is signed out", async ({ world }) => {
  const { giga } = world;
  const site = await startSite();
  await trustSettings(world, `checks = ["curl -s ${site.url}; true"]`);
  await giga.json([
    "harness",
    "add",
    "out",
    "--",
    ...(await giga.json(["harness", "show", "test"])).command,
    "--signed-out",
  ]);

  const { code, stdout } = await giga.failing.exec(["task", "start", "--agent", "out", "--dry-run"]);

  expect(code).toBe(1);
  expect(stdout).toMatch(/Broken source +unnoticed\nHost +refused +127.0.0.1:\d+\nAgent +not ready +out/);
  expect(stdout).toContain(`giga rule add allow network ${new URL(site.url).host}`);
  expect(site.asked).toEqual([]);
});

test("a set-up that fails stops the night with one message, and the end of its output", async ({ world }) => {
  const setups = counter(world, "setups");
  await trustSettings(world, `setup = "${setups.command}; pwd; seq 3000; echo no such' 'package; false"`);
  await addTasks(world, Object.fromEntries([..."abcdef"].map((id) => [id, "true"])));

  const { stdout } = await world.giga.failing.exec([...START, "--parallel", "2"]);

  expect(stdout).toContain("6 tasks: 6 blocked.");
  expect(stdout.match(/no such package/g)).toHaveLength(1);
  expect(setups.count()).toBeLessThanOrEqual(3);
});
