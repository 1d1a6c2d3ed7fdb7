import * as z from "zod";
import { DefinitionListing, Name } from "../../automation/api.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { promotionOf } from "../../review/api.ts";
import { folder } from "../schemas/parameters.ts";
import { validate } from "../schemas/requests.ts";
import { rootOf, route } from "./route.ts";

const Kind = z.enum(["agents", "workflows", "evals"]);

export const definitionRoutes = {
  "GET /api/definitions/{id}": route({
    summary: "A project's agents, workflows or evals, each with its text or its error",
    query: z.object({ cwd: folder }),
    reply: pageOf(DefinitionListing),
    async handle({ id, query }, service) {
      const kind = validate(Kind, id);
      const root = await rootOf(service, query);
      return wholePage(await service.automation.listDefinitions(root, kind));
    },
  }),
  "POST /api/runs/{id}/promote": route({
    summary: "Write an agent, workflow or eval file that does what this run did",
    body: z.strictObject({ kind: Kind, name: Name }),
    reply: z.object({ path: z.string() }),
    async handle({ id, body: { kind, name } }, service) {
      const run = service.execution.runs.getTurn(id);
      const definition = promotionOf(service, run, kind);
      return { path: await service.automation.definitions.create(run.project, kind, name, definition) };
    },
  }),
};
