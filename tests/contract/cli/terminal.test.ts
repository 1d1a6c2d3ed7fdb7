import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { longCommand, pidsWith } from "../../support/processes.ts";
import { openTerminal } from "../../support/terminal.ts";

test("a terminal asks inline about trust, commands and questions", async ({ giga, repo, world }) => {
  repo.commit({ ".giga/config.toml": 'checks = ["test -f a"]\n' });
  const terminal = openTerminal(world, ["run", "@shell touch a\n@shell touch b\n@question Which?", "--agent", "test"]);

  await terminal.answer("Trust it?", "y\r");
  await terminal.answer("Allow?", "y\r");
  await terminal.answer("Allow?", "no, not that one\r");
  await terminal.answer("Your answer", "2\r");

  expect(await terminal.exit).toBe(0);
  expect(terminal.screen()).toContain("denied: not that one");
  expect(terminal.screen()).toContain("answer: blue");
  expect(await giga.json(["show"])).toMatchObject({
    changedFiles: [{ path: "a" }],
    checks: [{ passed: true }],
  });
});

test("a question on the terminal goes away when it is answered elsewhere", async ({ giga, world }) => {
  const terminal = openTerminal(world, ["run", "@shell touch a", "--agent", "test"]);
  await terminal.answer("Allow?", "");

  await giga.json(["approve", (await giga.json(["inbox"])).items[0].id]);

  expect(await terminal.exit).toBe(0);
});

test("Ctrl-C cancels the run, during a command or at a question", async ({ giga, world }) => {
  const { command, marker } = longCommand();
  for (const [profile, cue] of [
    ["full", "Run sleep"],
    ["ask", "Allow?"],
  ]) {
    const terminal = openTerminal(world, ["run", `@shell ${command}`, "--agent", "test", "--permissions", profile]);

    await terminal.answer(cue, "\x03");

    expect([await terminal.exit, (await giga.json(["show"])).status, pidsWith(marker)]).toEqual([40, "canceled", []]);
  }
});

test("in chat, Ctrl-C stops the turn and the conversation goes on", async ({ world }) => {
  const terminal = openTerminal(world, ["chat", "--agent", "test"]);

  await terminal.answer("›", "@stream 1000 50\r");
  await terminal.answer("chunk 2", "\x03");
  await terminal.answer("›", '@pieces ["still ", "here"]\r');
  await terminal.answer("›", "\x04");

  expect(await terminal.exit).toBe(0);
  expect(terminal.screen()).toMatch(/canceled[\s\S]*still here/);
});

test("an agent's escape sequences do not reach the terminal", async ({ world }) => {
  const terminal = openTerminal(world, ["run", '@pieces ["a\\u001b", "]0;title\\u0007\\u001b[2J"]', "--agent", "test"]);

  await terminal.exit;

  expect(terminal.raw()).toContain("a␛]0;title␇␛[2J");
});

test("passthrough hands over the terminal, and one Ctrl-C arrives once", async ({ world }) => {
  const program = join(world.root, "bin", "gemini");
  writeFile(program, '#!/bin/sh\ntrap "echo INT" INT\ntest -t 0 -a -t 1 && echo terminal\nuntil read x; do :; done\n');
  chmodSync(program, 0o755);
  const terminal = openTerminal(world, ["gemini"], { PATH: join(world.root, "bin") });

  await terminal.answer("terminal", "\x03");
  await terminal.answer("INT", "\r");

  expect([await terminal.exit, terminal.screen().match(/INT/g)]).toEqual([0, ["INT"]]);
});
