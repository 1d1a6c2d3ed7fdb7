import * as z from "zod";
import {
  Automation,
  AutomationKind,
  AutomationView,
  evaluationOf,
  htmlReport,
  junitReport,
  requireKind,
} from "../../automation/api.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { folder, paging, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, rootOf, route } from "./route.ts";
import { sendText } from "./writer.ts";

export const automationRoutes = {
  "GET /api/automations": route({
    summary: "Started workflows, arenas, evaluations and scheduled tasks, newest first",
    query: z.object({ cwd: folder.optional(), kind: AutomationKind.optional(), limit: paging.limit }),
    reply: pageOf(Automation),
    async handle({ query: { cwd, kind, limit } }, service) {
      const project = cwd && (await rootOf(service, { cwd }));
      return wholePage(service.automation.engine.list({ project, kind, limit }));
    },
  }),
  "GET /api/automations/{id}": route({
    summary: "One of them, with its steps, candidates or results",
    reply: AutomationView,
    handle: ({ id }, { automation }) => automation.view(id),
  }),
  "GET /api/automations/{id}/progress": route({
    summary: "Answers once its revision is past `after`, or it has ended",
    query: z.object({ after: z.coerce.number<number>().int().default(-1) }),
    reply: Automation,
    handle: ({ id, query, signal }, { automation }) => automation.engine.changed(id, query.after, signal),
  }),
  "POST /api/automations/{id}/cancel": route({
    summary: "Stop it and all of its runs",
    reply: Automation,
    handle: ({ id }, { automation }) => automation.engine.cancel(id),
  }),
  "POST /api/automations/{id}/resume": route({
    summary: "Go on with one that was interrupted or canceled. Finished steps do not run again",
    body: WithEnvironment,
    reply: Automation,
    handle: async ({ id, body }, service) =>
      service.automation.engine.resume(id, await callerEnvironment(service, body)),
  }),
  "POST /api/automations/{id}/baseline": route({
    summary: "Make an evaluation's results the ones that later runs of it are compared with",
    reply: AutomationView,
    handle: ({ id }, { automation }) => automation.pinBaseline(id),
  }),
  "GET /api/automations/{id}/report": route({
    summary: "An evaluation's report",
    query: z.object({ format: z.enum(["json", "junit", "html"]).default("json") }),
    reply: AutomationView,
    streams: "application/octet-stream",
    handle({ id, query: { format } }, service) {
      const record = requireKind(service.automation.engine.get(id), "eval");
      if (format === "json") return service.automation.view(id);
      return sendText(
        "application/octet-stream",
        (format === "html" ? htmlReport : junitReport)(record, evaluationOf(service, record)),
      );
    },
  }),
};
