import { Preview } from "../../execution/api.ts";
import { WithEnvironment } from "../schemas/parameters.ts";
import { route } from "./route.ts";

export const previewRoutes = {
  "GET /api/sessions/{id}/preview": route({
    summary: "The session's preview: its status, its address and the end of its log",
    reply: Preview,
    handle: ({ id }, { execution, sessions }) => execution.previews.get(sessions.resolve(id).session.id),
  }),
  "POST /api/sessions/{id}/preview": route({
    summary: "Start the project's preview command in the session's workspace, unless it is running",
    body: WithEnvironment,
    reply: Preview,
    status: 202,
    handle: ({ id, body }, { execution, sessions }) =>
      execution.previews.start(sessions.resolve(id).session.id, body.env),
  }),
  "DELETE /api/sessions/{id}/preview": route({
    summary: "Stop the session's preview. Answers once its processes are gone",
    reply: Preview,
    async handle({ id }, { execution, sessions }) {
      const { session } = sessions.resolve(id);
      await execution.previews.stop(session.id);
      return execution.previews.get(session.id);
    },
  }),
};
