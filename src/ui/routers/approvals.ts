import * as z from "zod";
import { Prompt, Run } from "../../contracts/execution.ts";
import { AuditEntry, GrantScope, InboxItem, Rule, StoredRule } from "../../contracts/permissions.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { folder, paging, WithEnvironment } from "../schemas/parameters.ts";
import { personOf } from "../security/access.ts";
import { route } from "./route.ts";

const Resolved = z.object({ item: InboxItem, run: Run.nullable().describe("The run that an accepted plan started") });

export const approvalRoutes = {
  "GET /api/inbox": route({
    summary: "The approvals, questions and plans that wait for a person, oldest first",
    reply: pageOf(InboxItem),
    openToRuns: true,
    handle: ({ caller }, { runtime }) =>
      wholePage(runtime.inbox.list().filter((item) => caller.kind !== "run" || item.sessionId === caller.sessionId)),
  }),
  "POST /api/inbox/{id}/approve": route({
    summary: "Allow an action, or accept a plan and go on in edit mode",
    body: WithEnvironment.extend({ scope: GrantScope.default("once") }),
    reply: Resolved,
    handle: ({ id, body, caller }, { automation }) =>
      automation.respond(id, { person: personOf(caller)?.name, allowed: true, scope: body.scope }, body.env),
  }),
  "POST /api/inbox/{id}/deny": route({
    summary: "Refuse an action, dismiss a plan, or decline to answer",
    body: z.strictObject({ reason: z.string().max(10_000).optional() }),
    reply: Resolved,
    handle: ({ id, body, caller }, { automation }) =>
      automation.respond(id, { person: personOf(caller)?.name, allowed: false, reason: body.reason }),
  }),
  "POST /api/inbox/{id}/answer": route({
    summary: "Answer a question",
    body: z.strictObject({ text: Prompt }),
    reply: Resolved,
    handle: ({ id, body, caller }, { automation }) =>
      automation.respond(id, { person: personOf(caller)?.name, allowed: true, answer: body.text }),
  }),
  "GET /api/rules": route({
    summary: "The rules added by command, and the grants that have not expired",
    reply: pageOf(StoredRule),
    handle: (_, { runtime }) => wholePage(runtime.rules.list()),
  }),
  "POST /api/rules": route({
    summary: "Add a rule for one project or, without cwd, for all. It answers the waiting requests that it decides",
    body: Rule.extend({ cwd: folder.optional() }),
    reply: StoredRule,
    async handle({ body: { cwd, ...rule } }, { execution }) {
      const project = cwd ? (await execution.sessions.locate(cwd)).project.root : null;
      return execution.controls.addRule(rule, project);
    },
  }),
  "DELETE /api/rules/{id}": route({
    summary: "Remove a rule or revoke a grant",
    reply: StoredRule,
    handle: ({ id }, { runtime }) => runtime.rules.remove(id),
  }),
  "GET /api/audit": route({
    summary: "Every decision on an action and who made it, newest first",
    query: z.object({
      limit: paging.limit,
      cursor: z.coerce.number<string>().int().optional(),
      sessionId: z.string().optional(),
    }),
    reply: pageOf(AuditEntry),
    handle: ({ query }, { runtime, sessions }) =>
      runtime.audit.list({ ...query, sessionId: query.sessionId && sessions.resolve(query.sessionId).session.id }),
  }),
};
