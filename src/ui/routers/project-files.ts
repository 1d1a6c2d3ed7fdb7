import * as z from "zod";
import { DraftReport, ProjectFile, ProjectFilePath } from "../../automation/api.ts";
import { folder } from "../schemas/parameters.ts";
import { rootOf, route } from "./route.ts";

const place = { cwd: folder, path: ProjectFilePath };

export const projectFileRoutes = {
  "GET /api/project/file": route({
    summary: "The project's settings, or one of its agents, workflows, schedules and evals, as text to edit",
    query: z.object(place),
    reply: ProjectFile,
    handle: async ({ query }, service) => service.automation.editing.read(await rootOf(service, query), query.path),
  }),
  "POST /api/project/file/check": route({
    summary: "Find the fault in a text for such a file, or show its steps or next times. Nothing is written",
    internal: true,
    body: z.strictObject({ ...place, text: z.string() }),
    reply: DraftReport,
    handle: async ({ body }, service) =>
      service.automation.editing.check(await rootOf(service, body), body.path, body.text),
  }),
  "PUT /api/project/file": route({
    summary: "Write such a file, unless it has a fault or was changed meanwhile",
    body: z.strictObject({ ...place, text: z.string(), expect: ProjectFile.shape.digest }),
    reply: ProjectFile,
    async handle({ body }, service) {
      const { editing, scheduler } = service.automation;
      const saved = await editing.save(await rootOf(service, body), body.path, body.text, body.expect);
      await scheduler.tick();
      return saved;
    },
  }),
  "DELETE /api/project/file": route({
    summary: "Delete such a file, unless it was changed meanwhile",
    query: z.object({ ...place, expect: z.string() }),
    reply: ProjectFile,
    handle: async ({ query }, service) =>
      service.automation.editing.remove(await rootOf(service, query), query.path, query.expect),
  }),
};
