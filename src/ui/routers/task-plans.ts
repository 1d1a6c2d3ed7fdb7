import * as z from "zod";
import { PlanRequest, TaskPlan } from "../../contracts/task-plans.ts";
import { FromProject, folder } from "../schemas/parameters.ts";
import { backlogAt } from "./backlog.ts";
import { backlogOf, route } from "./route.ts";

const InProject = z.strictObject({ cwd: folder });

export const taskPlanRoutes = {
  "POST /api/backlog/plan": route({
    summary: "Have an agent propose tasks for a goal, answer its questions, or have it revise them",
    body: FromProject.extend(PlanRequest.shape),
    reply: TaskPlan,
    async handle({ body }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return backlog.planner.ask(body, env);
    },
  }),
  "GET /api/backlog/plan": route({
    summary: "The project's latest plan",
    query: z.object({ cwd: folder }),
    reply: z.object({ plan: TaskPlan.nullable() }),
    handle: async ({ query }, service) => ({ plan: (await backlogOf(service, query)).planner.get() }),
  }),
  "GET /api/backlog/plan/file": route({
    summary: "The plan's tasks as YAML that an import reads",
    query: z.object({ cwd: folder }),
    reply: z.object({ text: z.string() }),
    handle: async ({ query }, service) => ({ text: await (await backlogOf(service, query)).planner.asYaml() }),
  }),
  "POST /api/backlog/plan/stop": route({
    summary: "Stop the planning agent. What it proposed before stays",
    body: InProject,
    reply: z.object({ plan: TaskPlan.nullable() }),
    async handle({ body }, service) {
      const { planner } = await backlogOf(service, body);
      await planner.stop();
      return { plan: planner.get() };
    },
  }),
  "POST /api/backlog/plan/discard": route({
    summary: "Remove the plan, with those of its tasks that are not approved",
    body: InProject,
    reply: z.object({ removed: z.array(z.string()) }),
    handle: async ({ body }, service) => ({ removed: await (await backlogOf(service, body)).planner.discard() }),
  }),
};
