import * as z from "zod";
import { complaint } from "../../core/problems.ts";
import { folder, repeated } from "../schemas/parameters.ts";
import { History, readHistory } from "../streaming/history.ts";
import { sessionChanges, sessionEvents } from "../streaming/multiplex.ts";
import { eventStream } from "../streaming/sse.ts";
import { route, type Service } from "./route.ts";

const MAX_FOLLOWED = 32;

const Cursors = repeated
  .pipe(z.array(z.string().regex(/^\w+:\d{1,15}$/, complaint("complaint.streamPosition"))).max(MAX_FOLLOWED))
  .describe("SESSION:SEQ, for that session's events after the seq");

async function firstPage(
  { sessions, execution }: Service,
  { sessionId, cwd }: { sessionId?: string | undefined; cwd?: string | undefined },
): Promise<string> {
  if (sessionId) return `/sessions/${sessions.resolve(sessionId).session.id}`;
  const place = cwd ? await execution.sessions.locate(cwd).catch(() => undefined) : undefined;
  if (place?.session) return `/sessions/${place.session.id}`;
  return place?.project.isRepository ? `/?${new URLSearchParams({ project: place.project.root })}` : "/";
}

export const cockpitRoutes = {
  "POST /api/cockpit/links": route({
    summary: "Make a link that signs one browser in. It works once, within ten minutes",
    body: z.strictObject({
      sessionId: z.string().optional().describe("Open this session"),
      cwd: folder.optional().describe("Otherwise offer this folder's repository for a new session"),
    }),
    reply: z.object({ url: z.string() }),
    handle: async ({ body, header }, service) => ({
      url: `http://${header("host")}/sign-in?code=${service.browsers.invite(await firstPage(service, body))}`,
    }),
  }),
  "DELETE /api/cockpit/browsers": route({
    summary: "Sign every browser out",
    reply: z.object({ signedOut: z.literal(true) }),
    handle(_, { browsers }) {
      browsers.signOutAll();
      return { signedOut: true as const };
    },
  }),
  "GET /api/stream": route({
    summary: "One stream for all that changes: `ready`, `changed` with session ids, and followed sessions' `events`",
    internal: true,
    query: z.object({ follow: Cursors }),
    reply: z.never(),
    streams: "text/event-stream",
    handle:
      ({ query }, { sessions, automation, landings, review }) =>
      (response) => {
        const followed = query.follow.map((cursor) => {
          const [sessionId = "", seq] = cursor.split(":");
          return sessionEvents(sessions, sessionId, Number(seq));
        });
        const queue = { watch: (tell: (id: string) => void) => landings.watch(({ id }) => tell(id)) };
        const comments = { watch: (tell: (id: string) => void) => review.comments.watch(() => tell("comments")) };
        return eventStream(
          sessionChanges([sessions, automation.engine, queue, comments, { watch: automation.watchTasks }]),
          ...followed,
        )(response);
      },
  }),
  "GET /api/sessions/{id}/history": route({
    summary: "A session's events for display, a page at a time from the end",
    query: z.object({ before: z.coerce.number<number>().int().min(1).optional() }),
    reply: History,
    handle: ({ id, query }, { sessions }) => readHistory(sessions, sessions.resolve(id).session.id, query.before),
  }),
};
