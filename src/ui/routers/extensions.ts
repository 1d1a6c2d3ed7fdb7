import * as z from "zod";
import type { McpPlace } from "../../contracts/extensions.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { Skill } from "../../skills/api.ts";
import { Imported, Inventory, McpServer, ToolResult } from "../../tools/api.ts";
import { AbsolutePath, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, route, type Service } from "./route.ts";

const Place = WithEnvironment.extend({ cwd: AbsolutePath.optional() });

async function placeOf(service: Service, body: z.infer<typeof Place>): Promise<McpPlace> {
  return {
    cwd: body.cwd ?? service.folder.scratch,
    env: await callerEnvironment(service, body),
    spawn: service.execution.spawn,
  };
}

export const extensionRoutes = {
  "GET /api/mcp": route({
    summary: "The MCP servers that a run can be given",
    reply: pageOf(McpServer),
    handle: (_, { tools }) => wholePage(tools.registry.list()),
  }),
  "POST /api/mcp": route({
    summary: "Add an MCP server, or replace the one of this name",
    body: McpServer,
    reply: McpServer,
    handle: ({ body }, { tools }) => tools.registry.add(body),
  }),
  "POST /api/mcp/import": route({
    summary: "Add the servers in a file, or in the agents' own configuration. None is started",
    body: Place.extend({ file: AbsolutePath.optional(), dryRun: z.boolean().optional() }),
    reply: pageOf(Imported),
    handle: async ({ body }, service) =>
      wholePage(service.tools.registry.import({ ...body, ...(await placeOf(service, body)) })),
  }),
  "DELETE /api/mcp/{id}": route({
    summary: "Remove an MCP server",
    reply: McpServer,
    handle: ({ id }, { tools }) => tools.registry.remove(id),
  }),
  "POST /api/mcp/{id}/probe": route({
    summary: "Connect to a server, and list its tools, resources and prompts",
    body: Place,
    reply: Inventory,
    handle: async ({ id, body }, service) => service.tools.probe(id, await placeOf(service, body)),
  }),
  "POST /api/mcp/{id}/call": route({
    summary: "Call one of a server's tools",
    body: Place.extend({ tool: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) }),
    reply: ToolResult,
    handle: async ({ id, body }, service) =>
      service.tools.call(id, body.tool, body.arguments, await placeOf(service, body)),
  }),
  "POST /api/skills/discover": route({
    summary: "The skills that were added, those in the project's and the user's agent folders, and the built-in ones",
    body: Place,
    reply: pageOf(Skill),
    async handle({ body }, service) {
      const project = body.cwd ? await service.projects.resolve(body.cwd) : undefined;
      return wholePage(await service.skills.list(project?.root, await callerEnvironment(service, body)));
    },
  }),
  "POST /api/skills/check": route({
    summary: "Validate a skill's folder",
    body: z.object({ folder: AbsolutePath }),
    reply: Skill,
    handle: ({ body }, { skills }) => skills.check(body.folder),
  }),
  "POST /api/skills": route({
    summary: "Copy a skill from a folder, or from one commit of a git repository",
    body: WithEnvironment.extend({
      source: z.string().regex(/^[^\0-][^\0]*$/, "must be a folder or a git URL"),
      commit: z
        .string()
        .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a whole commit id")
        .optional(),
      path: z.string().optional().describe("The skill's folder within the source"),
    }).refine(({ source, commit }) => commit || source.startsWith("/"), {
      path: ["source"],
      message: "must be an absolute path, or a git URL with a commit",
    }),
    reply: Skill,
    handle: async ({ body }, service) => service.skills.add({ ...body, env: await callerEnvironment(service, body) }),
  }),
  "DELETE /api/skills/{id}": route({
    summary: "Remove a skill that was added",
    reply: z.object({ name: z.string() }),
    handle({ id }, { skills }) {
      skills.remove(id);
      return { name: id };
    },
  }),
};
