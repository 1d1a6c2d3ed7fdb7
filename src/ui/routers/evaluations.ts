import * as z from "zod";
import { Automation, Name } from "../../automation/api.ts";
import { ShellCommand } from "../../contracts/execution.ts";
import { FromProject, FromProjectOrWorkers } from "../schemas/parameters.ts";
import { placeOf, route } from "./route.ts";

export const evaluationRoutes = {
  "POST /api/evals/{id}/start": route({
    summary: "Start an evaluation",
    body: FromProjectOrWorkers.extend({
      agents: z.array(z.string()).min(1).optional(),
      repetitions: z.int().min(1).max(10_000).optional(),
    }),
    reply: Automation,
    status: 202,
    handle: async ({ id, body }, service) =>
      service.automation.launch(await placeOf(service, body), (planner) => planner.evaluation(id, body)),
  }),
  "POST /api/evals/from-git": route({
    summary: "Write an eval from the commits whose tests fail before them and pass after",
    body: FromProject.extend({
      name: Name.default("from-git"),
      check: ShellCommand.optional(),
      commits: z.int().min(1).max(5000).default(200),
      cases: z.int().min(1).max(1000).default(20),
    }),
    reply: Automation,
    status: 202,
    handle: async ({ body }, service) =>
      service.automation.launch(await placeOf(service, body), (planner) => planner.mining(body)),
  }),
};
