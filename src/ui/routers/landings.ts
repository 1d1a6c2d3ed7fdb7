import * as z from "zod";
import { Landing, LandingOptions, MAX_CHANGES, SessionSource } from "../../contracts/landing.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { LandingProgress } from "../../review/api.ts";
import { FromProject, flag, folder, paging, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, rootOf, route } from "./route.ts";

export const landingRoutes = {
  "POST /api/landings": route({
    summary: "Queue sessions' changes to land on a branch, all of them or none. Honours Idempotency-Key",
    body: WithEnvironment.extend({
      ...LandingOptions.shape,
      changes: z.array(SessionSource).min(1).max(MAX_CHANGES),
      onto: z.string().max(250).optional().describe("By default, the branch that the sessions began from"),
      cwd: folder.optional().describe("Refuse a session of any other project than this folder's"),
    }),
    reply: pageOf(Landing),
    status: 202,
    storesKey: true,
    async handle({ body: { cwd, ...request }, header }, service) {
      const project = cwd && (await rootOf(service, { cwd }));
      const env = await callerEnvironment(service, request);
      const idempotencyKey = header("idempotency-key");
      return wholePage(await service.landings.add({ ...request, project, env, idempotencyKey }));
    },
  }),
  "GET /api/landings": route({
    summary: "Landings, newest first",
    query: z.object({
      cwd: folder.optional(),
      sessionId: z.string().optional(),
      active: flag.describe("Only those that the queue is still working on"),
      limit: paging.limit,
    }),
    reply: pageOf(Landing),
    openToRuns: "any-session",
    async handle({ query: { cwd, active, limit, ...query }, caller }, service) {
      const own = caller.kind === "run" ? service.sessions.get(caller.sessionId).project : undefined;
      const project = own ?? (cwd && (await rootOf(service, { cwd })));
      const sessionId = query.sessionId && service.sessions.resolve(query.sessionId).session.id;
      return wholePage(service.landings.list({ project, sessionId, active, limit }));
    },
  }),
  "GET /api/landings/{id}": route({
    summary: "One landing, with its checks and what it collides with",
    reply: Landing,
    handle: ({ id }, { landings }) => landings.get(id),
  }),
  "POST /api/landings/progress": route({
    summary: "Answers once these landings differ from the revision `after`, or none can go further",
    body: z.strictObject({ ids: z.array(z.string()).max(MAX_CHANGES), after: z.string().optional() }),
    reply: LandingProgress,
    handle: ({ body, signal }, { landings }) => landings.progress(body.ids, body.after, signal),
  }),
  "POST /api/landings/resume": route({
    summary: "Give an environment to the project's landings that lost theirs in a restart. Lists the unfinished ones",
    body: FromProject.extend({
      ids: z.array(z.string()).max(MAX_CHANGES).optional().describe("Only these. By default, all of them"),
    }),
    reply: pageOf(Landing),
    async handle({ body }, service) {
      const project = await rootOf(service, body);
      const env = await callerEnvironment(service, body);
      const asked = body.ids?.map(service.landings.get) ?? service.landings.list({ project, active: true });
      service.landings.takeOver(asked, env);
      return wholePage(service.landings.list({ project, active: true, limit: MAX_CHANGES }));
    },
  }),
  "POST /api/landings/{id}/cancel": route({
    summary: "Take a landing out of the queue. Its session keeps the change",
    reply: Landing,
    handle: ({ id }, { landings }) => landings.cancel(id),
  }),
};
