import * as z from "zod";
import { Automation, Schedule } from "../../automation/api.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { FromProject, folder } from "../schemas/parameters.ts";
import { callerEnvironment, rootOf, route } from "./route.ts";

export const scheduleRoutes = {
  "GET /api/schedules": route({
    summary: "A project's schedules, with their next times and history",
    query: z.object({ cwd: folder }),
    reply: pageOf(Schedule),
    handle: async ({ query }, service) =>
      wholePage(await service.automation.scheduler.list(await rootOf(service, query))),
  }),
  "PATCH /api/schedules/{id}": route({
    summary: "Pause a schedule, or let it go on from now",
    body: z.strictObject({ cwd: folder, paused: z.boolean() }),
    reply: z.object({ name: z.string(), paused: z.boolean() }),
    async handle({ id, body }, service) {
      await service.automation.scheduler.pause(await rootOf(service, body), id, body.paused);
      return { name: id, paused: body.paused };
    },
  }),
  "POST /api/schedules/{id}/start": route({
    summary: "Run a schedule's work now",
    body: FromProject,
    reply: Automation,
    status: 202,
    handle: async ({ id, body }, service) =>
      service.automation.scheduler.runNow(await rootOf(service, body), id, await callerEnvironment(service, body)),
  }),
};
