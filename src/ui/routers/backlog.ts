import * as z from "zod";
import { Automation, StartRequest, startDemoBacklog } from "../../automation/api.ts";
import { Rehearsal } from "../../contracts/rehearsal.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { htmlTaskReport, markdownReport } from "../../contracts/task-report.ts";
import { AcceptOptions, Decision, Imported, MAX_TASKS, Task, TaskReport, TaskSettings } from "../../contracts/tasks.ts";
import { FromProject, folder, WithEnvironment } from "../schemas/parameters.ts";
import { backlogOf, callerEnvironment, route, type Service } from "./route.ts";
import { sendText } from "./writer.ts";

const MAX_IMPORT_BYTES = 32 * 1024 * 1024;

export async function backlogAt(service: Service, request: z.infer<typeof FromProject>) {
  const backlog = await backlogOf(service, request);
  return { backlog, env: await callerEnvironment(service, request) };
}

export const backlogRoutes = {
  "POST /api/backlog/import": route({
    summary: "Add the tasks of a Markdown checklist, a YAML file or the forge's open issues. Known ones are skipped",
    body: FromProject.extend({
      source: z.union([
        z.strictObject({
          name: z.string().min(1).describe("The file's name"),
          path: z.string().startsWith("/").optional().describe("Its real path, which tells files of one name apart"),
          text: z.string(),
        }),
        z.strictObject({ labels: z.array(z.string().min(1)).max(20).describe("The issues that have all of these") }),
      ]),
      settings: TaskSettings.default({}),
      dryRun: z.boolean().default(false).describe("Say what would be added, and add nothing"),
    }),
    reply: Imported,
    maxBodyBytes: MAX_IMPORT_BYTES,
    async handle({ body, signal }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return backlog.import(body.source, { settings: body.settings, isDryRun: body.dryRun }, { env, signal });
    },
  }),
  "POST /api/backlog/approve": route({
    summary: "Let tasks that an agent proposed run: all of those named, or none",
    body: z.strictObject({ cwd: folder, tasks: z.union([z.array(z.string()).max(MAX_TASKS), z.literal("all")]) }),
    reply: pageOf(Task),
    handle: async ({ body }, service) => wholePage(await (await backlogOf(service, body)).approve(body.tasks)),
  }),
  "POST /api/backlog/start": route({
    summary: "Work through the backlog. With no option or the same ones, a start that has not finished goes on",
    body: FromProject.extend(StartRequest.shape),
    reply: Automation,
    status: 202,
    async handle({ body }, service) {
      const { cwd, env: given, ...options } = body;
      const { backlog, env } = await backlogAt(service, { cwd, env: given });
      return backlog.start(options, env);
    },
  }),
  "POST /api/backlog/rehearse": route({
    summary: "Run set-up, the checks and the commit hooks on the base as a start would, and give no agent a task",
    body: FromProject.extend(StartRequest.shape),
    reply: Rehearsal,
    async handle({ body, signal }, service) {
      const { cwd, env: given, ...options } = body;
      const { backlog, env } = await backlogAt(service, { cwd, env: given });
      return backlog.rehearse(options, { env, signal });
    },
  }),
  "POST /api/backlog/stop": route({
    summary: "Stop the backlog. Lists the tasks that were at work, which the next start goes on with",
    body: z.strictObject({ cwd: folder }),
    reply: pageOf(Task),
    handle: async ({ body }, service) => wholePage(await (await backlogOf(service, body)).stop()),
  }),
  "GET /api/backlog/report": route({
    summary: "What needs a person, what is staged, and what failed",
    query: z.object({ cwd: folder, format: z.enum(["json", "markdown", "html"]).default("json") }),
    reply: TaskReport,
    streams: "application/octet-stream",
    async handle({ query }, service) {
      const report = await (await backlogOf(service, query)).report();
      if (query.format === "json") return report;
      return sendText("application/octet-stream", (query.format === "html" ? htmlTaskReport : markdownReport)(report));
    },
  }),
  "POST /api/backlog/accept": route({
    summary: "Land staged tasks on the base branch through the queue, with those that they come after",
    body: FromProject.extend({
      tasks: z.array(z.string()).max(MAX_TASKS).default([]).describe("By default all that are not flagged"),
      ...AcceptOptions.shape,
    }),
    reply: pageOf(Task),
    async handle({ body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return wholePage(await backlog.accept(body.tasks, body, env));
    },
  }),
  "POST /api/backlog/decide": route({
    summary: "Accept or drop exactly these tasks, and answer before the queue has done it",
    internal: true,
    body: FromProject.extend(Decision.shape),
    reply: pageOf(Task),
    status: 202,
    async handle({ body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return wholePage(backlog.decide(body, env));
    },
  }),
  "POST /api/backlog/demo": route({
    summary: "Start a small backlog with the scripted agent, on a scratch repository",
    body: WithEnvironment,
    reply: Automation,
    status: 202,
    handle: async ({ body }, service) => startDemoBacklog(service, await callerEnvironment(service, body)),
  }),
};
