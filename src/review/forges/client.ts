import * as z from "zod";
import { GigaError } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { type Advice, joined, type Message, say } from "../../core/messages/say.ts";
import { truncate } from "../../core/text.ts";

const DEFAULT_WAIT_MS = 60_000;
const MAX_DETAIL_LENGTH = 500;

type Method = "GET" | "POST" | "PATCH" | "PUT";

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** Carries one request to a forge's API. */
export interface Transport {
  host: string;
  /** How the user signs in there. */
  signIn: Advice;
  send(method: Method, path: string, body?: object): Promise<Answer>;
}

export class RateLimit extends GigaError {
  readonly waitMs: number;

  constructor(host: string, headers: Headers) {
    const waitMs = waitNamedIn(headers);
    super("forge_unavailable", say("forges.rateLimited", { host, minutes: Math.ceil(waitMs / 60_000) }));
    this.waitMs = waitMs;
  }
}

function waitNamedIn(headers: Headers): number {
  const seconds = Number(headers.get("retry-after"));
  if (seconds > 0) return seconds * 1000;
  const reset = Number(headers.get("x-ratelimit-reset") ?? headers.get("ratelimit-reset")) * 1000;
  return isUsedUp(headers) && reset > Date.now() ? reset - Date.now() : DEFAULT_WAIT_MS;
}

const isUsedUp = (headers: Headers): boolean =>
  (headers.get("x-ratelimit-remaining") ?? headers.get("ratelimit-remaining")) === "0";

export const unreachable = (host: string, cause: Message | string): GigaError =>
  new GigaError("forge_unavailable", say("forges.unreachable", { host, cause }));

export const signedOut = ({ host, signIn }: Pick<Transport, "host" | "signIn">): GigaError =>
  new GigaError("forge_signed_out", joined([say("forges.signedOut", { host }), signIn]));

export function refused(host: string, detail: string): GigaError {
  const isSetting = /Actions is not permitted to create/i.test(detail);
  const id = isSetting ? "forges.actionsMayNotOpen" : "forges.refused";
  return new GigaError("forge_refused", say(id, { host, detail: truncate(detail, MAX_DETAIL_LENGTH) }));
}

const Complaint = z.object({ message: z.unknown().optional(), error: z.unknown().optional() });

function failureOf(transport: Transport, { status, headers, text }: Answer): GigaError {
  const { host } = transport;
  if (status === 401) return signedOut(transport);
  const isLimit = isUsedUp(headers) || headers.has("retry-after") || /rate limit/i.test(text);
  if (status === 429 || (status === 403 && isLimit)) return new RateLimit(host, headers);
  if (status >= 500) return unreachable(host, `HTTP ${status}`);
  const { message, error } = Complaint.safeParse(parseJson(text)).data ?? {};
  const words = message ?? error ?? "";
  return refused(host, `HTTP ${status} ${typeof words === "string" ? words : JSON.stringify(words)}`.trim());
}

function hasMore({ headers }: Answer, count: number): boolean {
  const isNamed = /rel="next"/.test(headers.get("link") ?? "") || Boolean(headers.get("x-next-page"));
  return isNamed || Number(headers.get("x-total-count")) > count;
}

export type Client = ReturnType<typeof createClient>;

/** Turns a forge's answers into checked values, and its refusals into errors that say what to do. */
export function createClient(transport: Transport) {
  const { host } = transport;

  /** The statuses in `allow` are answers too. */
  async function send(method: Method, path: string, body?: object, allow: readonly number[] = []): Promise<Answer> {
    const answer = await transport.send(method, path, body);
    if (answer.status >= 200 && answer.status < 300) return answer;
    const failure = failureOf(transport, answer);
    if (allow.includes(answer.status) && !(failure instanceof RateLimit)) return answer;
    throw failure;
  }

  function parse<T>(schema: z.ZodType<T>, value: unknown): T {
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    const detail = truncate(z.prettifyError(error), MAX_DETAIL_LENGTH);
    throw new GigaError("forge_refused", say("forges.unreadable", { host, detail }));
  }

  return {
    host,
    send,
    parse,
    async json<T>(method: Method, path: string, schema: z.ZodType<T>, body?: object): Promise<T> {
      return parse(schema, parseJson((await send(method, path, body)).text));
    },
    /** Gives nothing for what is not there, or is not ours to see. */
    async lookUp<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
      const { status, text } = await send("GET", path, undefined, [403, 404, 405]);
      return status < 300 ? parse(schema, parseJson(text)) : undefined;
    },
    /** The path already has a query. A page's address is made here, so that no answer can lead the token elsewhere. */
    async pages<T>(path: string, schema: z.ZodType<T[]>): Promise<T[]> {
      const items: T[] = [];
      for (let number = 1; ; number++) {
        const answer = await send("GET", `${path}&page=${number}`);
        const page = parse(schema, parseJson(answer.text));
        items.push(...page);
        if (page.length === 0 || !hasMore(answer, items.length)) return items;
      }
    },
  };
}
