import * as z from "zod";
import { InstallScope, PackageKind } from "../../contracts/plugins.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import {
  CatalogEntry,
  CatalogSource,
  ChangePlan,
  ChangeRequest,
  Confirmation,
  Installation,
  SourceStatus,
} from "../../integrations/api.ts";
import { FromFolder, paging, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, refuseReplacing, rootOf, route, type Service } from "./route.ts";

async function callerOf(service: Service, body: z.infer<typeof FromFolder>) {
  return { env: await callerEnvironment(service, body), root: body.cwd && (await rootOf(service, { cwd: body.cwd })) };
}

export const integrationRoutes = {
  "GET /api/catalog": route({
    summary: "Search every catalog, as last fetched",
    query: z.object({
      q: z.string().max(200).default(""),
      kind: PackageKind.optional(),
      limit: paging.limit,
      cursor: z.coerce.number<string>().int().min(0).optional(),
    }),
    reply: pageOf(CatalogEntry),
    handle: async ({ query }, { integrations }) => (await integrations()).catalog.search(query),
  }),
  "GET /api/catalog/sources": route({
    summary: "The catalogs, and how fresh each is",
    reply: pageOf(SourceStatus),
    handle: async (_, { integrations }) => wholePage((await integrations()).catalog.sources()),
  }),
  "POST /api/catalog/sources": route({
    summary: "Add a catalog, or replace the one of this name, and fetch it",
    body: WithEnvironment.extend(CatalogSource.shape),
    reply: pageOf(SourceStatus),
    async handle({ body: { env, ...source }, header }, service) {
      const { catalog } = await service.integrations();
      refuseReplacing(header, source.id, catalog.sources());
      catalog.addSource(source);
      return wholePage(await catalog.sync([source.id], await callerEnvironment(service, { env })));
    },
  }),
  "DELETE /api/catalog/sources/{id}": route({
    summary: "Remove a catalog. What was installed from it stays",
    reply: z.object({ id: z.string() }),
    async handle({ id }, { integrations }) {
      (await integrations()).catalog.removeSource(id);
      return { id };
    },
  }),
  "POST /api/catalog/sync": route({
    summary: "Fetch these catalogs, or all. One that fails keeps its last copy",
    body: WithEnvironment.extend({ ids: z.array(z.string()).default([]) }),
    reply: pageOf(SourceStatus),
    handle: async ({ body }, service) =>
      wholePage(await (await service.integrations()).catalog.sync(body.ids, await callerEnvironment(service, body))),
  }),
  "GET /api/integrations": route({
    summary: "What is installed",
    reply: pageOf(Installation),
    handle: async (_, { integrations }) => wholePage((await integrations()).installed()),
  }),
  "POST /api/integrations/preview": route({
    summary: "Show exactly what an install, update, enable, disable, remove or undo would change",
    body: FromFolder.extend(ChangeRequest.shape),
    reply: ChangePlan,
    handle: async ({ body }, service) => (await service.integrations()).preview(body, await callerOf(service, body)),
  }),
  "POST /api/integrations/apply": route({
    summary: "Carry out a previewed plan, all or nothing",
    body: z.strictObject({ digest: z.string() }),
    reply: ChangePlan,
    handle: async ({ body }, { integrations }) => (await integrations()).apply(body.digest),
  }),
  "POST /api/integrations/{id}/verify": route({
    summary: "Ask each agent whether it sees what was installed",
    body: FromFolder.extend({ scope: InstallScope.default("user") }),
    reply: pageOf(Confirmation),
    handle: async ({ id, body }, service) =>
      wholePage(await (await service.integrations()).verify(id, body.scope, await callerOf(service, body))),
  }),
};
