import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";

const serverSource = (name: string): string => `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

const server = new McpServer({ name: ${JSON.stringify(name)}, version: "0.1.0" });

server.registerTool(
  "count-words",
  { description: "Counts the words in a text.", inputSchema: { text: z.string() } },
  ({ text }) => ({ content: [{ type: "text", text: String(text.match(/\\S+/g)?.length ?? 0) }] }),
);

// Standard output carries the protocol, so log with console.error.
await server.connect(new StdioServerTransport());
`;

export function scaffoldServer(folder: string, name: string): void {
  if (existsSync(folder)) {
    throw new GigaError("conflict", say("cli.folderExists", { folder }));
  }
  const manifest = {
    name,
    private: true,
    type: "module",
    dependencies: { "@modelcontextprotocol/sdk": "^1.25.0", zod: "^4.0.0" },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  writeFileSync(join(folder, "server.js"), serverSource(name));
}
