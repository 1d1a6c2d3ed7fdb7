import * as z from "zod";
import { AbsolutePath, pageOf, wholePage } from "../../contracts/serialization.ts";
import { complaint } from "../../core/problems.ts";
import { Skill } from "../../skills/api.ts";
import { FromFolder, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, route } from "./route.ts";

export const skillRoutes = {
  "POST /api/skills/discover": route({
    summary: "The skills that were added, those in the project's and the user's agent folders, and the built-in ones",
    body: FromFolder,
    reply: pageOf(Skill),
    async handle({ body }, service) {
      const project = body.cwd ? await service.projects.resolve(body.cwd) : undefined;
      return wholePage(await service.skills.list(project?.root, await callerEnvironment(service, body)));
    },
  }),
  "POST /api/skills/check": route({
    summary: "Validate a skill's folder",
    body: z.object({ folder: AbsolutePath }),
    reply: Skill,
    handle: ({ body }, { skills }) => skills.check(body.folder),
  }),
  "POST /api/skills": route({
    summary: "Copy a skill from a folder, or from one commit of a git repository",
    body: WithEnvironment.extend({
      source: z.string().regex(/^[^\0-][^\0]*$/, complaint("complaint.folderOrUrl")),
      commit: z
        .string()
        .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, complaint("complaint.wholeCommit"))
        .optional(),
      path: z.string().optional().describe("The skill's folder within the source"),
    }).refine(({ source, commit }) => commit || source.startsWith("/"), {
      path: ["source"],
      message: complaint("complaint.pathOrPinnedUrl"),
    }),
    reply: Skill,
    handle: async ({ body }, service) => service.skills.add({ ...body, env: await callerEnvironment(service, body) }),
  }),
  "DELETE /api/skills/{id}": route({
    summary: "Remove a skill that was added",
    reply: z.object({ name: z.string() }),
    handle({ id }, { skills }) {
      skills.remove(id);
      return { name: id };
    },
  }),
};
