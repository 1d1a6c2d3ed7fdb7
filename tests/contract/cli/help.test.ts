import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { COMMANDS } from "../../../src/cli/commands/table.ts";
import { buildProgram } from "../../../src/cli/starting/program.ts";
import { writeFile } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";

const NAMES = Object.values(COMMANDS).flatMap(Object.keys);

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];

test("the help fits one screen, and --all lists every command", async ({ giga, world }) => {
  const { stdout } = await giga.exec(["--help"]);
  const all = (await giga.exec(["help", "--all"])).stdout;

  const lines = stdout.trimEnd().split("\n");
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(NAMES).toEqual(expect.arrayContaining(lines.slice(4, -4).map((line) => line.slice(8).split(" ")[0])));
  expect(NAMES.filter((name) => !all.includes(`\n  ${name} `))).toEqual([]);
  expect((await giga.exec([], { cwd: world.home })).stdout).toBe(stdout);
  expect((await giga.json(["service", "status"])).running).toBe(false);
});

test("no command's help has a heap of options, or one that is not explained", async () => {
  const problems = withSubcommands(await buildProgram({}, () => true)).flatMap((command) => {
    const shown = command.options.filter(({ hidden }) => !hidden);
    const ungrouped = shown.filter(({ helpGroupHeading = "Options:" }) => helpGroupHeading === "Options:");
    const bare = shown.filter(({ description }) => !description).map(({ long }) => long);
    return [...(ungrouped.length > 12 ? ["too many"] : []), ...bare].map((problem) => `${command.name()}: ${problem}`);
  });

  expect(problems).toEqual([]);
});

test("a bare giga says what is going on, and its next command leads through the job", async ({ giga, repo }) => {
  const next = async () => (await giga.json([])).next.command;
  expect(await next()).toBe("giga init");
  repo.write(".giga/config.toml", 'checks = ["true"]');
  expect(await next()).toBe("giga project trust");
  await giga.json(["project", "trust", "--yes"]);

  const run = await giga.detach("test", "Add a file\n@shell touch added.txt");
  const request = await giga.request(run);
  expect((await giga.exec([])).stdout).toMatch(/Waiting for you\n.*Run touch added\.txt\n\nNext: giga inbox/);
  await giga.json(["approve", request.id]);
  await giga.wait(run);

  expect(await next()).toBe(`giga diff ${run.sessionId}`);
  await giga.exec(["diff", run.sessionId]);
  expect(await next()).toBe(`giga apply ${run.sessionId}`);
  await giga.exec(["apply", run.sessionId]);
  expect((await giga.exec([])).stdout).toMatch(/Nothing is running[^$]*Next: giga run/);

  const crashed = await giga.failing.run("test", "@crash");
  expect(await next()).toBe(`giga show ${crashed.id}`);
  await giga.start(["show", crashed.id]).done;
  expect(await next()).toMatch(/^giga run/);
});

test("a bug's stack names places in the source", async ({ giga, world }) => {
  const fault = join(world.root, "fault.cjs");
  writeFile(fault, 'process.cwd = () => { throw new TypeError("made up"); };');

  const { code, stderr } = await giga.failing.exec(["ps", "--here"], { env: { NODE_OPTIONS: `--require ${fault}` } });

  const [, file, line] = /\((src\/cli\/context\.ts):(\d+):\d+\)/.exec(stderr);
  const source = readFileSync(join(import.meta.dirname, "../../..", file), "utf8").split("\n");
  expect([code, source[line - 1]]).toEqual([70, expect.stringContaining("process.cwd()")]);
});
