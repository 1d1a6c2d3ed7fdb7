import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { COMMANDS } from "../../../src/cli/commands/table.ts";
import { SessionEvent } from "../../../src/contracts/events.ts";
import { writeFile } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { createRepository } from "../../support/repository.ts";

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
    const { code, stdout } = await giga.exec(["run", prompt, "--agent", "test", "--jsonl"]);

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
    const [{ code, stdout, stderr }, { error, exit }] = await Promise.all([giga.exec(args), giga.json(args)]);
    expect([args, code, exit, stdout]).toEqual([args, 2, 2, ""]);
    expect(stderr).toContain(`error: ${error.message}\n${error.remedy}\n`);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});

test("every command has help with an example, and needs no service for it", async ({ giga }) => {
  for (const name of Object.values(COMMANDS).flatMap(Object.keys)) {
    const { code, stdout } = await giga.exec(["help", name]);
    expect([name, code, stdout]).toEqual([name, 0, expect.stringMatching(/Examples:\n.*giga/)]);
  }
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

  expect(await giga.exec(["codex", "--json", "a b", "", "--help"], { env, input: "in" })).toMatchObject({
    code: 7,
    stdout: "[--json][a b][][--help]in",
    stderr: "oops\n",
  });
  expect((await giga.exec(["codex", "die"], { env })).signal).toBe("SIGTERM");
  const waiting = giga.start(["codex", "wait"], { env });
  await expect.poll(() => waiting.output.stdout).toBe("up\n");
  waiting.child.kill("SIGTERM");
  expect((await waiting.done).code).toBe(9);
  expect((await giga.exec(["claude"], { env: { PATH: world.root } })).code).toBe(127);
  expect((await giga.exec(["codex", "--version"])).stdout).toMatch(/^codex-cli \d/);
});
