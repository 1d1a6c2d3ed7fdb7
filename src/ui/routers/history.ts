import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { Prompt, Run, SettingName } from "../../contracts/execution.ts";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import {
  Artifact,
  artifactsOf,
  Comparison,
  compare,
  handOff,
  Rewound,
  replay,
  Successor,
  SupportBundle,
  supportBundle,
  Undone,
  Updated,
} from "../../review/api.ts";
import { undoing, WithEnvironment } from "../schemas/parameters.ts";
import { route } from "./route.ts";

export const historyRoutes = {
  "POST /api/sessions/{id}/rewind": route({
    summary: "Take files and conversation back to the end of a run. With a session's id, drop its last turn",
    body: z.strictObject({
      before: z.boolean().default(false).describe("To just before the run instead"),
      dryRun: z.boolean().default(false).describe("Only say what would be taken back"),
    }),
    reply: Rewound,
    handle: ({ id, body }, { review }) => review.rewind(id, body),
  }),
  "DELETE /api/sessions/{id}/rewind": route({
    summary: "Undo a rewind, for the files and the conversation",
    query: undoing,
    reply: Undone,
    handle: ({ id, query }, { review }) => review.undoEdit(id, "rewind", query.undoId),
  }),
  "POST /api/sessions/{id}/update": route({
    summary: "Merge the base branch's new commits into the session",
    body: WithEnvironment.extend({
      from: z.string().min(1).optional(),
      resolve: z.boolean().optional().describe("Hand conflicts to the agent"),
    }),
    reply: Updated,
    handle: ({ id, body }, { review }) => review.update(id, body),
  }),
  "POST /api/sessions/{id}/handoff": route({
    summary: "Continue the session with another agent",
    body: Successor.extend({ agent: SettingName, prompt: Prompt.optional() }),
    reply: Run,
    status: 202,
    handle: ({ id, body }, service) => handOff(service, service.sessions.resolve(id).session, body),
  }),
  "POST /api/runs/{id}/replay": route({
    summary: "Run the same prompt from the same start, in a new session",
    body: Successor,
    reply: Run,
    status: 202,
    handle: ({ id, body }, service) => replay(service, service.execution.runs.getTurn(id), body),
  }),
  "GET /api/runs/{id}/comparison": route({
    summary: "Two runs side by side, and how their files differ",
    query: z.object({ with: z.string() }),
    reply: Comparison,
    handle: ({ id, query }, service) =>
      compare(service, service.execution.runs.getTurn(id), service.execution.runs.getTurn(query.with)),
  }),
  "GET /api/sessions/{id}/artifacts": route({
    summary: "What the session produced: its patch, a pull request draft, check output and new files",
    reply: pageOf(Artifact),
    handle: async ({ id }, service) =>
      wholePage(
        (await artifactsOf(service, service.sessions.resolve(id).session)).map(({ name, kind }) => ({ name, kind })),
      ),
  }),
  "GET /api/sessions/{id}/artifact": route({
    summary: "One artifact's content",
    query: z.object({ name: z.string() }),
    reply: z.never(),
    streams: "application/octet-stream",
    async handle({ id, query }, service) {
      const artifact = (await artifactsOf(service, service.sessions.resolve(id).session)).find(
        ({ name }) => name === query.name,
      );
      if (!artifact) {
        throw new GigaError("not_found", say("sessions.unknownArtifact", { name: query.name }));
      }
      const content = await artifact.open();
      return (response) =>
        pipeline(
          content,
          response.writeHead(200, { "content-type": "application/octet-stream", "x-content-type-options": "nosniff" }),
        );
    },
  }),
  "GET /api/support": route({
    summary: "A bundle for a bug report, with no prompt, code, path or secret",
    reply: SupportBundle,
    handle: (_, service) =>
      supportBundle(
        service,
        service.harnesses.list().flatMap(({ id, kind }) => (kind === "added" ? [] : id)),
      ),
  }),
};
