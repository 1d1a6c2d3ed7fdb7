import * as z from "zod";
import {
  AGENTS,
  ArenaRequest,
  Automation,
  AutomationView,
  type DefinitionType,
  EVALS,
  type Launching,
  Listed,
  Name,
  Schedule,
  WORKFLOWS,
  type WorkflowFile,
} from "../../automation/api.ts";
import { Prompt, ShellCommand } from "../../contracts/execution.ts";
import { ExtensionName } from "../../contracts/extensions.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import type { Environment } from "../../core/environment.ts";
import { promotionOf } from "../../review/api.ts";
import { folder, WithEnvironment } from "../schemas/parameters.ts";
import { validate } from "../schemas/requests.ts";
import { callerEnvironment, rootOf, route, type Service } from "./route.ts";

const InProject = WithEnvironment.extend({ cwd: folder });
const Anywhere = InProject.extend({
  on: ExtensionName.optional().describe("Do its runs on workers that have this label"),
});

async function launch(
  service: Service,
  body: z.infer<typeof Anywhere>,
  plan: (root: string, env: Environment) => Promise<Launching>,
): Promise<Automation> {
  const env = await callerEnvironment(service, body);
  return service.automation.engine.start({ ...(await plan(await rootOf(service, body), env)), on: body.on }, env);
}

export const automationRoutes = {
  "GET /api/definitions/{id}": route({
    summary: "A project's agents, workflows or evals, each with its text or its error",
    query: z.object({ cwd: folder }),
    reply: pageOf(Listed.extend({ inputs: z.array(z.object({ name: z.string(), default: z.string().optional() })) })),
    async handle({ id, query }, service) {
      const kind = validate(z.enum(["agents", "workflows", "evals"]), id);
      const type = { agents: AGENTS, workflows: WORKFLOWS, evals: EVALS }[kind] as DefinitionType<
        Partial<WorkflowFile>
      >;
      const listed = await service.automation.definitions.list(await rootOf(service, query), type);
      return wholePage(
        listed.map(({ definition, ...about }) => ({
          ...about,
          inputs: Object.entries(definition?.inputs ?? {}).map(([name, input]) => ({ name, default: input?.default })),
        })),
      );
    },
  }),
  "POST /api/runs/{id}/promote": route({
    summary: "Write an agent, workflow or eval file that does what this run did",
    body: z.strictObject({ kind: z.enum(["agents", "workflows", "evals"]), name: Name }),
    reply: z.object({ path: z.string() }),
    async handle({ id, body: { kind, name } }, service) {
      const run = service.execution.run(id);
      return {
        path: await service.automation.definitions.create(run.project, kind, name, promotionOf(service, run, kind)),
      };
    },
  }),
  "POST /api/workflows/{id}/start": route({
    summary: "Start a workflow, as its file is now",
    body: Anywhere.extend({ inputs: z.record(z.string(), z.string()).default({}) }),
    reply: Automation,
    status: 202,
    handle: ({ id, body }, service) =>
      launch(service, body, (root, env) => service.automation.planner.on(body.on).workflow(root, id, body.inputs, env)),
  }),
  "POST /api/arenas": route({
    summary: "Give one task to several agents, from one base",
    body: ArenaRequest.extend(Anywhere.shape),
    reply: Automation,
    status: 202,
    handle: ({ body: { cwd, env, on, ...request } }, service) =>
      launch(service, { cwd, env, on }, (root, given) => service.automation.planner.on(on).arena(root, request, given)),
  }),
  "POST /api/arenas/{id}/follow-up": route({
    summary: "Send every candidate another prompt, and rank them again",
    body: WithEnvironment.extend({ prompt: Prompt }),
    reply: Automation,
    status: 202,
    handle: async ({ id, body }, service) =>
      service.automation.followUp(id, body.prompt, await callerEnvironment(service, body)),
  }),
  "POST /api/arenas/{id}/winner": route({
    summary: "Overrule the ranking",
    body: z.strictObject({ run: z.string().min(1).describe("A candidate's run or agent") }),
    reply: AutomationView,
    handle: ({ id, body }, { automation }) => automation.pickWinner(id, body.run),
  }),
  "POST /api/evals/{id}/start": route({
    summary: "Start an evaluation",
    body: Anywhere.extend({
      agents: z.array(z.string()).min(1).optional(),
      repetitions: z.int().min(1).max(10_000).optional(),
    }),
    reply: Automation,
    status: 202,
    handle: ({ id, body }, service) =>
      launch(service, body, (root, env) => service.automation.planner.on(body.on).evaluation(root, id, body, env)),
  }),
  "POST /api/evals/from-git": route({
    summary: "Write an eval from the commits whose tests fail before them and pass after",
    body: InProject.extend({
      name: Name.default("from-git"),
      check: ShellCommand.optional(),
      commits: z.int().min(1).max(5000).default(200),
      cases: z.int().min(1).max(1000).default(20),
    }),
    reply: Automation,
    status: 202,
    handle: ({ body }, service) => launch(service, body, (root) => service.automation.planner.mining(root, body)),
  }),
  "GET /api/schedules": route({
    summary: "A project's schedules, with their next times and history",
    query: z.object({ cwd: folder }),
    reply: pageOf(Schedule),
    handle: async ({ query }, service) =>
      wholePage(await service.automation.scheduler.list(await rootOf(service, query))),
  }),
  "PATCH /api/schedules/{id}": route({
    summary: "Pause a schedule, or let it go on from now",
    body: z.strictObject({ cwd: folder, paused: z.boolean() }),
    reply: z.object({ name: z.string(), paused: z.boolean() }),
    async handle({ id, body }, service) {
      await service.automation.scheduler.pause(await rootOf(service, body), id, body.paused);
      return { name: id, paused: body.paused };
    },
  }),
  "POST /api/schedules/{id}/start": route({
    summary: "Run a schedule's work now",
    body: InProject,
    reply: Automation,
    status: 202,
    handle: async ({ id, body }, service) =>
      service.automation.scheduler.runNow(await rootOf(service, body), id, await callerEnvironment(service, body)),
  }),
};
