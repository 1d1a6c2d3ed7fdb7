import * as z from "zod";
import { pageOf, wholePage } from "../../contracts/serialization.ts";
import { LineComment } from "../../review/api.ts";
import { GitObject } from "../schemas/parameters.ts";
import { route } from "./route.ts";

const Done = z.object({ sessionId: z.string() });

export const commentRoutes = {
  "GET /api/sessions/{id}/comments": route({
    summary: "The comments that have not gone to the agent yet, at their lines in a diff or in the present files",
    internal: true,
    query: z.object({ from: GitObject.optional(), to: GitObject.optional() }),
    reply: pageOf(LineComment),
    async handle({ id, query: { from, to } }, { review, sessions }) {
      const range = from && to ? { from, to } : undefined;
      return wholePage(await review.comments.list(sessions.resolve(id).session, range));
    },
  }),
  "PUT /api/sessions/{id}/comments": route({
    summary: "Add a comment on a line, or change its words",
    internal: true,
    body: LineComment,
    reply: Done,
    handle({ id, body }, { review, sessions }) {
      const { session } = sessions.resolve(id);
      review.comments.save(session, body);
      return { sessionId: session.id };
    },
  }),
  "POST /api/sessions/{id}/comments/remove": route({
    summary: "Remove comments, except those whose words have changed meanwhile",
    internal: true,
    body: z.strictObject({ comments: z.array(LineComment.pick({ id: true, text: true })) }),
    reply: Done,
    handle({ id, body }, { review, sessions }) {
      const { session } = sessions.resolve(id);
      review.comments.remove(session, body.comments);
      return { sessionId: session.id };
    },
  }),
};
