import type { Client } from "@modelcontextprotocol/client";
import * as z from "zod";

export const Inventory = z.object({
  server: z.string().describe("Its own name and version"),
  tools: z.array(z.object({ name: z.string(), description: z.string().optional(), inputSchema: z.unknown() })),
  resources: z.array(z.object({ uri: z.string(), name: z.string() })),
  prompts: z.array(z.object({ name: z.string(), description: z.string().optional() })),
});
export type Inventory = z.infer<typeof Inventory>;

export const ToolResult = z.object({
  content: z.array(z.looseObject({ type: z.string(), text: z.string().optional() })).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().default(false),
});
export type ToolResult = z.infer<typeof ToolResult>;

export async function inventoryOf(client: Client): Promise<Inventory> {
  const can = client.getServerCapabilities();
  const about = client.getServerVersion();
  const [tools, resources, prompts] = await Promise.all([
    can?.tools && client.listTools(),
    can?.resources && client.listResources(),
    can?.prompts && client.listPrompts(),
  ]);
  return Inventory.parse({
    server: about ? `${about.name} ${about.version}` : "",
    tools: tools?.tools ?? [],
    resources: resources?.resources ?? [],
    prompts: prompts?.prompts ?? [],
  });
}
