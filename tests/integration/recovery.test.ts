import { spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { openDatabase } from "../../src/core/sqlite.ts";
import { TEST_AGENT } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { endProcess, isRunning, longCommand, pidsWith } from "../support/processes.ts";

test("a start ends a killed service's orphans, and spares a stranger with a recorded pid", async ({ giga, world }) => {
  await giga.json(["harness", "add", "marked", "--", process.execPath, TEST_AGENT, world.root]);
  const { command, marker } = longCommand();
  const run = await giga.detach("marked", `@sneak ${command}`);
  await expect.poll(() => pidsWith(marker)).toHaveLength(1);
  const stranger = spawn("sleep", ["600"]);
  onTestFinished(() => void stranger.kill());

  await giga.kill();
  const database = openDatabase(join(world.data, "runtime.sqlite"));
  database.run("INSERT INTO processes VALUES ('proc_reused', ?, 'an earlier start')", stranger.pid);
  database.close();
  expect(pidsWith(`.mjs ${world.root}`)).toHaveLength(1);

  expect((await giga.json(["show", run.id])).status).toBe("interrupted");
  expect([...pidsWith(marker), ...pidsWith(`.mjs ${world.root}`)]).toEqual([]);
  expect(isRunning(stranger.pid)).toBe(true);
});

test("a crash with an approval pending interrupts the run, keeps its work, and a retry goes on", async ({
  giga,
  world,
}) => {
  await giga.run("test", "the password is plum");
  const run = await giga.detach("test", "@sneak echo x > kept.txt\n@shell true\n@recall", "--continue");
  await giga.request(run);
  const queued = await giga.detach("test", "later", "--continue");

  await giga.kill();

  expect((await giga.json(["show", run.id])).status).toBe("interrupted");
  expect((await giga.json(["show", queued.id])).error.message).toContain("environment");
  expect((await giga.json(["inbox"])).items).toEqual([]);
  expect(world.worktreeOf(run).read("kept.txt")).toBe("x\n");
  const retried = await giga.json(["retry", run.id, "--detach"]);
  await giga.json(["approve", (await giga.request(retried)).id]);
  expect((await giga.wait(retried)).text).toContain("plum");
});

test("a client whose stream dropped gets every event once, in order", async ({ giga }) => {
  const run = await giga.detach("test", "@stream 200 2");
  const api = await giga.api();
  const seen = [];
  for (let ended = false; !ended; ) {
    let taken = 0;
    for await (const event of api.events(run.sessionId, { after: seen.at(-1)?.seq ?? 0 })) {
      seen.push(event);
      ended = event.type === "run.finished";
      if (ended || ++taken === 37) break;
    }
    if (seen.length > 100) await giga.wait(run);
  }

  expect(seen).toEqual(await giga.events(run.id));
  expect(seen.map(({ seq }) => seq)).toEqual(seen.map((_, index) => index + 1));
});

test("a command that follows a run sees it end when the service is killed under it", async ({ giga }) => {
  const follower = giga.start(["run", "@say begun\n@hang", "--agent", "test", "--jsonl"]);
  await expect.poll(() => follower.output.stdout).toContain("begun");

  await giga.kill();

  const { code, stdout } = await follower.done;
  expect([code, stdout.match(/"run\.finished"/g)?.length]).toEqual([40, 1]);
});

test("the timer of a warm agent that has died does no harm", async ({ giga, world }) => {
  world.configure("", "warm_seconds = 1");
  await giga.json(["harness", "add", "marked", "--", process.execPath, TEST_AGENT, world.root]);
  const dying = await giga.run("marked", "hi");
  const { pid } = await giga.api();
  for (const agent of pidsWith(`.mjs ${world.root}`)) endProcess(agent);

  await giga.run("marked", "hi");
  await expect.poll(() => pidsWith(`.mjs ${world.root}`)).toEqual([]);

  expect((await giga.run("marked", "@recall", "--session", dying.sessionId)).text).toContain("hi");
  expect((await giga.api()).pid).toBe(pid);
  expect(readFileSync(join(world.data, "service.log"), "utf8")).not.toContain(" error ");
});

test("twenty commands that race start one service", async ({ giga, world }) => {
  const results = await Promise.all(Array.from({ length: 20 }, () => giga.exec(["ps", "--json"])));

  expect(results.map(({ code }) => code)).toEqual(Array(20).fill(0));
  expect(readFileSync(join(world.data, "service.log"), "utf8").match(/is serving/g)).toHaveLength(1);
  expect(statSync(join(world.data, "token")).mode & 0o777).toBe(0o600);
});
