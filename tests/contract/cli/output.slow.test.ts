import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { COMMANDS } from "../../../src/cli/commands/table.ts";
import { buildProgram } from "../../../src/cli/starting/program.ts";
import { SessionEvent } from "../../../src/contracts/events.ts";
import { writeFile } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { createRepository } from "../../support/repository.ts";
import { GIGA } from "../../support/world.ts";

test("the answer goes to stdout and progress to stderr, without colour in a pipe", async ({ giga }) => {
  const args = ["run", "-", "--agent", "test", "--permissions", "full", "--check", "true"];

  const { code, stdout, stderr } = await giga.exec(args, {
    input: "\ufeff@shell touch a\n@say hello\n",
    env: { NO_COLOR: undefined },
  });

  expect([code, stdout]).toEqual([0, "hello\n"]);
  expect(stderr).toMatch(/Run touch a[\s\S]*passed[\s\S]*succeeded/);
  expect(stderr).not.toContain("\x1b");
});

test("--jsonl prints gapless events that end with exactly one run.finished", async ({ giga }) => {
  for (const [prompt, exit] of [
    ["@stream 3 0", 0],
    ["@crash", 30],
  ]) {
    const { code, stdout } = await giga.start(["run", prompt, "--agent", "test", "--jsonl"]).done;

    const events = stdout
      .trimEnd()
      .split("\n")
      .map((line) => SessionEvent.parse(JSON.parse(line)));
    expect(code).toBe(exit);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events.findIndex(({ type }) => type === "run.finished")).toBe(events.length - 1);
  }
});

