import * as z from "zod";
import { CallerEnvironment, Prompt, Run, RunRequest, RunStatus } from "../../contracts/execution.ts";
import { pageOf } from "../../contracts/serialization.ts";
import { flag, folder, paging, WithEnvironment } from "../schemas/parameters.ts";
import { projectIn, route } from "./route.ts";

export const runRoutes = {
  "POST /api/runs": route({
    summary: "Start a run. Answers once it is durable, and honours Idempotency-Key",
    body: RunRequest,
    reply: Run,
    status: 202,
    storesKey: true,
    handle: ({ body, header }, { execution }) => execution.runs.start(body, header("idempotency-key")),
  }),
  "POST /api/demo": route({
    summary: "Make a scratch repository and start the scripted demo agent on it",
    body: WithEnvironment,
    reply: Run,
    status: 202,
    handle: ({ body }, { execution }) => execution.runs.startDemo(body.env),
  }),
  "GET /api/runs": route({
    summary: "List runs, newest first",
    query: z.object({
      ...paging,
      q: z.string().max(1000).optional().describe("Words to find in prompts"),
      project: z.string().optional().describe("A project's root"),
      cwd: folder.optional(),
      sessionId: z.string().optional(),
      agent: z.string().optional(),
      status: RunStatus.optional(),
      active: flag,
    }),
    reply: pageOf(Run),
    openToRuns: true,
    async handle({ query, caller }, service) {
      const project = await projectIn(service, query);
      return service.execution.runs.list({
        ...query,
        project,
        sessionId: caller.kind === "run" ? caller.sessionId : query.sessionId,
      });
    },
  }),
  "GET /api/runs/{id}": route({
    summary: "Get a run, or a session's current run",
    reply: Run,
    openToRuns: true,
    handle: ({ id }, { execution }) => execution.runs.get(id),
  }),
  "PATCH /api/runs/{id}": route({
    summary: "Change the prompt of a queued run",
    body: z.strictObject({ prompt: Prompt }),
    reply: Run,
    handle: ({ id, body }, { execution }) => execution.controls.editQueued(execution.runs.get(id), body.prompt),
  }),
  "POST /api/runs/{id}/steer": route({
    summary: "Add a message to a run in progress",
    body: z.strictObject({ text: Prompt }),
    reply: Run,
    handle: ({ id, body }, { execution }) => execution.controls.steer(execution.runs.get(id), body.text),
  }),
  "POST /api/runs/{id}/cancel": route({
    summary: "Stop a run. Answers once its processes are gone",
    reply: Run,
    handle: ({ id }, { execution }) => execution.controls.cancel(execution.runs.get(id)),
  }),
  "POST /api/runs/{id}/environment": route({
    summary: "Give a run that waits for a usage limit the keys that a restart lost. Other keys are not taken",
    body: z.strictObject({ env: CallerEnvironment }),
    reply: Run,
    handle({ id, body }, { execution, environments }) {
      environments.offer(execution.runs.get(id).project, body.env);
      return execution.runs.get(id);
    },
  }),
  "POST /api/runs/{id}/retry": route({
    summary: "Run a finished run's prompt again, in the same session. One that waits for a usage limit is tried now",
    body: WithEnvironment,
    reply: Run,
    status: 202,
    handle: ({ id, body }, { execution }) => execution.controls.retry(execution.runs.get(id), body.env),
  }),
};
