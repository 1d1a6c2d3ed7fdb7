import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape as unescapePath } from "node:querystring";
import type { MeteredRequest, RouteGrant } from "../../contracts/providers.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import type { Logger } from "../../core/instrumentation.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import type { NetworkSettings } from "../../core/network-settings.ts";
import { createRedactor } from "../../core/redaction.ts";
import { listOf, truncate } from "../../core/text.ts";
import { costOf, type Provider } from "../profiles.ts";
import { type ClientProtocol, INBOUND } from "../protocols/codecs.ts";
import { newReply } from "../protocols/normalized/assembly.ts";
import { ModelError, type StreamWriter } from "../protocols/normalized/form.ts";
import type { ProviderRegistry } from "../registry.ts";
import { answerJson, type Exchange, exchangeWith } from "./exchange.ts";
import { UpstreamError } from "./transport.ts";
import { listModels } from "./upstream.ts";

const MAX_BODY_BYTES = 64 * 1024 * 1024;
const FOREIGN_SIGNATURE = /"(signature|encrypted_content|thoughtSignature)":\s*"giga:/;

const ENDPOINTS: [RegExp, ClientProtocol, ("count" | "stream")?][] = [
  [/\/chat\/completions$/, "openai-chat"],
  [/\/responses$/, "openai-responses"],
  [/\/responses\/input_tokens$/, "openai-responses", "count"],
  [/\/messages$/, "anthropic"],
  [/\/messages\/count_tokens$/, "anthropic", "count"],
  [/\/models\/(.+):generateContent$/, "gemini"],
  [/\/models\/(.+):streamGenerateContent$/, "gemini", "stream"],
  [/\/models\/(.+):countTokens$/, "gemini", "count"],
];

export interface ProxyDeps {
  registry: ProviderRegistry;
  logger: Logger;
  /** A run's grant, "shared" for the gateway's own key, or nothing. */
  admit(key: string): RouteGrant | "shared" | undefined;
  keyFor(provider: Provider, grant: RouteGrant | undefined): Promise<string>;
  networkFor(grant: RouteGrant | undefined): Promise<NetworkSettings>;
  meter(provider: string, usage: MeteredRequest, fellBack: boolean): void;
}

function readRequest(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = Number(request.headers["content-length"]) > MAX_BODY_BYTES ? Infinity : 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) {
        reject(new ModelError(413, `The request is larger than ${MAX_BODY_BYTES / 2 ** 20} MiB.`));
      } else {
        chunks.push(chunk);
      }
    });
    request
      .on("end", () => resolve(Buffer.concat(chunks).toString()))
      .on("error", () => reject(new ModelError(499, "The client went away.")));
  });
}

function splitModel({ registry }: ProxyDeps, name: string): { provider: Provider; model: string } {
  const slash = name.indexOf("/");
  const provider = registry.list().find(({ id }) => id === (slash === -1 ? name : name.slice(0, slash)));
  const model = slash === -1 ? provider?.model : name.slice(slash + 1);
  if (provider && model) return { provider, model };
  throw new ModelError(
    404,
    `${JSON.stringify(name)} is not PROVIDER/MODEL. The providers are: ${registry
      .list()
      .map(({ id }) => id)
      .join(", ")}.`,
  );
}

/** One body that OpenAI's, Anthropic's and Gemini's clients can each read. */
async function modelList(deps: ProxyDeps, grant: RouteGrant | undefined): Promise<string> {
  const network = await deps.networkFor(grant);
  const ofProvider = async (provider: Provider): Promise<string[]> =>
    (await listModels({ provider, key: await deps.keyFor(provider, undefined), network })).map(
      (model) => `${provider.id}/${model}`,
    );
  const ids = grant
    ? [grant.model]
    : (await Promise.all(deps.registry.list().map((provider) => ofProvider(provider).catch(() => [])))).flat();
  const data = ids.map((id) => ({
    id,
    object: "model",
    type: "model",
    display_name: id,
    created: 0,
    owned_by: id.split("/")[0],
  }));
  return JSON.stringify({
    object: "list",
    has_more: false,
    data,
    models: ids.map((id) => ({
      name: `models/${id}`,
      displayName: id,
      supportedGenerationMethods: ["generateContent"],
    })),
  });
}

/** Retry-After is a number of seconds or a date. */
function waitOf(retryAfter = ""): number | undefined {
  const wait = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Number.isFinite(wait) ? wait : undefined;
}

