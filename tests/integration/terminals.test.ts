import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { WebSocket } from "ws";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { longCommand, pidsWith } from "../support/processes.ts";
import { openTerminal } from "../support/terminal.ts";
import { GIGA } from "../support/world.ts";

test("a shell opens in the worktree, detaches, reattaches with its scrollback, and passes on its exit code", async ({
  giga,
  world,
}) => {
  const run = await giga.run("echo", "hello");
  const first = openTerminal(world, ["terminal", "open"], { PS1: "ready>" });
  await first.answer(
    "ready>",
    `pwd; stty size; ${process.execPath} ${GIGA} rule add allow command ls >/dev/null; echo code$?\r`,
  );
  await first.answer("code0", "\x1d");
  expect([await first.exit, first.screen()]).toEqual([
    0,
    expect.stringMatching(new RegExp(`${run.workspace}\\s+24 200`)),
  ]);

  const second = openTerminal(world, ["terminal", "attach"]);
  await second.answer("code0", "exit 7\r");

  expect(await second.exit).toBe(7);
  expect((await giga.json(["terminal", "list"])).items).toMatchObject([{ status: "exited", exitCode: 7 }]);
});

test("a socket needs a fresh ticket, a flood stalls nobody, and a crash leaves no process and no false status", async ({
  giga,
}) => {
  await giga.run("echo", "hello");
  const { id } = await giga.json(["terminal", "open"]);
  const api = await giga.api();
  const ticket = async () => api.url + (await api.call("POST /api/terminals/{id}/tickets", { id })).path;
  const address = await ticket();
  await expect(once(new WebSocket(address, { origin: "http://127.0.0.1:1" }), "open")).rejects.toThrow();
  const socket = new WebSocket(address).on("error", () => {});
  await once(socket, "open");
  await expect(once(new WebSocket(address), "open")).rejects.toThrow("401");

  const { command, marker } = longCommand();
  let seen = 0;
  socket.on("message", (data) => {
    seen += data.length;
  });
  socket.send(JSON.stringify({ input: `nohup ${command} >/dev/null & yes\r` }));
  await expect.poll(() => seen).toBeGreaterThan(1_000_000);
  socket.pause();
  expect((await giga.run("echo", "meanwhile")).text).toBe("meanwhile");
  const [scrollback] = await once(
    new WebSocket(await ticket()).on("error", () => {}),
    "message",
  );
  expect([scrollback.length <= 512 * 1024, pidsWith(marker).length]).toEqual([true, 1]);

  await giga.kill();
  expect((await giga.json(["terminal", "list"])).items).toMatchObject([{ id, status: "interrupted" }]);
  expect(pidsWith(marker)).toEqual([]);
});

test("a resume that contradicts the launch snapshot is stopped", async ({ giga, world }) => {
  const run = await giga.run("codex", "hello");
  const refusal = async (args, env) => (await giga.failing.json(["native", "open", ...args], { env })).error?.message;

  expect(await refusal(["--agent", "claude"])).toContain("codex's, not claude's");
  expect(await refusal(["--model", "other"])).toContain("its model was scripted, and would be other");
  expect(await refusal([], { CODEX_HOME: world.home })).toContain("its account was");
  writeFile(join(world.home, "bin/codex"), "#!/bin/sh\necho codex-cli 0.9.0\n");
  chmodSync(join(world.home, "bin/codex"), 0o755);
  expect(await refusal([], { PATH: `${world.home}/bin:${world.env.PATH}` })).toContain("and would be 0.9.0");
  expect((await giga.run("codex", "@say free", "--session", run.sessionId)).text).toBe("free");
});
