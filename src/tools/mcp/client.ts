import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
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

const MAX_PAGES = 100;

async function everyPage<Page extends { nextCursor?: string | undefined }>(
  offered: unknown,
  read: (params: { cursor?: string }) => Promise<Page>,
): Promise<Page[]> {
  const pages = offered ? [await read({})] : [];
  for (let cursor = pages[0]?.nextCursor; cursor && pages.length < MAX_PAGES; cursor = pages.at(-1)?.nextCursor) {
    pages.push(await read({ cursor }));
  }
  return pages;
}

export async function inventoryOf(client: Client): Promise<Inventory> {
  const can = client.getServerCapabilities();
  const about = client.getServerVersion();
  const [tools, resources, prompts] = await Promise.all([
    everyPage(can?.tools, (params) => client.listTools(params)),
    everyPage(can?.resources, (params) => client.listResources(params)),
    everyPage(can?.prompts, (params) => client.listPrompts(params)),
  ]);
  return Inventory.parse({
    server: `${about?.name} ${about?.version}`,
    tools: tools.flatMap((page) => page.tools),
    resources: resources.flatMap((page) => page.resources),
    prompts: prompts.flatMap((page) => page.prompts),
  });
}
