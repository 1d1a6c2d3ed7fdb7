import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { connect } from "../../src/tools/mcp/connection.ts";
import { openRelay } from "../../src/tools/mcp/relay.ts";
import { test } from "../support/fixtures.ts";
import { STATELESS, serveOverHttp, serveStateless } from "../support/mcp.ts";
import { GIGA } from "../support/world.ts";

const MODES = ["legacy", { pin: "2026-07-28" }];

async function clientOn(transport, mode) {
  const client = new Client({ name: "agent", version: "1" }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

test("a local server with no `initialize` is called, and `giga mcp serve` takes a client with none", async ({
  world: { giga, env, repo },
}) => {
  await giga.json(["mcp", "add", "new", "--", ...STATELESS]);
  const serving = { command: process.execPath, args: [GIGA, "mcp", "serve"], env, cwd: repo.path };

  expect((await giga.json(["mcp", "call", "new", "echo", '{"message":"hi"}'])).content[0].text).toBe("Echo: hi");
  const client = await clientOn(new StdioClientTransport(serving), MODES[1]);
  expect((await client.callTool({ name: "list_tasks" })).content).toEqual([{ type: "text", text: "[]" }]);
});

test("the relay joins an agent of either revision to a server of either, under one policy", async () => {
  const urls = { old: await serveOverHttp(), new: await serveStateless() };
  const connections = await Promise.all(
    Object.entries(urls).map(([name, url]) =>
      connect({ name, url, headers: {}, env: {} }, { env: {} }, 30, { read: () => undefined }),
    ),
  );
  const approve = async ({ detail }) => ({ allowed: detail.includes("hi") });
  const relay = await openRelay(connections, { approve, hides: (_, tool) => tool !== "echo" });
  onTestFinished(() => relay.close());

  for (const { url, headers } of relay.endpoints) {
    for (const mode of MODES) {
      const agent = await clientOn(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), mode);
      const echo = async (message) => (await agent.callTool({ name: "echo", arguments: { message } })).content[0].text;
      const [{ uri }] = (await agent.listResources()).resources;

      expect((await agent.listTools()).tools).toMatchObject([{ name: "echo" }]);
      expect([await echo("hi"), await echo("no")]).toEqual(["Echo: hi", "This call was not allowed."]);
      expect((await agent.readResource({ uri })).contents).toMatchObject([{ uri }]);
    }
  }
});
