import * as z from "zod";
import { AttentionItem } from "../../automation/api.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { reportUsage, Timeline, timelineOf, UsageReport } from "../../diagnostics/api.ts";
import { folder } from "../schemas/parameters.ts";
import { projectIn, route } from "./route.ts";

export const activityRoutes = {
  "GET /api/attention": route({
    summary: "What needs a person: agents that wait, then failures, then finished work not yet seen",
    reply: pageOf(AttentionItem),
    handle: (_, service) => wholePage(service.automation.attention()),
  }),
  "POST /api/attention/seen": route({
    summary: "Mark failures and finished work as seen",
    body: z.strictObject({ ids: z.array(z.string()).max(1000).optional().describe("Runs or sessions; all without") }),
    reply: z.object({ runIds: z.array(z.string()) }),
    handle: ({ body }, service) => ({ runIds: service.automation.markSeen(body.ids) }),
  }),
  "GET /api/runs/{id}/timeline": route({
    summary: "Where a run's time went: the queue, each phase, tool calls, checks and waits for a person",
    reply: Timeline,
    handle: ({ id }, service) => timelineOf(service, service.execution.runs.get(id)),
  }),
  "GET /api/usage": route({
    summary: "Runs, tokens and cost by day, agent and project",
    query: z.object({
      days: z.coerce.number<number>().int().min(1).max(3660).default(30),
      timeZone: z.string().optional().describe("Where days begin; by default, the service's zone"),
      project: z.string().optional().describe("A project's root"),
      cwd: folder.optional(),
      agent: z.string().optional(),
    }),
    reply: UsageReport,
    handle: async ({ query }, service) => reportUsage(service, { ...query, project: await projectIn(service, query) }),
  }),
};
