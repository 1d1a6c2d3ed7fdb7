import * as z from "zod";
import { Automation } from "../../automation/api.ts";
import { Prompt } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { Task, TaskDetail, TaskDraft, TaskStatus } from "../../contracts/tasks.ts";
import { FromProject, folder } from "../schemas/parameters.ts";
import type { Caller } from "../security/access.ts";
import { backlogAt } from "./backlog.ts";
import { backlogOf, rootOf, route, type Service } from "./route.ts";

const Statuses = z
  .string()
  .transform((text) => text.split(",").map((name) => name.trim().toLowerCase()))
  .pipe(z.array(TaskStatus));

const InProject = z.strictObject({ cwd: folder });

/** An agent sees only its own run's project, wherever it says that it is. */
async function projectOf(service: Service, caller: Caller, place: { cwd: string }): Promise<string> {
  return caller.kind === "run" ? service.sessions.get(caller.sessionId).project : rootOf(service, place);
}

export const taskRoutes = {
  "GET /api/tasks": route({
    summary: "A project's backlog, oldest first",
    query: z.object({ cwd: folder, status: Statuses.optional().describe("One or several, with commas between") }),
    reply: pageOf(Task),
    openToRuns: true,
    async handle({ query, caller }, service) {
      const tasks = await service.automation.backlog(await projectOf(service, caller, query)).list();
      return wholePage(tasks.filter(({ status }) => query.status?.includes(status) ?? true));
    },
  }),
  "POST /api/tasks": route({
    summary: "Add a task. A backlog that is running takes it up",
    body: FromProject.extend(TaskDraft.shape),
    reply: TaskDetail,
    async handle({ body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return backlog.add(body, env);
    },
  }),
  "POST /api/task-proposals": route({
    summary: "Propose a task, which waits until a person approves it. It can choose no settings",
    body: InProject.extend(TaskDraft.pick({ prompt: true, title: true, after: true }).shape),
    reply: TaskDetail,
    openToRuns: true,
    async handle({ body, caller }, service) {
      const backlog = service.automation.backlog(await projectOf(service, caller, body));
      const sessionId = caller.kind === "run" ? caller.sessionId : null;
      return backlog.add({ ...body, settings: { literal: true } }, await service.environment.get(), { sessionId });
    },
  }),
  "GET /api/tasks/{id}": route({
    summary: "One task, with its prompt and its agent's answer",
    query: z.object({ cwd: folder }),
    reply: TaskDetail,
    handle: async ({ id, query }, service) => (await backlogOf(service, query)).get(id),
  }),
  "PATCH /api/tasks/{id}": route({
    summary: "Change the fields and settings that are given, and no others",
    body: FromProject.extend(TaskDraft.omit({ id: true }).partial().shape),
    reply: TaskDetail,
    async handle({ id, body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return backlog.edit(id, body, env);
    },
  }),
  "POST /api/tasks/{id}/approve": route({
    summary: "Let a task that an agent proposed run",
    body: InProject,
    reply: TaskDetail,
    async handle({ id, body }, service) {
      const backlog = await backlogOf(service, body);
      await backlog.approve([id]);
      return backlog.get(id);
    },
  }),
  "POST /api/tasks/{id}/redo": route({
    summary: "Do a task again, in the same conversation. Gives the start of the backlog that works on it",
    body: FromProject.extend({ message: Prompt.optional() }),
    reply: Automation,
    status: 202,
    async handle({ id, body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return backlog.redo(id, body.message, env);
    },
  }),
  "POST /api/tasks/{id}/drop": route({
    summary: "Take a task out, and rebuild the staging branch without it. Lists it, and those that come after it",
    body: FromProject,
    reply: pageOf(Task),
    async handle({ id, body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return wholePage(await backlog.drop(id, env));
    },
  }),
};
