import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { Applied, Diff, DiffScope, Discarded } from "../../review/api.ts";
import { Session } from "../../sessions/api.ts";
import { repeated } from "../schemas/parameters.ts";
import { reviews } from "../security/access.ts";
import { route } from "./route.ts";

const selection = {
  scope: DiffScope.default("pending").describe("What is not applied yet, the whole session, or one run"),
  path: repeated,
};

export const reviewRoutes = {
  "GET /api/sessions/{id}/diff": route({
    summary: "Show a session's change, capped per file, and record its digest as reviewed",
    query: z.object({ ...selection, patches: z.stringbool().default(true) }),
    reply: Diff,
    openToRuns: true,
    handle: ({ id, query, caller }, { review }) =>
      review.diff(id, { ...query, paths: query.path, shownToUser: reviews(caller) }),
  }),
  "GET /api/sessions/{id}/patch": route({
    summary: "The same change, whole, as a patch for git apply",
    query: z.object(selection),
    reply: z.never(),
    streams: "text/x-diff",
    openToRuns: true,
    handle:
      ({ id, query, caller }, { review }) =>
      async (response) => {
        const patch = await review.patch(id, {
          scope: query.scope,
          paths: query.path,
          shownToUser: reviews(caller),
        });
        response.writeHead(200, { "content-type": "text/x-diff" });
        await pipeline(patch ?? [], response);
      },
  }),
  "POST /api/sessions/{id}/apply": route({
    summary: "Merge the reviewed change into the user's checkout",
    body: z.strictObject({ expect: z.string().optional(), paths: z.array(z.string()).optional() }),
    reply: Applied,
    handle: ({ id, body }, { review }) => review.apply(id, body),
  }),
  "DELETE /api/sessions/{id}/apply": route({
    summary: "Undo the latest apply",
    reply: Applied,
    handle: ({ id }, { review }) => review.undoApply(id),
  }),
  "POST /api/sessions/{id}/discard": route({
    summary: "Save the worktree to a ref and remove it",
    reply: Discarded,
    handle: ({ id }, { review }) => review.discard(id),
  }),
  "DELETE /api/sessions/{id}/discard": route({
    summary: "Bring a discarded worktree back",
    reply: Session,
    handle: ({ id }, { review }) => review.restore(id),
  }),
};
