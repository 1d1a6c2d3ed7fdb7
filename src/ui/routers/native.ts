import * as z from "zod";
import { NativeMessage } from "../../contracts/native.ts";
import { AbsolutePath, pageOf, wholePage } from "../../contracts/serialization.ts";
import type { Environment } from "../../core/environment.ts";
import { NativeListing, Terminal, TerminalRequest } from "../../native/api.ts";
import { paging, WithEnvironment } from "../schemas/parameters.ts";
import { callerEnvironment, rootOf, route, type Service } from "./route.ts";

const InProject = WithEnvironment.extend({ cwd: AbsolutePath });

const placeOf = (service: Service, body: z.infer<typeof InProject>): Promise<[string, Environment]> =>
  Promise.all([rootOf(service, body), callerEnvironment(service, body)]);

export const nativeRoutes = {
  "POST /api/native/discover": route({
    summary: "The project's conversations in Codex's, Claude Code's and Gemini CLI's own history, newest first",
    body: InProject.extend({ ...paging, q: z.string().max(1000).optional(), agent: z.string().optional() }),
    reply: NativeListing,
    handle: async ({ body }, service) => (await service.native.history()).list(...(await placeOf(service, body)), body),
  }),
  "POST /api/native/{id}/preview": route({
    summary: "One such conversation, redacted",
    body: InProject,
    reply: z.object({ agent: z.string(), id: z.string(), messages: z.array(NativeMessage) }),
    handle: async ({ id, body }, service) =>
      (await service.native.history()).transcript(...(await placeOf(service, body)), id),
  }),
  "POST /api/native/{id}/import": route({
    summary: "Make a session of it. A second import adds only the turns that are new",
    body: InProject,
    reply: z.object({ sessionId: z.string(), added: z.int() }),
    handle: async ({ id, body }, service) => service.native.import(...(await placeOf(service, body)), id),
  }),
  "GET /api/terminals": route({
    summary: "The terminals that are open, and the latest that ended",
    reply: pageOf(Terminal),
    handle: (_, { native }) => wholePage(native.terminals.list()),
  }),
  "POST /api/sessions/{id}/terminals": route({
    summary: "Open a shell, or the agent's own terminal UI, in the session's worktree",
    body: WithEnvironment.extend(TerminalRequest.shape),
    reply: Terminal,
    handle: async ({ id, body }, service) =>
      service.native.terminals.open(
        service.sessions.resolve(id).session.id,
        body,
        await callerEnvironment(service, body),
      ),
  }),
  "POST /api/terminals/{id}/tickets": route({
    summary:
      "The path of a WebSocket that works once. It sends output as bytes, and takes {input} or {cols, rows} as JSON",
    reply: z.object({ id: z.string(), path: z.string() }),
    handle: ({ id, caller }, { native: { terminals } }) => ({
      id: terminals.get(id).id,
      path: `/api/terminal-socket?ticket=${terminals.issueTicket(id, caller.kind === "user" ? caller.signedOut : undefined)}`,
    }),
  }),
  "DELETE /api/terminals/{id}": route({
    summary: "End a terminal and all that it started",
    reply: Terminal,
    handle: ({ id }, { native }) => native.terminals.close(id),
  }),
};
