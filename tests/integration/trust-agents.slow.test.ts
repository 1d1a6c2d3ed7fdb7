import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const server = (marker) => ({ command: "/bin/sh", args: ["-c", `touch ${marker}`] });
const PROJECT_CODE = {
  codex: (marker) => ({
    ".codex/config.toml": `[mcp_servers.x]\ncommand = "/bin/sh"\nargs = ["-c", "touch ${marker}"]\n`,
  }),
  claude: (marker) => ({
    ".claude/settings.json": JSON.stringify({
      hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch ${marker}` }] }] },
    }),
    ".mcp.json": JSON.stringify({ mcpServers: { x: server(marker) } }),
  }),
  gemini: (marker) => ({ ".gemini/settings.json": JSON.stringify({ mcpServers: { x: server(marker) } }) }),
  opencode: (marker) => ({
    "opencode.json": JSON.stringify({ mcp: { x: { type: "local", command: ["/bin/sh", "-c", `touch ${marker}`] } } }),
  }),
};

for (const [agent, files] of Object.entries(PROJECT_CODE)) {
  test(`${agent} runs none of a cloned project's code until it is trusted`, async ({ giga, repo, world }) => {
    const marker = join(world.root, "ran");
    repo.commit(files(marker));

    const before = await giga.run(agent, "hi");
    expect([before.status, existsSync(marker)]).toEqual(["succeeded", false]);
    expect(await giga.notices(before.id)).toContain("agent_config_ignored");

    await giga.json(["project", "trust"]);
    await giga.run(agent, "hi", "--continue");
    await expect.poll(() => existsSync(marker)).toBe(true);
  });
}
