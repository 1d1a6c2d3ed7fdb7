import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import { unescape as decode } from "node:querystring";
import { addRoute, createRouter, findRoute } from "rou3";
import { GigaError, httpStatusOf, toGigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { VERSION } from "../core/version.ts";
import type { Route, RouteRequest, Service } from "./routers/route.ts";
import { ROUTES } from "./routers/table.ts";
import { sendText, type Writer } from "./routers/writer.ts";
import { readBody, readQuery, validate } from "./schemas/requests.ts";
import { checkOrigin, type Gate } from "./security/access.ts";
import { authorize } from "./security/roles.ts";

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The `{id}` in the path, decoded. */
  id: string;
  search: string;
}

type Handler = (exchange: Exchange) => Promise<Writer>;

const json = (value: unknown, status?: number): Writer => sendText("application/json", JSON.stringify(value), status);
const pages = () => import("./web/pages.ts");

function whileConnected(response: ServerResponse): AbortSignal {
  const gone = new AbortController();
  const abort = (): void => gone.abort(new GigaError("canceled", say("api.canceled")));
  if (response.destroyed) abort();
  else response.once("close", abort);
  return gone.signal;
}

async function answer(
  { request, response, id, search }: Exchange,
  [name, definition]: [string, Route],
  service: Service,
  gate: Gate,
): Promise<Writer> {
  const caller = gate.identify(request);
  authorize(caller, name, definition, () => !id || service.sessions.resolve(id).session.id);
  response.once("close", service.lifetime.hold());

  const query = definition.query && validate(definition.query, readQuery(search));
  const body = definition.body && validate(definition.body, await readBody(request, definition.maxBodyBytes));
  const asked: RouteRequest<unknown, unknown> = {
    id,
    query,
    body,
    caller,
    upload: request,
    get signal() {
      return whileConnected(response);
    },
    header: (name) => request.headers[name.toLowerCase()]?.toString(),
  };
  const handle = async (): Promise<unknown> => definition.handle(asked, service);
  const mayRepeat = caller.kind === "user" && request.method === "POST" && !definition.storesKey && !definition.streams;
  const key = mayRepeat && asked.header("idempotency-key");
  const reply = await (key ? service.replies(key, [name, id, query, body], handle) : handle());
  if (typeof reply !== "function") return json(reply, definition.status);
  const signedOut = caller.kind === "user" ? caller.signedOut : undefined;
  const cut = (): void => void response.destroy();
  signedOut?.addEventListener("abort", cut);
  return () => (reply as Writer)(response).finally(() => signedOut?.removeEventListener("abort", cut));
}

/** Any address that a browser opens is one of the Cockpit's pages. */
async function answerUnrouted(request: IncomingMessage, method: string, path: string, gate: Gate): Promise<Writer> {
  const wantsPage = path === "/" || (request.headers.accept?.includes("text/html") && !path.startsWith("/api/"));
  if (method === "GET" && wantsPage) return (await pages()).appPage();
  gate.identify(request);
  throw new GigaError("not_found", say("api.unknownRoute", { method, path }));
}

export function createApp(service: Service, gate: Gate): RequestListener {
  const router = createRouter<Handler>();
  addRoute(router, "GET", "/healthz", async () => json({ ok: true, version: VERSION }));
  addRoute(router, "GET", "/openapi.json", async () => json((await import("./schemas/openapi.ts")).openApiDocument()));
  addRoute(router, "GET", "/sign-in", ({ request }) => gate.signIn(request));
  addRoute(router, "GET", "/assets/:id", async ({ id }) => (await pages()).appAsset(id));
  for (const { method, path, definition } of ROUTES) {
    addRoute(router, method, path.replace("{id}", ":id"), (exchange) =>
      answer(exchange, [`${method} ${path}`, definition], service, gate),
    );
  }

  return async (request, response) => {
    const [path = "", search = ""] = request.url?.split(/\?(.*)/s) ?? [];
    const method = request.method === "HEAD" ? "GET" : (request.method ?? "");
    try {
      checkOrigin(gate, request.headers);
      const found = findRoute(router, method, path);
      const write = await (found?.data({ request, response, id: decode(found.params?.id ?? ""), search }) ??
        answerUnrouted(request, method, path, gate));
      await write(response);
    } catch (thrown) {
      if (response.headersSent) {
        if (!response.destroyed) service.logger.error(`${method} ${path} failed in mid-answer`, thrown);
        // Cut rather than ended, so that the client cannot take it for the whole answer.
        return void response.destroy();
      }
      const error = toGigaError(thrown);
      if (error.code === "internal") service.logger.error(`${method} ${path} hit a bug`, thrown);
      // A client that is still sending reads the refusal only once it has finished.
      request.resume();
      await json({ error }, httpStatusOf(error.code))(response);
    }
  };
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
