import { writeNewFolder } from "../files.ts";

const serverSource = (name: string): string => `import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

// Standard output carries the protocol, so log with console.error.
serveStdio(() => {
  const server = new McpServer({ name: ${JSON.stringify(name)}, version: "0.1.0" });
  server.registerTool(
    "count-words",
    { description: "Counts the words in a text.", inputSchema: z.object({ text: z.string() }) },
    ({ text }) => ({ content: [{ type: "text", text: String(text.match(/\\S+/g)?.length ?? 0) }] }),
  );
  return server;
});
`;

export function scaffoldServer(folder: string, name: string): void {
  const manifest = {
    name,
    private: true,
    type: "module",
    dependencies: { "@modelcontextprotocol/server": "^2.6.0", zod: "^4.2.0" },
  };
  writeNewFolder(folder, { "package.json": `${JSON.stringify(manifest, null, 2)}\n`, "server.js": serverSource(name) });
}
