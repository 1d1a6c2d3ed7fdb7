import * as z from "zod";
import { Automation } from "../../automation/api.ts";
import { FromProjectOrWorkers } from "../schemas/parameters.ts";
import { callerEnvironment, rootOf, route } from "./route.ts";

export const workflowRoutes = {
  "POST /api/workflows/{id}/start": route({
    summary: "Start a workflow, as its file is now",
    body: FromProjectOrWorkers.extend({ inputs: z.record(z.string(), z.string()).default({}) }),
    reply: Automation,
    status: 202,
    async handle({ id, body }, service) {
      const root = await rootOf(service, body);
      const env = await callerEnvironment(service, body);
      return service.automation.launch({ env, on: body.on }, (planner) => planner.workflow(root, id, body.inputs, env));
    },
  }),
};
