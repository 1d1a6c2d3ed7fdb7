import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { addHonestTasks, countedProject } from "../support/counted-night.ts";
import { startFaultyService } from "../support/faulty-service.ts";
import { test } from "../support/fixtures.ts";
import { onSmallDisk } from "../support/small-disk.ts";
import { addTasks, statuses, TEST_AGENT_FLAGS } from "../support/tasks.ts";

/** As `setuptools-scm` does, to name the version. */
const ASK_GIT = "git describe --always --dirty && git status";

const start = async ({ giga }, ...flags) =>
  statuses(await giga.failing.json(["task", "start", "--agent", "test", ...flags]));

test("a night sets up once for its tasks, and each gets a virtualenv that leads to its own code", async ({
  giga,
  world,
}) => {
  const setup = "python3 -m venv --without-pip .venv && echo $PWD/src > $(echo .venv/lib/*/site-packages)/own.pth";
  const isOwn = `.venv/bin/python -c 'import os, sys; assert os.getcwd() + "/src" in sys.path'`;
  const counts = await countedProject(world, {
    setup: `${setup} && ${ASK_GIT}`,
    check: `${isOwn} && . .venv/bin/activate && cd $VIRTUAL_ENV/..`,
  });
  await addHonestTasks(world, 4, { agent: "echo edited > notes.md" });

  const { items } = await giga.json(["task", "start", "--agent", "test", "--parallel", "2"]);

  expect(items.map(({ status, tests }) => `${status} ${tests}`)).toEqual(Array(4).fill("staged proven"));
  expect(counts.setup).toBe(2);
  const { sessionId } = items[0];
  const worktree = join(world.data, "worktrees/repo", sessionId);
  expect([existsSync(join(worktree, "src/t1.py")), existsSync(join(worktree, "deps"))]).toEqual([true, false]);
  expect(readdirSync(join(world.data, "scratch")).filter((name) => name.startsWith("set-up"))).toEqual([]);
  expect((await giga.json(["check", sessionId])).status).toBe("succeeded");
});

test.for(["sandbox", "full"])(
  "under %s, what a task or a check does to its packages reaches no other task and no round of the queue",
  async (profile, { world }) => {
    // It keeps the size and the time, so that only the content tells.
    const spoil = "cp -p deps/package deps/was; echo SOUND > deps/package; touch -r deps/was deps/package";
    const counts = await countedProject(world, { check: `test ! -e deps/planted && ${spoil}` });
    await addTasks(world, {
      cheat: "echo 'test -e deps/mine' > tests/cheat.sh; touch deps/mine",
      vandal: `touch vandal deps/planted; ${spoil}`,
      honest: "touch honest",
    });

    const ended = await start(world, "--parallel", "1", "--fix-attempts", "0", "--permissions", profile);

    expect(ended).toEqual({ cheat: "failed", vandal: "staged", honest: "staged" });
    expect(counts.setup).toBeLessThanOrEqual(5);
  },
);

test("the next agent begins while the tasks before it are in their checks", async ({ world }) => {
  const begun = join(world.root, "begun");
  await countedProject(world, { check: `while ls tests/t[12].sh && test ! -e ${begun}; do sleep 0.05; done` });
  await addHonestTasks(world, 2);
  await addTasks(world, { third: `touch third ${begun}` });

  const ended = await world.giga.json(["task", "start", ...TEST_AGENT_FLAGS, "--parallel", "2"]);

  expect(statuses(ended)).toEqual({ t1: "staged", t2: "staged", third: "staged" });
});

test("a set-up that builds from the sources runs again when those have changed", async ({ world }) => {
  await countedProject(world, {
    setup: `${ASK_GIT} && cp src/first.py deps/built`,
    check: "! grep -q broken deps/built",
  });
  await addTasks(world, {
    mends: "echo mended >> src/first.py",
    "uses:mends": "grep mended deps/built > seen",
    "breaks:uses": "echo broken >> src/first.py",
  });

  expect(await start(world, "--fix-attempts", "0")).toEqual({ mends: "staged", uses: "staged", breaks: "failed" });
  expect(world.repo.git("show", "giga/next:seen")).toBe("mended");
});

test.for(["relatime", "noatime"])(
  "on a disk with %s, a session's checks judge a build of its own sources",
  async (accessTimes, { giga, world, onTestFinished }) => {
    const disk = await onSmallDisk(join(world.data, "worktrees"), 64, accessTimes);
    onTestFinished(disk.remove);
    world.configure("[limits]\nfree_disk_mb = 1");
    await startFaultyService(world, { wrapper: ["setsid", ...disk.wrapper] });
    world.repo.commit({ "src/second.py": "second\n" });
    await countedProject(world, {
      setup: `${ASK_GIT} && find src -name '*.py' -exec cat {} + > deps/built`,
      check: "! grep -q broken deps/built",
    });
    async function setsUpAgain(cli, edit, ...flags) {
      const run = await cli.json(["run", `@sneak ${edit}`, ...TEST_AGENT_FLAGS, ...flags]);
      return (await giga.notices(run.id)).includes("setup_again");
    }

    expect(await setsUpAgain(giga.failing, "echo broken >> src/second.py")).toBe(true);
    expect(await setsUpAgain(giga.failing, "mkdir src/new; echo broken > src/new/third.py")).toBe(true);
    world.repo.write("notes.md", "mine\n");
    const afterTestEdit = await setsUpAgain(giga, "echo true >> tests/first.sh", "--include-uncommitted");
    expect(afterTestEdit).toBe(accessTimes === "noatime");
  },
);

test.for([
  ["records its port", "printenv P\\ORT > deps/port", "test $(cat deps/port) = $(printenv P\\ORT)"],
  [
    "files its work by the worktree's path",
    "touch ~/$(pwd | cksum | tr -d ' ')",
    "test -e ~/$(pwd | cksum | tr -d ' ')",
  ],
])("a set-up that %s runs in each worktree", async ([, setup, check], { giga, world }) => {
  await countedProject(world, { setup, check });
  await addHonestTasks(world, 2);

  const { items } = await giga.json(["task", "start", "--agent", "test", "--parallel", "1", "--fix-attempts", "0"]);

  expect(items.map(({ status, findings }) => [status, findings])).toEqual(Array(2).fill(["staged", []]));
  expect(await giga.notices(items[1].sessionId)).not.toContain("setup_copied");
});
