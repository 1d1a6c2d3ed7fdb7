import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { messagesOf } from "../../src/native/registry.ts";
import { REAL_AGENTS } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { skipWelcomes } from "../support/native.ts";
import { openTerminal } from "../support/terminal.ts";

async function typeInto(world, run, text) {
  skipWelcomes(world, run.workspace);
  const terminal = openTerminal(world, ["native", "open", run.sessionId]);
  // The earlier answer on the screen shows that the conversation has loaded.
  await terminal.answer("first-answer", "");
  const asked = () => world.model.requests.some(({ body }) => JSON.stringify(body).includes(text));
  // An agent may draw its history before it takes keys, and takes an Enter right behind text as part of a paste.
  const press = async (keys) => sleep(500, await terminal.answer("", keys));
  for (let tries = 0; !terminal.screen().includes(text) && tries < 40; tries++) {
    await press("\x15");
    await press(text);
  }
  for (let tries = 0; !asked() && tries < 120; tries++) await press("\r");
  return terminal;
}

test.for(REAL_AGENTS)(
  "a session goes into the terminal UI of %s, and what was said there comes back",
  async (agent, { giga, world }) => {
    // In the sandbox, these two have a folder of conversations that is not the user's.
    const isApart = agent === "codex" || agent === "opencode";
    const run = await giga.run(agent, "@say first-answer", ...(isApart ? ["--permissions", "sandbox"] : []));
    await typeInto(world, run, "medlar");
    const { native } = await (await giga.api()).call("GET /api/sessions/{id}", { id: run.sessionId });
    const home = agent === "opencode" ? `${run.workspace}.private/conversations/opencode` : native.snapshot.account;
    const said = async () => (await messagesOf(agent, home, run.workspace, native.id)).at(-1).text;
    await expect.poll(said).toBe("ok");
    expect((await giga.failing.run(agent, "hi", "--continue")).error.code).toBe("session_busy");
    world.worktreeOf(run).write("made-there.txt", "x");

    // With one of them, it is a crash that ends the terminal.
    await (agent === "claude" ? giga.kill() : giga.json(["terminal", "close"]));

    expect(await giga.json(["show", run.sessionId])).toMatchObject({
      prompt: "medlar",
      text: "ok",
      settings: { outside: true },
      changedFiles: [{ path: "made-there.txt" }],
    });
    expect((await giga.json(["ps", "--all"])).items).toHaveLength(2);
    expect((await giga.run(agent, "@recall", "--continue")).text).toContain("medlar");
    const starts = (await giga.events(run.sessionId)).filter(({ type }) => type === "agent.ready");
    expect(starts.at(-1).data.resumed).toBe(true);
  },
);
