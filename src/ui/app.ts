import type { ServerResponse } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { GigaError, httpStatusOf, toGigaError } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import type { Route, Service, Writer } from "./routers/route.ts";
import { ROUTES } from "./routers/table.ts";
import { readBody, readQuery, validate } from "./schemas/requests.ts";
import { checkOrigin, identify, refuseAgent } from "./security/access.ts";
import { createBrowsers } from "./security/browsers.ts";

type Bindings = { Bindings: HttpBindings };

function json(value: unknown, status = 200): Response {
  const headers = {
    "content-type": "application/json",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  };
  return new Response(JSON.stringify(value), { status, headers });
}

function whileConnected(response: ServerResponse): AbortSignal {
  const gone = new AbortController();
  const abort = (): void =>
    gone.abort(new GigaError("canceled", { message: "The request was canceled.", remedy: "Send it again." }));
  if (response.destroyed) abort();
  else response.once("close", abort);
  return gone.signal;
}

async function answer(
  context: Context<Bindings>,
  definition: Route,
  service: Service,
  token: string,
): Promise<Response> {
  const { incoming, outgoing } = context.env;
  const caller = identify(incoming, token, service);
  const id = context.req.param("id") ?? "";
  if (caller.kind === "run") {
    if (
      !definition.openToRuns ||
      (id && definition.openToRuns === true && service.sessions.resolve(id).session.id !== caller.sessionId)
    )
      throw refuseAgent();
  }
  outgoing.once("close", service.lifetime.hold());

  const query = definition.query && validate(definition.query, readQuery(context.req.queries()));
  const body = definition.body && validate(definition.body, await readBody(incoming, definition.maxBodyBytes));
  const reply = await definition.handle(
    {
      id,
      query,
      body,
      caller,
      get signal() {
        return whileConnected(outgoing);
      },
      header: (name) => context.req.header(name),
    },
    service,
  );
  if (typeof reply !== "function") return json(reply, definition.status);
  try {
    await (reply as Writer)(outgoing);
  } catch (error) {
    if (!outgoing.headersSent) throw error;
    // Cut rather than ended, so that the client cannot take it for the whole answer.
    if (!outgoing.destroyed) service.logger.error(`${incoming.url} failed in mid-answer`, error);
    outgoing.destroy();
  }
  return RESPONSE_ALREADY_SENT;
}

export function createApp(given: Omit<Service, "browsers">, token: string): Hono<Bindings> {
  const service: Service = { ...given, browsers: createBrowsers(given) };
  const pages = () => import("./web/pages.ts");
  const app = new Hono<Bindings>();
  app.use((context, next) => {
    checkOrigin(context.env.incoming.headers);
    return next();
  });
  app.get("/healthz", () => json({ ok: true, version: VERSION }));
  app.get("/openapi.json", async () => json((await import("./schemas/openapi.ts")).openApiDocument()));
  for (const { method, path, definition } of ROUTES) {
    app.on(method, path.replace("{id}", ":id"), (context) => answer(context, definition, service, token));
  }
  app.get("/sign-in", async ({ req }) => (await pages()).signIn(service.browsers, req.query("code") ?? ""));
  app.get("/assets/:name{\\w[\\w.-]*}", async ({ req }) => (await pages()).appAsset(req.param("name")));
  app.notFound(async ({ req, env }) => {
    const wantsPage =
      req.path === "/" || (req.header("accept")?.includes("text/html") && !req.path.startsWith("/api/"));
    if (req.method === "GET" && wantsPage) return (await pages()).appPage();
    identify(env.incoming, token, service);
    throw new GigaError("not_found", {
      message: `There is no route ${req.method} ${req.path}.`,
      remedy: "See /openapi.json.",
    });
  });
  app.onError((thrown, { req }) => {
    const error = toGigaError(thrown);
    if (error.code === "internal") service.logger.error(`${req.method} ${req.path} hit a bug`, thrown);
    return json({ error }, httpStatusOf(error.code));
  });
  return app;
}