test("bad input exits with 2 and a remedy, as text or JSON, and never a stack trace", async ({ giga }) => {
  for (const args of [
    ["run", "", "--agent", "echo"],
    ["run", "hi", "--agent", "nobody"],
    ["run", "hi", "--agent", "echo", "--mode", "wild"],
    ["run", "hi", "--agent", "echo", "--continue"],
    ["run", "hi", "--agent", "echo", "--in-place", "--base", "main"],
    ["show", "run_zzzz"],
    ["approve", "ask_zzzz"],
    ["diff"],
    ["session"],
    ["frobnicate"],
  ]) {
    const [{ code, stdout, stderr }, { error, exit }] = await Promise.all([
      giga.failing.exec(args),
      giga.failing.json(args),
    ]);
    expect([args, code, exit, stdout]).toEqual([args, 2, 2, ""]);
    expect(stderr).toContain(`error: ${error.message}\n${error.remedy}\n`);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});

test("output that cannot be written fails the command, and a reader that leaves early does not", async ({ world }) => {
  const shell = (line) =>
    spawnSync("bash", ["-o", "pipefail", "-c", line, process.execPath, GIGA], {
      cwd: world.root,
      env: world.env,
      encoding: "utf8",
    });

  for (const line of [
    '"$0" "$1" --version > /dev/full',
    '"$0" "$1" help > /dev/full',
    'ulimit -f 1; "$0" "$1" help --all > cut',
  ]) {
    expect(shell(line), line).toMatchObject({ status: 50, stderr: expect.stringContaining("could not be written") });
  }
  expect(shell('"$0" "$1" help | true')).toMatchObject({ status: 0, stderr: "" });
});

test("a wrong flag points to the help of the subcommand that was typed", async ({ giga }) => {
  expect((await giga.failing.json(["workflow", "run", "x", "--wrong"])).error.remedy).toBe(
    "See `giga workflow run --help`.",
  );
});

test("an empty list prints no line, and says on stderr how to fill it", async ({ giga }) => {
  const groups = [
    "session",
    "schedule",
    "eval",
    "memory",
    "rule",
    "mcp",
    "provider",
    "integration",
    "plugin",
    "worker",
  ];
  for (const args of [
    ...groups.map((group) => [group, "list"]),
    ["terminal", "list"],
    ["arena", "history"],
    ["ps", "--all"],
  ]) {
    const { stdout, stderr } = await giga.exec(args);
    expect([args, stdout, stderr]).toEqual([args, "", expect.stringMatching(/^No .* yet\. .*(`giga |\.giga\/)/)]);
  }
});

test("the inbox says who asks, and a log offers only answers that can still be given", async ({ giga, repo }) => {
  repo.write(".giga/config.toml", "");
  const run = await giga.detach("test", "Build it\n@shell true");
  const { id } = await giga.request(run);

  expect((await giga.exec(["inbox"])).stdout).toContain("approval from test in repo: Build it");
  expect((await giga.exec(["logs"])).stderr).toContain(`giga approve ${id}`);
  await giga.json(["approve", id]);
  await giga.wait(run);
  expect((await giga.exec(["logs"])).stderr).not.toMatch(/giga approve|uncommitted/);
  for (const typed of [[run.id], []]) {
    const next = await giga.json(["handoff", ...typed, "@shell true", "--agent", "codex", "--permissions", "full"]);
    expect([next.status, next.prompt, next.settings.permissions]).toEqual(["succeeded", "@shell true", "full"]);
  }
});

test("a result that was read in the terminal leaves the inbox", async ({ giga }) => {
  const unseen = async () => (await giga.json(["inbox", "--all"])).items.map(({ id }) => id);
  await giga.exec(["run", "watched", "--agent", "echo"]);
  const run = await giga.wait(await giga.detach("test", "@sneak touch a"));

  expect(await unseen()).toEqual([run.id]);
  await giga.exec(["diff"]);
  expect(await unseen()).toEqual([]);
});

test("every command has help with an example, and needs no service for it", async ({ giga }) => {
  const { commands } = await buildProgram({}, () => true);
  for (const command of commands) {
    let help = "";
    command
      .configureOutput({
        writeOut: (text) => {
          help += text;
        },
      })
      .outputHelp();
    expect(help, command.name()).toMatch(/Examples:\n.*giga/);
  }
  expect(commands).toHaveLength(Object.values(COMMANDS).flatMap(Object.keys).length);
  expect((await giga.exec(["help", "run"])).stdout).toMatch(/Examples:\n.*giga/);
  expect(await giga.json(["service", "status"])).toEqual({ running: false, url: null, pid: null, version: null });
});

test("chat takes turn after turn in one session", async ({ giga, repo }) => {
  const input = "the password is plum\n@sneak echo a > a.txt\n@recall\n/diff\n/apply\n";

  const { code, stdout } = await giga.exec(["chat", "--agent", "test"], { input });

  expect([code, repo.read("a.txt")]).toEqual([0, "a\n"]);
  expect(stdout).toMatch(/recall: .*plum[\s\S]*\+a/);
});

test("the demo does the whole job with no agent, through an ordinary run", async ({ giga, world }) => {
  const { code, stdout, stderr } = await giga.exec(["demo", "--yes"], {
    cwd: world.root,
    env: { PATH: "/usr/bin:/bin" },
  });

  expect([code, stderr]).toEqual([0, expect.stringContaining("A scripted agent, not a model")]);
  expect(stdout).toContain("Applied 1 file");
  const [run] = (await giga.json(["ps", "--all"])).items;
  expect(run).toMatchObject({ agent: "demo", status: "succeeded", checks: [{ passed: true }] });
  expect(createRepository(run.project, world.env, {}).git("status", "--porcelain")).toMatch(/^ M /);
});

test("passthrough keeps arguments, streams, exit code and signals", async ({ giga, world }) => {
  const program = join(world.root, "bin", "codex");
  writeFile(
    program,
    '#!/bin/sh\nif [ "$1" = wait ]; then trap "exit 9" TERM; echo up; while :; do sleep 0.1; done; fi\n' +
      '[ "$1" = die ] && kill -TERM $$\nprintf "[%s]" "$@"; cat; echo oops >&2; exit 7\n',
  );
  chmodSync(program, 0o755);
  const env = { PATH: `${join(world.root, "bin")}:/usr/bin:/bin` };

  expect(await giga.failing.exec(["codex", "--json", "a b", "", "--help"], { env, input: "in" })).toMatchObject({
    code: 7,
    stdout: "[--json][a b][][--help]in",
    stderr: "oops\n",
  });
  expect((await giga.failing.exec(["codex", "die"], { env })).signal).toBe("SIGTERM");
  const waiting = giga.start(["codex", "wait"], { env });
  await expect.poll(() => waiting.output.stdout).toBe("up\n");
  waiting.child.kill("SIGTERM");
  expect((await waiting.done).code).toBe(9);
  expect((await giga.failing.exec(["claude"], { env: { PATH: world.root } })).code).toBe(127);
  expect((await giga.exec(["codex", "--version"])).stdout).toMatch(/^codex-cli \d/);
});

test("a subcommand typed without its group names the whole command", async ({ giga }) => {
  expect((await giga.failing.json(["trust"])).error.remedy).toBe("Did you mean `giga project trust`?");
  expect((await giga.failing.json(["dif"])).error.message).toContain("Did you mean diff?");
});

test("a word too long for a file's name is an argument like any other, and is refused as a path", async ({ giga }) => {
  const long = "x".repeat(300);
  const words = [long, "notes.md/below"];

  expect((await giga.json(["harness", "add", "mine", "--", "node", ...words])).command).toEqual(["node", ...words]);
  for (const args of [
    ["task", "import"],
    ["receipt", "verify"],
    ["backup", "verify"],
    ["mcp", "import"],
    ["skill", "add"],
  ]) {
    expect((await giga.failing.json([...args, long])).error.code, args.join(" ")).toMatch(/not_found|invalid_input/);
  }
});
