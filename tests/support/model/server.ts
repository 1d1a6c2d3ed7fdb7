import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { gemini } from "./gemini.ts";
import { type Limit, refusalFor } from "./limits.ts";
import { type CacheUse, createPromptCache } from "./prompt-cache.ts";
import { responses } from "./responses.ts";
import { type Conversation, MODEL, type Plan, plan } from "./script.ts";
import type { Emit, Wire } from "./wire.ts";

const WIRES: [RegExp, Wire<object>][] = [
  [/\/responses$/, responses],
  [/\/chat\/completions$/, chat],
  [/\/messages$/, anthropic],
  [/:(streamG|g)enerateContent$/, gemini],
];

// One body that OpenAI, Anthropic and Gemini clients can each read.
const MODEL_LIST = {
  object: "list",
  has_more: false,
  data: [{ id: MODEL, object: "model", type: "model", display_name: MODEL, created: 0, owned_by: MODEL }],
  models: [
    { name: `models/${MODEL}`, displayName: MODEL, supportedGenerationMethods: ["generateContent", "countTokens"] },
  ],
};

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export interface ModelRequest {
  url: string;
  body: Record<string, unknown>;
  /** Why it was refused, if it was. */
  refusal?: string;
  cache?: CacheUse;
}

export interface ScriptedModel {
  url: string;
  /** Every request so far. Headers are left out, since they carry keys. */
  requests: ModelRequest[];
  /** Until this is called again without it, a request that `applies` to is refused as over a usage limit. */
  limit(limit?: Limit): void;
  /** From now on, a prompt that holds these words is answered as if it also held these directives. */
  teach(words: string, directives: string): void;
  close(): Promise<void>;
}

const countTokens = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);

function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function sendError(response: ServerResponse, code: number, message: string) {
  const type = ERROR_TYPES[code] ?? (code < 500 ? "invalid_request_error" : "api_error");
  sendJson(response, code, { type: "error", error: { type, code, message } });
}

async function* paced(chunks: Plan["chunks"], response: ServerResponse) {
  const closed = new AbortController();
  response.once("close", () => closed.abort());
  for (const { text, delay } of chunks) {
    if (delay) await sleep(delay, undefined, { signal: closed.signal });
    yield text;
  }
}

function withLessons(conversation: Conversation, lessons: Map<string, string>): Conversation {
  const history = conversation.history.map((entry) => {
    const lesson = [...lessons].find(([words]) => entry.prompt?.includes(words));
    return lesson ? { prompt: `${entry.prompt}\n${lesson[1]}` } : entry;
  });
  return { ...conversation, history };
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  requests: ModelRequest[],
  useCache: (body) => CacheUse,
  { limit, lessons }: { limit: Limit | undefined; lessons: Map<string, string> },
) {
  const { url = "", method } = request;
  const [path = ""] = url.split("?");
  const body = JSON.parse((await readText(request)) || "{}");
  const received: ModelRequest = { url, body };
  // Agents also fetch packages and model lists from here, at moments of their own choosing.
  if (method === "POST") requests.push(received);

  if (method === "GET" && path.endsWith("/models")) return sendJson(response, 200, MODEL_LIST);
  if (method === "HEAD" || path === "/") return sendJson(response, 200, { ok: true });
  if (path.endsWith("/count_tokens")) return sendJson(response, 200, { input_tokens: countTokens(body) });
  if (path.endsWith(":countTokens")) return sendJson(response, 200, { totalTokens: countTokens(body) });
  const wire = method === "POST" && WIRES.find(([pattern]) => pattern.test(path))?.[1];
  if (!wire) return sendError(response, 404, `no route for ${method} ${path}`);

  const model = body.model ?? decodeURIComponent(path.match(/models\/([^:]+):/)?.[1] ?? MODEL);
  [received.refusal] = wire.faults(body, model);
  if (received.refusal) return sendError(response, 400, `${model}: ${received.refusal}`);

  if (limit && (limit.applies?.({ url, body }) ?? true)) {
    const refusal = refusalFor(limit, path);
    return response.writeHead(429, refusal.headers).end(JSON.stringify(refusal.body));
  }
  const { chunks, call, thought, status } = plan(withLessons(wire.read(body), lessons));
  if (status) return sendError(response, status, `scripted failure ${status}`);

  const streaming = body.stream === true || path.endsWith(":streamGenerateContent");
  const emit: Emit = (data, named) => {
    const frame =
      typeof data === "string"
        ? `data: ${data}`
        : `${named ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}`;
    if (streaming) response.write(`${frame}\n\n`);
  };
  const text = chunks.map((chunk) => chunk.text).join("");
  const input = countTokens(body);
  const output = countTokens([text, call?.args]);

  if (streaming) response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
  const usage = { input, output, total: input + output };
  if (wire === anthropic) received.cache = useCache(body);
  const whole = await wire.write(
    { model, call, thought, usage, cache: received.cache, text, pieces: paced(chunks, response) },
    emit,
  );
  if (streaming) response.end();
  else sendJson(response, 200, whole);
}

/** A stand-in for a hosted model, on loopback, that real agents can run against. See script.ts for its directives. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const useCache = createPromptCache();
  const lessons = new Map<string, string>();
  let currentLimit: Limit | undefined;
  const server = createServer((request, response) =>
    answer(request, response, requests, useCache, { limit: currentLimit, lessons }).catch((error) =>
      response.headersSent ? response.destroy() : sendError(response, 400, error.message),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    limit(limit) {
      currentLimit = limit;
    },
    teach: (words, directives) => void lessons.set(words, directives),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
