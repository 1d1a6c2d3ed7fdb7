import * as z from "zod";
import { SettingName } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { complaint } from "../../core/problems.ts";
import {
  ConformanceReport,
  capabilityMatrix,
  checkConformance,
  conformanceReports,
  Phrases,
  PluginStatus,
} from "../../harnesses/api.ts";
import { WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, route } from "./route.ts";

export const sdkRoutes = {
  "GET /api/plugins": route({
    summary: "GigaLoom's own plugins, and why any was not loaded",
    reply: pageOf(PluginStatus),
    handle: (_, { plugins }) => wholePage(plugins.list()),
  }),
  "POST /api/plugins": route({
    summary: "Install an npm package as a plugin, and load it into the service",
    body: WithEnvironment.extend({
      package: z.string().regex(/^[^\s-][^\0]*$/, complaint("complaint.packageOrPath")),
    }),
    reply: PluginStatus,
    handle: async ({ body }, service) =>
      service.plugins.add(
        body.package,
        await callerEnvironment(service, body),
        service.harnesses.list().map(({ id }) => id),
      ),
  }),
  "DELETE /api/plugins/{id}": route({
    summary: "Remove a plugin",
    reply: z.object({ name: z.string() }),
    handle({ id }, { plugins }) {
      plugins.remove(id);
      return { name: id };
    },
  }),
  "POST /api/harnesses/{id}/conformance": route({
    summary: "Try an agent on all that GigaLoom relies on. This calls its model",
    body: WithEnvironment.extend({ phrases: Phrases.prefault({}), model: SettingName.nullable().default(null) }),
    reply: ConformanceReport,
    async handle({ id, body }, service) {
      const harness = service.harnesses.get(id);
      const env = await callerEnvironment(service, body);
      const { spawn } = service.execution.processes;
      return checkConformance(service.folder, { harness, env, spawn, model: body.model, phrases: body.phrases });
    },
  }),
  "GET /api/conformance": route({
    summary: "Each agent's latest conformance results, and the capability matrix made from them",
    reply: z.object({ reports: z.array(ConformanceReport), matrix: z.array(z.array(z.string())) }),
    handle(_, service) {
      const reports = conformanceReports(service.folder);
      return { reports, matrix: capabilityMatrix(reports) };
    },
  }),
  "POST /api/catalog/sources/{id}/conformance": route({
    summary: "Fetch and check a catalog's packages, and install none",
    body: WithEnvironment,
    reply: pageOf(z.object({ name: z.string(), problem: z.string().nullable() })),
    handle: async ({ id, body }, service) =>
      wholePage(await (await service.integrations()).conformance(id, await callerEnvironment(service, body))),
  }),
};
