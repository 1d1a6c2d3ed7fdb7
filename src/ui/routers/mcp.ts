import * as z from "zod";
import type { McpPlace } from "../../contracts/extensions.ts";
import { McpServer } from "../../contracts/extensions.ts";
import { Rule } from "../../contracts/permissions.ts";
import { AbsolutePath, pageOf, wholePage } from "../../contracts/serialization.ts";
import { effectOn, Imported, Inventory, ToolResult } from "../../tools/api.ts";
import { FromFolder, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, refuseReplacing, route, type Service } from "./route.ts";

async function placeOf(service: Service, body: z.infer<typeof FromFolder>): Promise<McpPlace> {
  return {
    cwd: body.cwd ?? service.folder.scratch,
    env: await callerEnvironment(service, body),
    spawn: service.execution.processes.spawn,
  };
}

export const mcpRoutes = {
  "GET /api/mcp": route({
    summary: "The MCP servers that a run can be given",
    reply: pageOf(McpServer),
    handle: (_, { tools }) => wholePage(tools.registry.list()),
  }),
  "POST /api/mcp": route({
    summary: "Add an MCP server, or replace the one of this name. With `If-None-Match: *` it replaces none",
    body: McpServer,
    reply: McpServer,
    handle({ body, header }, { tools: { registry } }) {
      refuseReplacing(header, body.name, registry.list());
      return registry.add(body);
    },
  }),
  "PATCH /api/mcp/{id}/tools": route({
    summary:
      "Say whether an agent may call one tool, and leave the rest as it is. Null lets the run's permissions decide",
    body: z.strictObject({ tool: Rule.shape.pattern.unwrap(), effect: Rule.shape.effect.nullable() }),
    reply: McpServer,
    handle: ({ id, body }, { tools }) => tools.registry.setEffect(id, body.tool, body.effect),
  }),
  "POST /api/mcp/{id}/effects": route({
    summary: "What a server's profile says about each of these tools, also through a wildcard",
    internal: true,
    body: z.strictObject({ tools: z.array(z.string()) }),
    reply: z.record(z.string(), Rule.shape.effect.nullable()),
    handle({ id, body }, { tools }) {
      const server = tools.registry.get(id);
      return Object.fromEntries(body.tools.map((tool) => [tool, effectOn(server, tool) ?? null]));
    },
  }),
  "POST /api/mcp/import": route({
    summary: "Add the servers in a file, or in the agents' own configuration. None is started",
    body: FromFolder.extend({ file: AbsolutePath.optional(), dryRun: z.boolean().optional() }),
    reply: pageOf(Imported),
    handle: async ({ body }, service) =>
      wholePage(await service.tools.registry.import({ ...body, ...(await placeOf(service, body)) })),
  }),
  "DELETE /api/mcp/{id}": route({
    summary: "Remove an MCP server",
    reply: McpServer,
    handle({ id }, { tools }) {
      const removed = tools.registry.remove(id);
      tools.logins.forget(removed.name);
      return removed;
    },
  }),
  "POST /api/mcp/{id}/probe": route({
    summary: "Connect to a server, and list its tools, resources and prompts",
    body: FromFolder,
    reply: Inventory,
    handle: async ({ id, body }, service) => service.tools.probe(id, await placeOf(service, body)),
  }),
  "POST /api/mcp/{id}/call": route({
    summary: "Call one of a server's tools, unless it is denied",
    body: FromFolder.extend({ tool: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) }),
    reply: ToolResult,
    handle: async ({ id, body }, service) =>
      service.tools.call(id, body.tool, body.arguments, await placeOf(service, body)),
  }),
  "POST /api/mcp/{id}/login": route({
    summary: "Begin signing in to a remote server with OAuth. The user opens the address that this gives",
    body: WithEnvironment.extend({
      clientId: z.string().optional().describe("For a server that registers no clients itself"),
    }),
    reply: z.object({ url: z.string() }),
    handle: async ({ id, body }, service) => ({
      url: await service.tools.signIn(id, await callerEnvironment(service, body), body.clientId),
    }),
  }),
  "GET /api/mcp/{id}/login": route({
    summary: "Wait for a sign-in that was begun, and say whether there is a login",
    reply: z.object({ signedIn: z.boolean() }),
    handle: async ({ id }, { tools }) => ({ signedIn: await tools.logins.finished(tools.registry.get(id).name) }),
  }),
  "DELETE /api/mcp/{id}/login": route({
    summary: "Forget a server's login",
    reply: z.object({ name: z.string() }),
    handle({ id }, { tools }) {
      tools.logins.forget(tools.registry.get(id).name);
      return { name: id };
    },
  }),
};
