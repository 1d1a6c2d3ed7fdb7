import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { TEST_AGENT, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { whenPaused } from "../support/limits.ts";
import { pidsWith } from "../support/processes.ts";

const WAIT = ["--on-limit", "wait"];

/** A prompt line at which the test agent is over its limit, until that is lifted. */
function limitIn({ home }, message = "Your quota will reset after 2h0m0s.") {
  const file = join(home, "limit");
  writeFile(file, "");
  return { line: `@limit ${file} ${message}`, lift: () => rmSync(file) };
}

test("a run waits for the reset with no slot, goes on in its conversation, and uses no fix attempt", async ({
  giga,
  world,
}) => {
  world.configure("", "parallel_runs = 1");
  const limit = limitIn(world, "Your quota will reset after 3s.");
  const prompt = `@sneak test -e first || touch first\n${limit.line}\n@sneak touch second`;

  const started = await giga.detach("test", prompt, ...WAIT, "--check", "test -e second");
  await whenPaused(giga, started);
  limit.lift();
  const run = await giga.wait(started);

  expect(run).toMatchObject({ id: started.id, status: "succeeded", resumesAt: null, checks: [{ passed: true }] });
  expect(run.changedFiles.map(({ path }) => path)).toEqual(["first", "second"]);
  expect(await giga.notices(run.id)).not.toContain("fix_attempt");
});

test("one limit pauses the account's other runs, which can be canceled, and go on together", async ({
  giga,
  world,
}) => {
  world.configure("", "parallel_runs = 1");
  await giga.json(["harness", "add", "own", "--", process.execPath, TEST_AGENT, world.root]);
  const limit = limitIn(world);
  const first = await whenPaused(giga, await giga.detach("own", `@sneak touch kept\n${limit.line}`, ...WAIT));
  expect(Date.parse(first.resumesAt) - Date.now()).toBeGreaterThan(119 * 60_000);
  expect(pidsWith(world.root)).toEqual([]);

  const second = await whenPaused(giga, await giga.detach("own", "@say second", ...WAIT));
  const third = await whenPaused(giga, await giga.detach("own", "@say third", ...WAIT));
  expect(second.resumesAt).toBe(first.resumesAt);
  expect((await giga.events(second.id)).map(({ type }) => type)).not.toContain("agent.ready");
  expect((await giga.run("echo", "another account")).status).toBe("succeeded");
  expect((await giga.exec(["usage"])).stdout).toMatch(/own +at its limit/);

  expect(await giga.json(["cancel", first.id])).toMatchObject({ status: "canceled", changedFiles: [{ path: "kept" }] });
  limit.lift();
  await giga.json(["steer", second.id, "@say , steered"]);
  expect(await giga.json(["retry", second.id])).toMatchObject({ id: second.id, text: "second, steered" });
  expect((await giga.wait(third)).text).toBe("third");
});

test("a waiting run outlives a crash, and goes on only with the keys that it began with", async ({ giga, world }) => {
  const limit = limitIn(world, "Your quota will reset after 7s.");
  const env = { OWN_API_KEY: "made-up-own-key" };
  const prompt = `${limit.line}\n@sneak test "$OWN_API_KEY" && touch had-key`;
  const run = await giga.json(["run", prompt, "--agent", "test", "--detach", ...WAIT], { env });
  await whenPaused(giga, run);

  await giga.kill();
  limit.lift();
  await giga.json(["service", "start"]);
  await giga.nextEvent(run, ({ data }) => data.code === "environment_needed");
  await giga.failing.json(["wait", run.id, "--timeout", "0.5"]);
  expect((await giga.json(["show", run.id])).status).toBe("waiting");

  expect((await giga.json(["wait", run.id], { env })).changedFiles).toMatchObject([{ path: "had-key" }]);
});

test("after a restart with the same keys, it goes on by itself", async ({ giga, world }) => {
  const limit = limitIn(world, "Your quota will reset after 5s.");
  const run = await whenPaused(giga, await giga.detach("test", limit.line, ...WAIT));

  await giga.json(["service", "stop"]);
  limit.lift();
  await giga.json(["service", "start"]);

  expect((await giga.nextEvent(run, ({ type }) => type === "run.finished")).data.status).toBe("succeeded");
});

test("the agent that is named takes the same run over, and one that could not is refused at once", async ({
  giga,
  world,
}) => {
  const prompt = `@sneak touch begun\n${limitIn(world).line}`;
  expect((await giga.failing.run("test", prompt, "--on-limit", "wiat")).error.message).toContain("wiat");
  expect((await giga.failing.run("test", prompt, "--on-limit", "test")).error.message).toContain("same account");

  const run = await giga.run("test", prompt, "--on-limit", "echo");

  expect(run).toMatchObject({ agent: "echo", changedFiles: [{ path: "begun" }] });
  expect(run.text).toContain("A usage limit interrupted");
  expect(await giga.json(["show", run.id])).toMatchObject({ agent: "echo", settings: { onLimit: "wait" } });
});

test("with no reset time a run backs off, and by default, or at a spent budget, it fails", async ({ giga, world }) => {
  const spent = await giga.failing.run("test", limitIn(world, "insufficient_quota").line, ...WAIT);
  expect(spent.error.remedy).toContain("Waiting does not help");
  expect((await giga.failing.run("test", "@fail 401", ...WAIT)).error.code).toBe("agent_signed_out");
  expect((await giga.failing.run("test", "@fail 429")).error.code).toBe("rate_limited");

  const { resumesAt } = await whenPaused(giga, await giga.detach("test", "@fail 429", ...WAIT));

  expect(Date.parse(resumesAt) - Date.now()).toBeLessThanOrEqual(30_000);
});

test("a workflow's step waits at a limit, and spends none of its retries", async ({ giga, repo, world }) => {
  const limit = limitIn(world, "Your quota will reset after 2s.");
  const steps = [{ id: "work", agent: "test", prompt: limit.line, retries: 3 }];
  repo.write(".giga/workflows/flow.yaml", JSON.stringify({ steps }));
  const { id } = await giga.json(["workflow", "run", "flow", "--detach"]);
  await expect.poll(async () => (await giga.json(["ps"])).items.some(({ resumesAt }) => resumesAt)).toBe(true);

  limit.lift();

  expect((await giga.json(["workflow", "wait", id])).steps[0].runIds).toHaveLength(1);
});
