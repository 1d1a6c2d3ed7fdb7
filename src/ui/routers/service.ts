import * as z from "zod";
import { CallerEnvironment } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { VERSION } from "../../core/version.ts";
import { route, type Service } from "./route.ts";

const Status = z.object({ pid: z.int(), version: z.string(), unfinishedRuns: z.int() });

function statusOf({ runtime }: Service): z.infer<typeof Status> {
  return { pid: process.pid, version: VERSION, unfinishedRuns: runtime.jobs().length };
}

export const serviceRoutes = {
  "GET /api/service": route({
    summary: "The service's process and version",
    reply: Status,
    openToRuns: true,
    handle: (_, service) => statusOf(service),
  }),
  "PUT /api/service/environment": route({
    summary: "Set the environment of runs whose request carries none",
    body: z.strictObject({
      env: CallerEnvironment,
      stayUp: z.boolean().optional().describe("Also stop exiting when idle"),
    }),
    reply: Status,
    handle({ body }, service) {
      service.environment.set(body.env);
      if (body.stayUp) service.lifetime.stayUp();
      return statusOf(service);
    },
  }),
  "POST /api/service/stop": route({
    summary: "Stop the service. Runs get a while to finish, and are then interrupted",
    body: z.strictObject({
      onlyIfIdle: z.boolean().optional(),
      graceSeconds: z.number().min(0).max(86_400).optional().describe("10 by default"),
    }),
    reply: Status,
    handle({ body }, service) {
      const status = statusOf(service);
      if (body.onlyIfIdle && (status.unfinishedRuns > 0 || service.native.terminals.isBusy())) {
        throw new GigaError(
          "service_unavailable",
          say("api.serviceBusy", { version: VERSION, runs: status.unfinishedRuns }),
        );
      }
      service.standbys.dismissAll();
      setImmediate(service.lifetime.end, "it was asked to", body.graceSeconds);
      return status;
    },
  }),
};
