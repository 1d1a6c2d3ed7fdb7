import * as z from "zod";
import { Automation } from "../../automation/api.ts";
import { FromProjectOrWorkers } from "../schemas/parameters.ts";
import { placeOf, route } from "./route.ts";

export const workflowRoutes = {
  "POST /api/workflows/{id}/start": route({
    summary: "Start a workflow, as its file is now",
    body: FromProjectOrWorkers.extend({ inputs: z.record(z.string(), z.string()).default({}) }),
    reply: Automation,
    status: 202,
    handle: async ({ id, body }, service) =>
      service.automation.launch(await placeOf(service, body), (planner) => planner.workflow(id, body.inputs)),
  }),
};
