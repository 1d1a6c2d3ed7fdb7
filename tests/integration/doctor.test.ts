import { chmodSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test as unitTest } from "vitest";
import { findExecutable } from "../../src/core/paths.ts";
import { checkVersion } from "../../src/diagnostics/doctor/machine.ts";
import { AGENTS_BIN, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { listen } from "../support/sites.ts";

unitTest("versions are compared as numbers", () => {
  expect(["2.9.5", "2.38", "2.100.0"].map((found) => checkVersion("git", found, "2.38").level)).toEqual([
    "error",
    "ok",
    "ok",
  ]);
});

test("the doctor names each problem with a remedy, repairs what is safe, and calls no model", async ({
  giga,
  world,
}) => {
  // A PATH without the agents, so that none is started.
  const env = { PATH: world.home };
  for (const name of ["git", "bwrap"]) symlinkSync(findExecutable(name, world.env.PATH), join(world.home, name));
  chmodSync(world.data, 0o700);
  const problems = async (...flags) =>
    (await giga.json(["doctor", "--fail-on", "never", ...flags], { env })).items.filter(({ level }) => level !== "ok");
  const exitCode = async (...flags) => (await giga.start(["doctor", ...flags], { env }).done).code;
  expect(await problems()).toEqual([]);

  chmodSync(world.data, 0o755);
  expect([await exitCode(), await exitCode("--fail-on", "warning")]).toEqual([0, 1]);

  await giga.json(["mcp", "add", "gone", "--", "no-such-program"]);
  writeFile(join(world.data, "harnesses.json"), "{");
  expect((await problems("--fix")).map(({ subject, remedy }) => [subject, remedy])).toEqual([
    ["agents", expect.stringMatching(/\w/)],
    ["mcp gone", expect.stringContaining("giga mcp list")],
  ]);
  expect([await exitCode(), statSync(world.data).mode & 0o777, world.model.requests]).toEqual([1, 0o700, []]);
});

test("a release of an agent that lacks a feature is named before any run", async ({ giga, world }) => {
  // The real Codex, which is asked for a method that it does not have in the place of one that it does.
  writeFile(
    join(world.home, "bin/codex"),
    `#!/bin/sh\nsed -u 's,turn/steer,turn/gone,' | ${join(AGENTS_BIN, "codex")} "$@"\n`,
  );
  chmodSync(join(world.home, "bin/codex"), 0o755);
  const env = { PATH: `${join(world.home, "bin")}:${dirname(process.execPath)}:/usr/bin:/bin` };

  const { features, exit } = await giga.failing.json(["harness", "compatibility", "codex"], { env });

  expect([exit, features.filter(({ present }) => !present).map(({ name }) => name)]).toEqual([1, ["turn/steer"]]);
  expect(world.model.requests).toEqual([]);
});

test("init and the doctor warn of a set-up or check whose program is missing", async ({ giga, repo, world }) => {
  symlinkSync(findExecutable("git", world.env.PATH), join(world.home, "git"));
  const env = { PATH: world.home };
  repo.commit({ "package.json": '{"scripts":{"test":"x"},"dependencies":{}}', "pnpm-lock.yaml": "" });

  const { stderr } = await giga.exec(["init", "--yes"], { env });
  const { items } = await giga.json(["doctor"], { env });

  expect(stderr).toContain("warning: `pnpm test` cannot run. `pnpm` is not installed");
  expect(items.filter(({ message }) => message.includes("pnpm"))).toMatchObject([
    { subject: "set-up", level: "warning" },
    { subject: "check", level: "warning" },
  ]);
});

test("a taken port is reported", async ({ giga, world }) => {
  const { port } = new URL(await listen(() => {}));
  writeFile(join(world.data, "config.toml"), `[service]\nport = ${port}\n`);
  symlinkSync(findExecutable("git", world.env.PATH), join(world.home, "git"));

  const { items } = await giga.json(["doctor"], { env: { PATH: world.home } });

  expect(items.find(({ subject }) => subject === "port")).toMatchObject({
    level: "warning",
    message: expect.stringContaining(`not on port ${port}`),
  });
});

test("a run's time is shared out, and its trace holds timings and no text", async ({ giga, world }) => {
  const posted = [];
  const url = await listen(async (request, response) => response.end(void posted.push(await text(request))));
  await giga.run("echo", "before traces were asked for");
  await giga.json(["settings", "set", "traces", `${url}/v1/traces`]);

  const run = await giga.run("test", "@shell sleep 0.3 # plum", "--permissions", "full", "--check", "sleep 0.2");

  const { shares, totalMs } = await giga.json(["show", run.id, "--timeline"]);
  expect([shares.tools >= 300, shares.checks >= 200, Object.values(shares).reduce((a, b) => a + b)]).toEqual([
    true,
    true,
    totalMs,
  ]);
  await expect.poll(() => posted).toHaveLength(1);
  const { spans } = JSON.parse(posted[0]).resourceSpans[0].scopeSpans[0];
  const named = (name) => spans.find((span) => span.name === name);
  expect([named("tool").parentSpanId, named("turn").parentSpanId]).toEqual([named("turn").spanId, named("run").spanId]);
  expect(posted[0]).not.toMatch(new RegExp(`plum|sleep|${world.root}`));
});
