import * as z from "zod";
import { CheckResult, CommandRequest, Run, ShellCommand, WorkOrder } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { SessionChecks } from "../../execution/api.ts";
import { route } from "./route.ts";

const CommandOptions = CommandRequest.pick({ timeoutSeconds: true, noInput: true, untrusted: true, env: true });

export const commandRoutes = {
  "POST /api/sessions/{id}/checks": route({
    summary: "Run the session's checks again, or these, with no agent. Honours Idempotency-Key",
    body: CommandOptions.extend({
      checks: z.array(ShellCommand).min(1).max(50).optional(),
      setup: WorkOrder.shape.setup,
      prove: WorkOrder.shape.prove,
    }),
    reply: Run,
    status: 202,
    storesKey: true,
    handle: ({ id, body, header }, { execution }) =>
      execution.commands.start({ ...body, sessionId: id }, header("idempotency-key")),
  }),
  "GET /api/sessions/{id}/checks": route({
    summary: "The session's latest check results, and whether its files have changed since",
    reply: SessionChecks,
    openToRuns: true,
    handle: ({ id }, { execution }) => execution.commands.checksOf(id),
  }),
  "GET /api/runs/{id}/checks": route({
    summary: "Each check that a run made, oldest first, with the end of its output",
    reply: pageOf(CheckResult.extend({ output: z.string() })),
    handle: ({ id }, { execution }) => wholePage(execution.commands.outputOf(execution.runs.get(id))),
  }),
  "POST /api/sessions/{id}/commands": route({
    summary: "Run a program in the session's workspace, with its environment. Honours Idempotency-Key",
    body: CommandOptions.extend({ program: WorkOrder.shape.program.unwrap() }),
    reply: Run,
    status: 202,
    storesKey: true,
    handle: ({ id, body, header }, { execution }) =>
      execution.commands.start({ ...body, sessionId: id }, header("idempotency-key")),
  }),
};
