import * as z from "zod";
import { ArenaRequest, Automation, AutomationView } from "../../automation/api.ts";
import { Prompt } from "../../contracts/execution.ts";
import { FromProjectOrWorkers, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, placeOf, route } from "./route.ts";

export const arenaRoutes = {
  "POST /api/arenas": route({
    summary: "Give one task to several agents, from one base",
    body: ArenaRequest.extend(FromProjectOrWorkers.shape),
    reply: Automation,
    status: 202,
    handle: async ({ body: { cwd, env, on, ...request } }, service) =>
      service.automation.launch(await placeOf(service, { cwd, env, on }), (planner) => planner.arena(request)),
  }),
  "POST /api/arenas/{id}/follow-up": route({
    summary: "Send every candidate another prompt, and rank them again",
    body: WithEnvironment.extend({ prompt: Prompt }),
    reply: Automation,
    status: 202,
    handle: async ({ id, body }, service) =>
      service.automation.followUp(id, body.prompt, await callerEnvironment(service, body)),
  }),
  "POST /api/arenas/{id}/winner": route({
    summary: "Overrule the ranking",
    body: z.strictObject({ run: z.string().min(1).describe("A candidate's run or agent") }),
    reply: AutomationView,
    handle: ({ id, body }, { automation }) => automation.pickWinner(id, body.run),
  }),
};
