import type { Server, ServerResponse } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { GigaError, httpStatusOf, toGigaError } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import type { Route, Service, Writer } from "./routers/route.ts";
import { ROUTES } from "./routers/table.ts";
import { readBody, readQuery, validate } from "./schemas/requests.ts";
import { checkOrigin, type Gate } from "./security/access.ts";
import { authorize } from "./security/roles.ts";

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
  [name, definition]: [string, Route],
  service: Service,
  gate: Gate,
): Promise<Response> {
  const { incoming, outgoing } = context.env;
  const caller = gate.identify(incoming);
  const id = context.req.param("id") ?? "";
  authorize(caller, name, definition, () => !id || service.sessions.resolve(id).session.id);
  outgoing.once("close", service.lifetime.hold());

  const query = definition.query && validate(definition.query, readQuery(context.req.queries()));
  const body = definition.body && validate(definition.body, await readBody(incoming, definition.maxBodyBytes));
  const reply = await definition.handle(
    {
      id,
      query,
      body,
      caller,
      upload: incoming,
      get signal() {
        return whileConnected(outgoing);
      },
      header: (name) => context.req.header(name),
    },
    service,
  );
  if (typeof reply !== "function") return json(reply, definition.status);
  const [signedOut, cut] = [caller.kind === "user" ? caller.signedOut : undefined, (): void => void outgoing.destroy()];
  signedOut?.addEventListener("abort", cut);
  try {
    await (reply as Writer)(outgoing);
  } catch (error) {
    if (!outgoing.headersSent) throw error;
    // Cut rather than ended, so that the client cannot take it for the whole answer.
    if (!outgoing.destroyed) service.logger.error(`${incoming.url} failed in mid-answer`, error);
    outgoing.destroy();
  } finally {
    signedOut?.removeEventListener("abort", cut);
  }
  return RESPONSE_ALREADY_SENT;
}

export function createApp(service: Service, gate: Gate): Hono<Bindings> {
  const pages = () => import("./web/pages.ts");
  const app = new Hono<Bindings>();
  app.use((context, next) => {
    checkOrigin(gate, context.env.incoming.headers);
    return next();
  });
  app.get("/healthz", () => json({ ok: true, version: VERSION }));
  app.get("/openapi.json", async () => json((await import("./schemas/openapi.ts")).openApiDocument()));
  for (const { method, path, definition } of ROUTES) {
    app.on(method, path.replace("{id}", ":id"), (context) =>
      answer(context, [`${method} ${path}`, definition], service, gate),
    );
  }
  app.get("/sign-in", ({ env }) => gate.signIn(env.incoming));
  app.get("/assets/:name{\\w[\\w.-]*}", async ({ req }) => (await pages()).appAsset(req.param("name")));
  app.notFound(async ({ req, env }) => {
    const wantsPage =
      req.path === "/" || (req.header("accept")?.includes("text/html") && !req.path.startsWith("/api/"));
    if (req.method === "GET" && wantsPage) return (await pages()).appPage();
    gate.identify(env.incoming);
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

export function acceptSockets(server: Server, { native }: Service, gate: Gate): void {
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    if (gate.foreignHeader(request.headers)) return void socket.destroy();
    void import("./streaming/terminal-socket.ts").then(({ acceptTerminal }) =>
      acceptTerminal(native.terminals, request, socket, head),
    );
  });
}
