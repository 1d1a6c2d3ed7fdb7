import * as z from "zod";
import { Prompt, Run } from "../../contracts/execution.ts";
import { settlesWithin } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { truncate } from "../../core/text.ts";
import { Task } from "../../execution/api.ts";
import type { Caller } from "../security/access.ts";
import { route } from "./route.ts";

function ownRun(caller: Caller): string {
  if (caller.kind === "run") return caller.runId;
  throw new GigaError("invalid_input", say("api.routeForAgents"));
}

export const delegationRoutes = {
  "POST /api/delegations": route({
    summary: "From inside a run, start a session with the same permissions or fewer",
    body: Task,
    reply: Run,
    status: 202,
    openToRuns: true,
    handle: ({ body, caller }, { execution }) => execution.delegation.start(ownRun(caller), body),
  }),
  "POST /api/delegations/{id}/messages": route({
    summary: "From inside a run, send a message to a session that it started",
    body: z.strictObject({ text: Prompt }),
    reply: Run,
    openToRuns: "any-session",
    handle: ({ id, body, caller }, { execution }) => execution.delegation.message(ownRun(caller), id, body.text),
  }),
  "GET /api/delegations/{id}": route({
    summary: "A session's current run and its messages. From inside a run, only in the same project",
    query: z.object({
      waitSeconds: z.coerce.number<number>().min(0).max(600).default(0).describe("For the run to end"),
    }),
    reply: z.object({ run: Run, messages: z.array(z.object({ role: z.string(), text: z.string() })) }),
    openToRuns: "any-session",
    async handle({ id, query, caller, signal }, { execution, sessions }) {
      const run = caller.kind === "run" ? execution.delegation.look(caller.runId, id) : execution.runs.get(id);
      await settlesWithin(execution.runs.finished(run.id, signal), query.waitSeconds * 1000);
      const messages = sessions
        .messages(run.sessionId)
        .slice(-50)
        .map(({ role, text }) => ({ role, text: truncate(text, 20_000) }));
      return { run: execution.runs.get(run.id), messages };
    },
  }),
};
