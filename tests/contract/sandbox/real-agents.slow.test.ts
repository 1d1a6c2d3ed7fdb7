import { expect } from "vitest";
import { REAL_AGENTS } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { EVERYTHING } from "../../support/mcp.ts";
import { checkStory } from "./story.ts";
import { checkTable } from "./table.ts";

// Root is the harder case for the table, since no file's mode stops it.
test.for(REAL_AGENTS)("every cell of the table holds for %s", async (agent, { world }) => {
  await checkTable(world, agent);
});

test("every cell of the table holds for an ordinary user", async ({ world }) => {
  world.dropPrivileges();
  await checkTable(world, "test");
});

test.for(REAL_AGENTS)(
  "%s installs after one approval, tests, commits, follows up and is stopped",
  async (agent, { world }) => {
    world.dropPrivileges();
    await checkStory(world, agent);
  },
);

// Claude Code refuses some of its flags to root.
test.runIf(process.getuid() === 0)("claude does the same as root", async ({ world }) => {
  await checkStory(world, "claude");
});

test.for(REAL_AGENTS)(
  "%s reaches the gateway without asking, and an MCP server's tool asks",
  async (agent, { world }) => {
    const { giga, model } = world;
    await giga.json(["provider", "add", "local", "--protocol", "openai-chat", "--base-url", `${model.url}/v1`]);
    await giga.json(["mcp", "add", "tools", "--", ...EVERYTHING]);
    const flags = ["--permissions", "sandbox", "--provider", "local", "--model", "scripted", "--mcp", "tools"];

    const run = await giga.detach(agent, '@tool sum {"a":20,"b":22}\n@say done', ...flags);
    const request = await giga.request(run);
    expect(request.action).toMatchObject({ kind: "tool", target: "tools/get-sum" });
    await giga.json(["approve", request.id]);
    await giga.wait(run);

    const last = model.requests.findLast(({ body }) => body.tools);
    expect([last.url, JSON.stringify(last.body)]).toEqual(["/v1/chat/completions", expect.stringContaining("is 42")]);
  },
);
