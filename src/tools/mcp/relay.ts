import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolRequestSchema,
  CallToolResultSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  ResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { McpRelay } from "../../contracts/extensions.ts";
import type { Action, Decision } from "../../contracts/permissions.ts";
import { newToken, sha256 } from "../../core/security.ts";
import { VERSION } from "../../core/version.ts";
import type { Connection } from "./connection.ts";

const READS = /^(resources\/(list|read|templates\/list)|prompts\/(list|get))$/;
const DAY_MS = 86_400_000;
const KEEP_ALIVE_MS = 10_000;

export interface Guard {
  approve(action: Action): Promise<Decision>;
  hides(server: string, tool: string): boolean;
}

function serverFor({ name, client }: Connection, guard: Guard): Server {
  const can = client.getServerCapabilities();
  const capabilities = { tools: {}, ...(can?.resources && { resources: {} }), ...(can?.prompts && { prompts: {} }) };
  const server = new Server({ name, version: VERSION }, { capabilities, instructions: client.getInstructions() ?? "" });
  server.setRequestHandler(ListToolsRequestSchema, async ({ params }) => {
    const page = can?.tools ? await client.listTools(params) : { tools: [] };
    return { ...page, tools: page.tools.filter((tool) => !guard.hides(name, tool.name)) };
  });
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params: { name: tool, arguments: given = {}, _meta } }, { signal, sendNotification }) => {
      let progress = 0;
      // An agent gives up on a silent call, and a person may take long to answer.
      const keepAlive = setInterval(() => {
        const progressToken = _meta?.progressToken;
        if (progressToken !== undefined) {
          sendNotification({ method: "notifications/progress", params: { progressToken, progress: ++progress } }).catch(
            () => clearInterval(keepAlive),
          );
        }
      }, KEEP_ALIVE_MS);
      try {
        const { allowed, reason } = await guard.approve({
          kind: "tool",
          target: `${name}/${tool}`,
          detail: JSON.stringify(given),
        });
        if (!allowed) {
          return {
            isError: true,
            content: [{ type: "text", text: `This call was not allowed. ${reason ?? ""}`.trim() }],
          };
        }
        return await client.request(
          { method: "tools/call", params: { name: tool, arguments: given } },
          CallToolResultSchema,
          { signal, timeout: DAY_MS },
        );
      } finally {
        clearInterval(keepAlive);
      }
    },
  );
  server.fallbackRequestHandler = async ({ method, params }, { signal }) => {
    if (!READS.test(method)) throw new McpError(ErrorCode.MethodNotFound, "Method not found");
    return client.request({ method, params }, ResultSchema, { signal });
  };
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
    const server = serverFor(connection, guard);
    const transport = new StreamableHTTPServerTransport();
    response.on("close", () => void server.close());
    server
      .connect(transport as Transport)
      .then(() => transport.handleRequest(request, response))
      .catch(() => response.destroy());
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
