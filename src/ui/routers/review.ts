import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { portableEnvironment } from "../../core/environment.ts";
import { Deleted } from "../../execution/api.ts";
import { Applied, Diff, DiffScope, Dropped, DropRequest, Undone } from "../../review/api.ts";
import { Session } from "../../sessions/api.ts";
import { consent, GitObject, repeated, undoing, WithEnvironment } from "../schemas/parameters.ts";
import { reviews } from "../security/access.ts";
import { route } from "./route.ts";

const selection = {
  scope: DiffScope.default("pending").describe(
    "What is not applied yet, the whole session, one run, or what differs from what was last shown",
  ),
  path: repeated,
};
const Paths = z.array(z.string()).default([]);

export const reviewRoutes = {
  "GET /api/sessions/{id}/diff": route({
    summary: "Show a session's change, capped per file. It records no review",
    query: z.object({ ...selection, patches: z.stringbool().default(true) }),
    reply: Diff,
    openToRuns: true,
    handle: ({ id, query }, { review }) => review.diff(id, { ...query, paths: query.path }),
  }),
  "GET /api/sessions/{id}/patch": route({
    summary: "The same change, whole, as a patch for git apply",
    query: z.object(selection),
    reply: z.never(),
    streams: "text/x-diff",
    openToRuns: true,
    handle:
      ({ id, query }, { review }) =>
      async (response) => {
        const patch = await review.patch(id, { scope: query.scope, paths: query.path });
        response.writeHead(200, { "content-type": "text/x-diff" });
        await pipeline(patch ?? [], response);
      },
  }),
  "POST /api/sessions/{id}/review": route({
    summary: "Record that a person was shown a diff, or some paths of it. An agent's own look is no review",
    body: z.strictObject({
      from: GitObject,
      to: GitObject,
      paths: Paths,
      cut: Paths.describe("Files that were shown only in part, and so are not reviewed"),
    }),
    reply: Session,
    openToRuns: true,
    handle: ({ id, body, caller }, { review, sessions }) =>
      reviews(caller) ? review.markShown(id, body) : sessions.resolve(id).session,
  }),
  "PUT /api/sessions/{id}/environment": route({
    summary: "Give git in the session's project the caller's environment, for its filters and remotes",
    body: WithEnvironment,
    reply: z.object({ sessionId: z.string() }),
    openToRuns: true,
    handle({ id, body, caller }, { projects, sessions }) {
      const { session } = sessions.resolve(id);
      if (body.env && reviews(caller)) projects.useEnvironment(session.project, portableEnvironment(body.env));
      return { sessionId: session.id };
    },
  }),
  "POST /api/sessions/{id}/apply": route({
    summary: "Merge the reviewed change into the user's checkout",
    body: z.strictObject({ ...consent, paths: Paths }),
    reply: Applied,
    handle: ({ id, body }, { review }) => review.apply(id, body),
  }),
  "DELETE /api/sessions/{id}/apply": route({
    summary: "Undo the latest apply",
    query: undoing,
    reply: Applied,
    handle: ({ id, query }, { review }) => review.undoApply(id, query.undoId),
  }),
  "POST /api/sessions/{id}/drop": route({
    summary: "Take files or hunks out of the change",
    body: DropRequest,
    reply: Dropped,
    handle: ({ id, body }, { review }) => review.drop(id, body),
  }),
  "DELETE /api/sessions/{id}/drop": route({
    summary: "Put back what was dropped",
    query: undoing,
    reply: Undone,
    handle: ({ id, query }, { review }) => review.undoEdit(id, "drop", query.undoId),
  }),
  "POST /api/sessions/{id}/discard": route({
    summary: "Save the worktree to a ref and remove it",
    reply: Deleted,
    handle: ({ id }, { review }) => review.discard(id),
  }),
  "DELETE /api/sessions/{id}/discard": route({
    summary: "Bring a discarded worktree back, or else what was last dropped",
    reply: Session,
    handle: ({ id }, { review }) => review.restore(id),
  }),
};
