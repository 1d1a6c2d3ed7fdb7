import { type IncomingMessage, request } from "node:http";
import type { Readable } from "node:stream";
import type { SessionEvent } from "../contracts/events.ts";
import { type ErrorBody, errorFromBody, GigaError } from "../core/errors.ts";
import { isRecord, parseJson } from "../core/json-codec.ts";
import { say } from "../core/messages/say.ts";
import type { RouteInput, RouteName, RouteReply } from "../ui/api.ts";

interface Extras {
  /** Sent in the place of a JSON body. */
  upload?: Readable | undefined;
  headers?: Record<string, string>;
  signal?: AbortSignal | undefined;
}

type Arguments<Name extends RouteName> =
  unknown extends RouteInput<Name> ? [extras?: Extras] : [input: RouteInput<Name> & Extras];

/** The HTTP API, typed from its routes. A failure is thrown as a `GigaError`. */
export interface Client {
  call<Name extends RouteName>(route: Name, ...input: Arguments<Name>): Promise<RouteReply<Name>>;
  /** The answer as a stream, for routes that do not send JSON. */
  open<Name extends RouteName>(route: Name, ...input: Arguments<Name>): Promise<IncomingMessage>;
  /** A session's events after `after`, as they happen. It throws when the connection is cut. */
  events(sessionId: string, options?: { after?: number; signal?: AbortSignal }): AsyncGenerator<SessionEvent>;
}

type AnyInput = Extras & { id?: string; query?: Record<string, unknown>; body?: unknown };

async function readText(response: IncomingMessage): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) text += chunk;
  return text;
}

async function failureOf(response: IncomingMessage): Promise<GigaError> {
  const body = parseJson(await readText(response));
  if (isRecord(body) && isRecord(body.error)) return errorFromBody(body.error as unknown as ErrorBody);
  return new GigaError("service_unavailable", say("cli.notGigaLoom", { status: response.statusCode }));
}

function pathOf(template: string, { id = "", query = {} }: AnyInput): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one): [string, string] => [name, String(one)]),
  );
  return (
    template.replace("{id}", () => encodeURIComponent(id)) + (pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "")
  );
}

/** Built on `node:http`, because loading `fetch` alone takes longer than most commands do. */
export function createClient({ url, token }: { url: string; token: string }): Client {
  async function open(route: string, input: AnyInput = {}): Promise<IncomingMessage> {
    const [method, template = ""] = route.split(" ");
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json", ...input.headers };
    const send = url.startsWith("https:") ? (await import("node:https")).request : request;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = send(
        url,
        { method, path: pathOf(template, input), headers, signal: input.signal, agent: false },
        resolve,
      ).on("error", reject);
      if (input.upload) input.upload.on("error", (error) => sent.destroy(error)).pipe(sent);
      else sent.end(input.body === undefined ? undefined : JSON.stringify(input.body));
    });
    if ((response.statusCode ?? 500) >= 400) throw await failureOf(response);
    return response;
  }

  return {
    open: (route, ...[input]) => open(route, input as AnyInput),
    call: async (route, ...[input]) => JSON.parse(await readText(await open(route, input as AnyInput))),
    async *events(id, { after = 0, signal } = {}) {
      const headers = { accept: "text/event-stream", "last-event-id": String(after) };
      const arrived: SessionEvent[] = [];
      const { createParser } = await import("eventsource-parser");
      const parser = createParser({ onEvent: ({ data }) => arrived.push(JSON.parse(data)) });
      const response = await open("GET /api/sessions/{id}/events", { id, headers, signal });
      for await (const chunk of response.setEncoding("utf8")) {
        parser.feed(chunk);
        yield* arrived.splice(0);
      }
    },
  };
}
