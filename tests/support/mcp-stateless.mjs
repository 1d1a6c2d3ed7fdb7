import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

export function statelessServer() {
  const server = new McpServer({ name: "stateless", version: "1" });
  // Over HTTP, the server refuses a call that does not repeat this argument in a header.
  const inputSchema = z.object({ message: z.string().meta({ "x-mcp-header": "Message" }) });
  server.registerTool("echo", { inputSchema }, ({ message }) => ({
    content: [{ type: "text", text: `Echo: ${message}` }],
  }));
  server.registerResource("note", "note://one", {}, ({ href }) => ({ contents: [{ uri: href, text: "One" }] }));
  return server;
}

if (process.argv[2] === "stdio") serveStdio(statelessServer, { legacy: "reject" });
