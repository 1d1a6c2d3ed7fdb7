import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { counter } from "../support/landing.ts";
import { pidsWith } from "../support/processes.ts";
import { addTasks, TEST_AGENT_FLAGS, whenTasksAre } from "../support/tasks.ts";

const START = ["task", "start", ...TEST_AGENT_FLAGS];

test.for(["SIGKILL", "SIGTERM"])("a detached night goes on with its keys after a %s", async (signal, { world }) => {
  const { giga, repo, root, data } = world;
  const [began, go] = [counter(world, "began"), join(root, "go")];
  await addTasks(world, {
    a: `${began.command}; until test -e ${go}; do sleep 0.1; done; touch a.txt`,
    "b:a": "touch $SHOP_NAME",
  });
  await giga.json([...START, "--detach"], { env: { SHOP_NAME: "b.txt", SHOP_API_KEY: "made-up-key-of-this-night" } });
  await expect.poll(began.count).toBe(1);

  const killed = giga.kill({ alone: true, signal });
  if (signal === "SIGKILL") await killed;
  writeFileSync(go, "");
  await killed;

  await expect.poll(() => repo.git("ls-tree", "--name-only", "giga/next")).toContain("b.txt");
  await expect.poll(() => pidsWith(`standby ${data} `)).toEqual([]);
});

test("a service that was told to stop stays stopped, also while a command follows its work", async ({
  giga,
  world,
}) => {
  await addTasks(world, { a: "@hang" });
  const following = giga.start(START);
  await whenTasksAre(world, { a: "running" });
  expect(pidsWith(`standby ${world.data} `)).toHaveLength(1);

  await giga.json(["service", "stop", "--wait", "0"]);

  expect((await following.done).stderr).toContain("The service was told to stop");
  await expect.poll(() => pidsWith(`standby ${world.data} `)).toEqual([]);
  expect((await giga.json(["service", "status"])).running).toBe(false);
});
