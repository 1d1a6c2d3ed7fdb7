import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { McpRelay } from "../../contracts/extensions.ts";
import type { Action, Decision } from "../../contracts/permissions.ts";
import { DAY_MS } from "../../core/clock.ts";
import { newToken, sha256 } from "../../core/security.ts";
import { VERSION } from "../../core/version.ts";
import type { Connection } from "./connection.ts";

const RESOURCE_READS = ["resources/list", "resources/read", "resources/templates/list"] as const;
const PROMPT_READS = ["prompts/list", "prompts/get"] as const;
const KEEP_ALIVE_MS = 10_000;

export interface Guard {
  approve(action: Action): Promise<Decision>;
  hides(server: string, tool: string): boolean;
}

function serverFor({ name, client }: Connection, guard: Guard): Server {
  const can = client.getServerCapabilities();
  const capabilities = { tools: {}, ...(can?.resources && { resources: {} }), ...(can?.prompts && { prompts: {} }) };
  const server = new Server({ name, version: VERSION }, { capabilities, instructions: client.getInstructions() ?? "" });
  server.setRequestHandler("tools/list", async () => {
    const { tools } = can?.tools ? await client.listTools() : { tools: [] };
    return { tools: tools.filter((tool) => !guard.hides(name, tool.name)) };
  });
  server.setRequestHandler("tools/call", async ({ params: { name: tool, arguments: given = {}, _meta } }, context) => {
    const { signal, notify } = context.mcpReq;
    let progress = 0;
    // An agent gives up on a silent call, and a person may take long to answer.
    const keepAlive = setInterval(() => {
      const progressToken = _meta?.progressToken;
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress };
      notify({ method: "notifications/progress", params }).catch(() => clearInterval(keepAlive));
    }, KEEP_ALIVE_MS);
    try {
      const { allowed, reason } = await guard.approve({
        kind: "tool",
        target: `${name}/${tool}`,
        detail: JSON.stringify(given),
      });
      if (!allowed) {
        const text = `This call was not allowed. ${reason ?? ""}`.trim();
        return { isError: true, content: [{ type: "text", text }] };
      }
      const params = { name: tool, arguments: given };
      const options = { signal, timeout: DAY_MS };
      // Judging the result is the agent's business. But only `callTool` sends the headers that the new revision wants.
      return await (client.getProtocolEra() === "modern"
        ? client.callTool(params, options)
        : client.request({ method: "tools/call", params }, options));
    } finally {
      clearInterval(keepAlive);
    }
  });
  for (const method of [...(can?.resources ? RESOURCE_READS : []), ...(can?.prompts ? PROMPT_READS : [])]) {
    server.setRequestHandler(method, ({ params = {} }, { mcpReq: { signal } }) =>
      client.request({ method, params }, { signal }),
    );
  }
  return server;
}

/** Serves the connections to one agent on loopback, so that one policy holds whichever agent calls. */
export async function openRelay(connections: readonly Connection[], guard: Guard): Promise<McpRelay> {
  const token = newToken();
  const authorization = `Bearer ${token}`;
  const unseen = new Set(connections.map(({ name }) => name));
  const listener = createServer((request, response) => {
    const connection = connections.find(({ name }) => request.url === `/${name}`);
    if (!connection || sha256(request.headers.authorization ?? "") !== sha256(authorization)) {
      return void response.writeHead(404).end();
    }
    if (request.method !== "POST") return void response.writeHead(405, { allow: "POST" }).end();
    unseen.delete(connection.name);
    const handler = createMcpHandler(() => serverFor(connection, guard), { responseMode: "sse" });
    response.on("close", () => void handler.close());
    toNodeHandler(handler)(request, response).catch(() => response.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address() as AddressInfo;
  return {
    // The prefix keeps an agent's leave to call these from covering any of its own tools.
    endpoints: connections.map(({ name }) => ({
      name: `giga-${name}`,
      url: `http://127.0.0.1:${port}/${name}`,
      headers: { Authorization: authorization },
    })),
    secrets: [token, ...connections.flatMap(({ secrets }) => secrets)],
    unseen: () => [...unseen],
    isAlive: () => connections.every(({ client }) => client.transport !== undefined),
    async close() {
      listener.close().closeAllConnections();
      await Promise.all(connections.map((connection) => connection.close()));
    },
  };
}
