import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";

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
  if (existsSync(folder)) {
    throw new GigaError("conflict", say("cli.folderExists", { folder }));
  }
  const manifest = {
    name,
    private: true,
    type: "module",
    dependencies: { "@modelcontextprotocol/server": "^2.6.0", zod: "^4.2.0" },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  writeFileSync(join(folder, "server.js"), serverSource(name));
}
