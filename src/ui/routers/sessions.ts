import * as z from "zod";
import { SessionEvent } from "../../contracts/events.ts";
import { isFinal, MAX_TITLE_LENGTH } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { complaint } from "../../core/problems.ts";
import { Deleted } from "../../execution/api.ts";
import { actionsOf, RawRecord, renderMarkdown, Session, SessionDetail, SessionExport } from "../../sessions/api.ts";
import { flag, folder, paging } from "../schemas/parameters.ts";
import { sessionFrames } from "../streaming/session-frames.ts";
import { eventStream } from "../streaming/sse.ts";
import { projectIn, route } from "./route.ts";
import { sendText } from "./writer.ts";

const Title = z.string().trim().min(1, complaint("complaint.empty")).max(MAX_TITLE_LENGTH);
const Seq = z.coerce.number<number | string>().int().min(0);

function resumePoint(lastEventId: string | undefined, fallback: number): number {
  const seq = lastEventId ? Seq.safeParse(lastEventId).data : fallback;
  if (seq !== undefined) return seq;
  throw new GigaError("invalid_input", say("api.wrongEventId"));
}

export const sessionRoutes = {
  "GET /api/sessions": route({
    summary: "List and search sessions: pinned first, then by last activity",
    query: z.object({
      ...paging,
      q: z.string().max(1000).optional().describe("Words to find in titles, prompts and answers"),
      project: z.string().optional().describe("A project's root"),
      cwd: folder.optional(),
      archived: flag,
    }),
    reply: pageOf(Session),
    async handle({ query }, service) {
      const project = await projectIn(service, query);
      return sendText("application/json", service.sessions.sessionsJson({ ...query, project }));
    },
  }),
  "GET /api/candidates": route({
    summary: "The sessions that a command without an id could mean",
    query: z.object({ cwd: folder, purpose: z.enum(["latest", "active", "changed"]) }),
    reply: pageOf(Session),
    openToRuns: true,
    handle: async ({ query, caller }, { sessions, execution }) =>
      wholePage(
        caller.kind === "run"
          ? [sessions.get(caller.sessionId)]
          : await execution.sessions.candidates(query.cwd, query.purpose),
      ),
  }),
  "GET /api/sessions/{id}": route({
    summary: "Get a session, with the steps that its change allows and the reason for each that it does not",
    reply: SessionDetail,
    openToRuns: true,
    handle({ id }, { sessions, landings }) {
      const { session } = sessions.resolve(id);
      const isWorking = session.status !== null && !isFinal(session.status);
      const isInLandingQueue = landings.list({ sessionId: session.id, active: true, limit: 1 }).length > 0;
      return { ...session, actions: actionsOf(session, { isWorking, isInLandingQueue }) };
    },
  }),
  "PATCH /api/sessions/{id}": route({
    summary: "Rename, pin or archive a session",
    body: z.strictObject({ title: Title, pinned: z.boolean(), archived: z.boolean() }).partial(),
    reply: Session,
    async handle({ id, body }, { sessions, execution }) {
      const { session } = sessions.resolve(id);
      if (body.archived) await execution.previews.stop(session.id);
      return sessions.update(session.id, body);
    },
  }),
  "DELETE /api/sessions/{id}": route({
    summary: "Delete a session, after saving its worktree to a ref",
    reply: Deleted,
    handle: ({ id }, { automation, sessions }) => automation.sessions.remove(sessions.resolve(id).session.id),
  }),
  "POST /api/sessions/{id}/fork": route({
    summary: "Copy a session's history and files into a new one",
    body: z.strictObject({ title: Title.optional() }),
    reply: Session,
    handle: ({ id, body }, { sessions, execution }) => execution.sessions.fork(sessions.resolve(id).session.id, body),
  }),
  "GET /api/sessions/{id}/events": route({
    summary: "Page a session's events, or stream them with Accept: text/event-stream",
    query: z.object({
      after: Seq.optional().describe("Start after this seq"),
      cursor: Seq.optional().describe("The same, as a page's nextCursor"),
      limit: z.coerce.number<number>().int().min(1).max(10_000).default(1000),
    }),
    reply: pageOf(SessionEvent),
    streams: "text/event-stream",
    openToRuns: true,
    handle({ id, query, header }, { sessions }) {
      const { session } = sessions.resolve(id);
      const after = resumePoint(header("last-event-id"), query.cursor ?? query.after ?? 0);
      if (!header("accept")?.includes("text/event-stream")) {
        return sessions.eventPage(session.id, { after, limit: query.limit });
      }
      return eventStream(sessionFrames(sessions, session.id, after));
    },
  }),
  "GET /api/sessions/{id}/raw": route({
    summary: "The newest protocol records exchanged with the agent, redacted",
    query: z.object({ runId: z.string().optional() }),
    reply: pageOf(RawRecord),
    handle: ({ id, query: { runId } }, { sessions }) =>
      wholePage(
        sessions.rawRecords(sessions.resolve(id).session.id).filter((record) => !runId || record.runId === runId),
      ),
  }),
  "GET /api/sessions/{id}/export": route({
    summary: "Export a session as JSON or Markdown",
    query: z.object({ format: z.enum(["json", "markdown"]).default("json") }),
    reply: SessionExport,
    streams: "text/markdown",
    handle({ id, query }, { sessions }) {
      const exported = sessions.export(sessions.resolve(id).session.id);
      if (query.format === "json") return exported;
      return sendText("text/markdown; charset=utf-8", renderMarkdown(exported));
    },
  }),
};
