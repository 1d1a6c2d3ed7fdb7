import * as z from "zod";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { ProjectConfig } from "../../contracts/settings.ts";
import { TrustState } from "../../projects/api.ts";
import { folder } from "../schemas/parameters.ts";
import { route, type Service } from "./route.ts";

const Project = z.object({
  root: z.string(),
  isRepository: z.boolean(),
  head: z.string().nullable(),
  branch: z.string().nullable(),
  config: ProjectConfig.describe("What is in effect: without the parts that need trust, until it is given"),
  trust: TrustState,
});

async function describe(
  { execution, projects, automation }: Service,
  cwd: string,
  act?: (root: string) => unknown,
): Promise<z.infer<typeof Project>> {
  const { project } = await execution.sessions.locate(cwd);
  act?.(project.root);
  // Trust is what turns a schedule on or off.
  if (act) await automation.scheduler.tick();
  return { ...project, ...projects.trust.policyOf(project.root) };
}

export const projectRoutes = {
  "GET /api/projects": route({
    summary: "The projects that have sessions",
    reply: pageOf(z.object({ root: z.string() })),
    handle: (_, { sessions }) => wholePage(sessions.projects().map((root) => ({ root }))),
  }),
  "GET /api/project": route({
    summary: "The project that holds a folder, with its settings and trust",
    query: z.object({ cwd: folder }),
    reply: Project,
    handle: ({ query }, service) => describe(service, query.cwd),
  }),
  "POST /api/project/trust": route({
    summary: "Trust what the project asks for now",
    body: z.strictObject({
      cwd: folder,
      digest: z.string().optional().describe("Refuse if it differs from what was shown"),
    }),
    reply: Project,
    handle: ({ body }, service) =>
      describe(service, body.cwd, (root) => service.projects.trust.grant(root, body.digest)),
  }),
  "DELETE /api/project/trust": route({
    summary: "Stop trusting the project",
    query: z.object({ cwd: folder }),
    reply: Project,
    handle: ({ query }, service) => describe(service, query.cwd, service.projects.trust.revoke),
  }),
};
