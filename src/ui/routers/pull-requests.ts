import * as z from "zod";
import { Automation, ProposedTasks } from "../../automation/api.ts";
import { Proposal, PullRequest } from "../../contracts/pull-requests.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { ProposeOptions, Task } from "../../contracts/tasks.ts";
import { FromProject, folder, WithEnvironment } from "../schemas/parameters.ts";
import { backlogAt } from "./backlog.ts";
import { callerEnvironment, rootOf, route } from "./route.ts";

export const pullRequestRoutes = {
  "POST /api/backlog/pull-request": route({
    summary: "Open one pull request for the staged tasks, or one for each. One that is open is brought up to date",
    body: FromProject.extend(ProposeOptions.shape),
    reply: ProposedTasks,
    async handle({ body, signal }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return backlog.propose({ ...body, env, signal });
    },
  }),
  "POST /api/backlog/pull-request/status": route({
    summary:
      "Ask the forge about the tasks' pull requests. A merged one accepts its tasks, and a closed one drops them",
    body: FromProject,
    reply: pageOf(Task),
    async handle({ body, signal }, service) {
      const { backlog, env } = await backlogAt(service, body);
      return wholePage(await backlog.pullRequestStatus({ env, signal }));
    },
  }),
  "POST /api/sessions/{id}/pull-request/status": route({
    summary: "Ask the forge for the session's pull request and its checks",
    body: WithEnvironment,
    reply: PullRequest,
    handle: async ({ id, body, signal }, service) =>
      service.pulls.ofSession(id, { signal, env: await callerEnvironment(service, body) }),
  }),
  "POST /api/sessions/{id}/pull-request/follow": route({
    summary: "Hand the failed CI jobs, conflicts and review comments of the session's pull request back to its agent",
    body: WithEnvironment,
    reply: z.object({ proposal: Proposal, following: Automation.nullable().describe("Null if it is no longer open") }),
    async handle({ id, body, signal }, service) {
      const env = await callerEnvironment(service, body);
      const { project, proposal } = await service.pulls.followSession(id, { env, signal });
      return { proposal, following: proposal.pullRequest?.isFollowed ? service.automation.follow(project, env) : null };
    },
  }),
  "GET /api/pull-requests": route({
    summary: "The project's pull requests as they were last seen, with what following has done",
    query: z.object({ cwd: folder }),
    reply: pageOf(Proposal),
    handle: async ({ query }, service) => wholePage(service.pulls.list(await rootOf(service, query))),
  }),
  "POST /api/pull-requests/unfollow": route({
    summary: "Stop following the project's pull requests. They stay open",
    body: z.strictObject({ cwd: folder, sessionId: z.string().optional().describe("Only this session's") }),
    reply: pageOf(Proposal),
    async handle({ body }, service) {
      const root = await rootOf(service, body);
      const sessionId = body.sessionId && service.sessions.resolve(body.sessionId).session.id;
      const own = sessionId
        ? service.pulls.list(root).filter(({ sessionIds }) => sessionIds.includes(sessionId))
        : undefined;
      return wholePage(await service.automation.backlog(root).unfollow(own?.map(({ id }) => id)));
    },
  }),
};
