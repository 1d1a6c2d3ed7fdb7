import { Assignment, type HubLink } from "../../execution/api.ts";
import { createClient } from "../client.ts";

// Longer than the hub holds a request open, so that this ends only one whose link has died in silence.
const PATIENCE_MS = 45_000;

/** The hub's API as a worker uses it. */
export function createHubLink(url: string, token: string): HubLink {
  const { call, open } = createClient({ url, token });
  const about = (id: string) => ({ id, signal: AbortSignal.timeout(PATIENCE_MS) });
  return {
    hello: (body) => call("POST /api/worker/hello", { ...about(""), body }),
    claim: async (id, known) =>
      Assignment.nullable().parse(await call("POST /api/worker/runs/{id}/claim", { ...about(id), body: { known } })),
    base: (id, known) => open("GET /api/worker/runs/{id}/base", { id, query: { known } }),
    attachment: (id, hash) => open("GET /api/worker/runs/{id}/attachment", { id, query: { hash } }),
    events: (id, events, before) =>
      call("POST /api/worker/runs/{id}/events", { ...about(id), body: { events, before } }),
    rules: (id) => call("GET /api/worker/runs/{id}/rules", about(id)),
    ask: (id, key, request) => call("POST /api/worker/runs/{id}/requests", { ...about(id), body: { key, request } }),
    messages: (id, after) => call("GET /api/worker/runs/{id}/messages", { ...about(id), query: { after } }),
    upload: (id, commit, upload) => call("PUT /api/worker/runs/{id}/bundle", { id, query: { commit }, upload }),
    finish: (id, body) => call("POST /api/worker/runs/{id}/result", { id, body }),
  };
}
