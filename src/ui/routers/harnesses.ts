import * as z from "zod";
import { SandboxStatus } from "../../contracts/sandbox.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { HarnessStatus } from "../../execution/api.ts";
import { AddedHarness } from "../../harnesses/api.ts";
import { WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, refuseReplacing, route } from "./route.ts";

const Probe = WithEnvironment.extend({ id: z.string().optional().describe("Only this harness") });

export const harnessRoutes = {
  "GET /api/harnesses": route({
    summary: "The harnesses, and whether each one's program is installed",
    reply: pageOf(HarnessStatus),
    async handle(_, { harnesses, execution, environment }) {
      const env = await environment.get();
      return wholePage(
        await Promise.all(
          harnesses.list().map((harness) => execution.readiness.statusOf(harness, env, { probe: false })),
        ),
      );
    },
  }),
  "POST /api/harnesses/probe": route({
    summary: "Start each installed agent to learn its version, sign-in and models. No model is called",
    body: Probe,
    reply: pageOf(HarnessStatus),
    async handle({ body }, service) {
      const { harnesses, execution } = service;
      const env = await callerEnvironment(service, body);
      const chosen = body.id ? [harnesses.get(body.id)] : harnesses.list();
      return wholePage(
        await Promise.all(chosen.map((harness) => execution.readiness.statusOf(harness, env, { probe: true }))),
      );
    },
  }),
  "POST /api/harnesses": route({
    summary: "Register an ACP agent",
    body: WithEnvironment.extend(AddedHarness.shape),
    reply: HarnessStatus,
    async handle({ body: { env, ...added }, header }, { harnesses, execution, environment }) {
      refuseReplacing(header, added.id, harnesses.list());
      return execution.readiness.statusOf(harnesses.add(added), env ?? (await environment.get()), { probe: false });
    },
  }),
  "GET /api/sandbox": route({
    summary: "Whether the sandbox can start on this machine, and if not, how to mend that",
    query: z.object({ searchPath: z.string().optional().describe("The PATH to look on; by default, the service's") }),
    reply: SandboxStatus,
    handle: async ({ query: { searchPath } }, { execution, environment }) =>
      execution.readiness.sandbox(searchPath === undefined ? await environment.get() : { PATH: searchPath }),
  }),
  "DELETE /api/harnesses/{id}": route({
    summary: "Forget a registered agent",
    reply: z.object({ id: z.string() }),
    handle: ({ id }, { harnesses }) => ({ id: harnesses.remove(id).id }),
  }),
};