async function attempt(
  deps: ProxyDeps,
  exchange: Exchange,
  name: string,
  grant: RouteGrant | undefined,
  fellBack = false,
): Promise<void> {
  const { provider, model } = splitModel(deps, name);
  const key = await deps.keyFor(provider, grant);
  const network = await deps.networkFor(grant);
  const reply = newReply(model);
  try {
    await exchangeWith(exchange, { provider, model, key, network }, reply);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    // A provider's error can quote the key that it was sent.
    const { text: hide } = createRedactor(key ? [key] : []);
    error.message = hide(error.message);
    const answered = (error instanceof UpstreamError && hide(error.body)) || error.message;
    if (error instanceof UpstreamError) error.body = provider.protocol === exchange.protocol ? hide(error.body) : "";
    const mayPass = error.status >= 500 || error.status === 429;
    if (!provider.fallback || fellBack || exchange.response.headersSent || !mayPass) {
      const { status, retryAfter } = error;
      if (mayPass || status === 402) grant?.onLimit?.({ status, text: answered, waitMs: waitOf(retryAfter) });
      throw error;
    }
    grant?.onNotice?.(
      "provider_fallback",
      say("providers.fallbackAnswers", { cause: error, fallback: provider.fallback }),
    );
    exchange.response.setHeader("x-gigaloom-fallback", encodeURI(provider.fallback));
    await attempt(deps, exchange, provider.fallback, grant, true);
  } finally {
    const { input, cached, output } = reply.usage;
    const usage = {
      inputTokens: input,
      cachedTokens: cached,
      outputTokens: output,
      costUsd: costOf(provider, model, reply.usage),
    };
    if (reply.stop || input + output > 0) {
      deps.meter(provider.id, usage, fellBack);
      grant?.onUsage?.(usage);
    }
  }
}

function fail(
  { logger }: ProxyDeps,
  response: ServerResponse,
  protocol: ClientProtocol,
  writer: StreamWriter | undefined,
  thrown: unknown,
): void {
  const known =
    thrown instanceof GigaError
      ? new ModelError(thrown.code === "secret_unavailable" ? 401 : 400, `${thrown.message} ${thrown.remedy}`)
      : thrown;
  if (!(known instanceof ModelError)) logger.error("The gateway hit a bug", thrown);
  const error = known instanceof ModelError ? known : new ModelError(500, `GigaLoom hit a bug: ${messageOf(thrown)}`);
  if (response.headersSent) return void response.end(writer?.fail(error));
  if (error.retryAfter) response.setHeader("retry-after", error.retryAfter);
  const original = error instanceof UpstreamError && isRecord(parseJson(error.body)) ? error.body : undefined;
  answerJson(response, error.status, original ?? JSON.stringify(INBOUND[protocol].error(error)));
}

/** Serves one request under `/gateway`. */
export async function proxy(deps: ProxyDeps, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { headers, method, url = "" } = request;
  const path = url.split("?")[0] ?? "";
  const [pattern, protocol = "openai-chat", fixed] = ENDPOINTS.find(([candidate]) => candidate.test(path)) ?? [];
  let exchange: Exchange | undefined;
  try {
    const offered = [headers.authorization?.slice("Bearer ".length), headers["x-api-key"], headers["x-goog-api-key"]];
    const access = offered.reduce<ReturnType<ProxyDeps["admit"]>>(
      (found, key) => found ?? (key ? deps.admit(String(key)) : undefined),
      undefined,
    );
    if (!access) throw new ModelError(401, "The gateway does not know that key. `giga gateway info` prints it.");
    const grant = access === "shared" ? undefined : access;
    if (method === "GET" && path.endsWith("/models")) return answerJson(response, 200, await modelList(deps, grant));
    if (!pattern || method !== "POST") throw new ModelError(404, `The gateway has no route ${method} ${path}.`);

    const text = await readRequest(request);
    const body = parseJson(text);
    if (!isRecord(body)) throw new ModelError(400, "The request's body is not a JSON object.");
    exchange = {
      protocol,
      body,
      headers,
      response,
      hasForeignSignature: FOREIGN_SIGNATURE.test(text),
      isRun: grant !== undefined,
      operation: fixed ?? (body.stream === true ? "stream" : "generate"),
      onDropped(names) {
        if (!response.headersSent) {
          response.setHeader(
            "x-gigaloom-dropped",
            truncate(names.join(", ").replace(/[^ -~]/g, "?"), 1000).replace("…", ""),
          );
        }
        grant?.onNotice?.("not_translated", say("providers.notTranslated", { names: listOf(names) }));
      },
    };
    // A run's key reaches its own model alone, whichever name the agent uses for its side requests.
    const named = protocol === "gemini" ? unescapePath(pattern.exec(path)?.[1] ?? "") : String(body.model ?? "");
    await attempt(deps, exchange, grant ? `${grant.provider}/${grant.model}` : named, grant);
  } catch (error) {
    fail(deps, response, protocol, exchange?.writer, error);
  }
}
