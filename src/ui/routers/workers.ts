import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { SessionEvent } from "../../contracts/events.ts";
import { Decision, StoredRule } from "../../contracts/permissions.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { Assignment, Commit, type HubLink, WorkerRequest, WorkerResult } from "../../execution/api.ts";
import { Welcome, WorkerReport } from "../../runtime/api.ts";
import { repeated } from "../schemas/parameters.ts";
import type { Caller } from "../security/access.ts";
import { route, type Service } from "./route.ts";
import type { Writer } from "./writer.ts";

const Done = z.object({ ok: z.literal(true) });
const done = (): z.infer<typeof Done> => ({ ok: true });

function linkOf({ caller }: { caller: Caller }, { execution }: Service): HubLink {
  if (caller.kind === "worker") return execution.remote.linkFor(caller.name);
  throw new GigaError("forbidden", say("api.routeForWorkers"));
}

const bytes =
  (content: Readable): Writer =>
  (response) =>
    pipeline(content, response.writeHead(200, { "content-type": "application/octet-stream" }));

export const workerRoutes = {
  "POST /api/worker/hello": route({
    summary: "For workers: report in, and learn the queues to take from",
    body: WorkerReport,
    reply: Welcome,
    handle: (request, service) => linkOf(request, service).hello(request.body),
  }),
  "POST /api/worker/runs/{id}/claim": route({
    summary: "For workers: take a queued run",
    body: z.object({ known: z.array(z.string()) }),
    reply: Assignment.nullable(),
    handle: (request, service) => linkOf(request, service).claim(request.id, request.body.known),
  }),
  "GET /api/worker/runs/{id}/base": route({
    summary: "For workers: the run's files, as a git bundle",
    query: z.object({ known: repeated.pipe(z.array(Commit)) }),
    reply: z.never(),
    streams: "application/octet-stream",
    handle: async (request, service) => bytes(await linkOf(request, service).base(request.id, request.query.known)),
  }),
  "GET /api/worker/runs/{id}/attachment": route({
    summary: "For workers: one of its attachments",
    query: z.object({ hash: z.string() }),
    reply: z.never(),
    streams: "application/octet-stream",
    handle: async (request, service) =>
      bytes(await linkOf(request, service).attachment(request.id, request.query.hash)),
  }),
  "POST /api/worker/runs/{id}/events": route({
    summary: "For workers: pass on its events. One that came before is dropped",
    body: z.object({
      events: z.array(SessionEvent as z.ZodType<SessionEvent, SessionEvent>),
      before: z.int().min(0).optional(),
    }),
    maxBodyBytes: 64 * 2 ** 20,
    reply: Done,
    handle: (request, service) =>
      linkOf(request, service).events(request.id, request.body.events, request.body.before).then(done),
  }),
  "GET /api/worker/runs/{id}/rules": route({
    summary: "For workers: the rules and grants that hold for it now",
    reply: z.array(StoredRule),
    handle: (request, service) => linkOf(request, service).rules(request.id),
  }),
  "POST /api/worker/runs/{id}/requests": route({
    summary: "For workers: put an approval or a question in the inbox, and wait a while for the answer",
    body: z.object({ key: z.string(), request: WorkerRequest }),
    reply: Decision.nullable(),
    handle: (request, service) => linkOf(request, service).ask(request.id, request.body.key, request.body.request),
  }),
  "GET /api/worker/runs/{id}/messages": route({
    summary: "For workers: wait a while for steering messages",
    query: z.object({ after: z.coerce.number<number>().int().min(0) }),
    reply: z.array(z.string()),
    handle: (request, service) => linkOf(request, service).messages(request.id, request.query.after),
  }),
  "PUT /api/worker/runs/{id}/bundle": route({
    summary: "For workers: send what it made, as a git bundle",
    query: z.object({ commit: Commit }),
    reply: Done,
    handle: (request, service) =>
      linkOf(request, service).upload(request.id, request.query.commit, request.upload).then(done),
  }),
  "POST /api/worker/runs/{id}/result": route({
    summary: "For workers: end it",
    body: WorkerResult,
    reply: Done,
    handle: (request, service) => linkOf(request, service).finish(request.id, request.body).then(done),
  }),
};
