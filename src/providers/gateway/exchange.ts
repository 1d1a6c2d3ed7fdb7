import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { truncate } from "../../core/text.ts";
import { type ClientProtocol, INBOUND, OUTBOUND } from "../protocols/codecs.ts";
import { createEventReader, type EventReader } from "../protocols/event-stream.ts";
import { assemble } from "../protocols/normalized/assembly.ts";
import { type ChatRequest, ModelError, type Reply, type StreamWriter } from "../protocols/normalized/form.ts";
import { withAcceptedNames } from "../protocols/normalized/naming.ts";
import { rememberSignature, restoreSignatures } from "./call-signatures.ts";
import { endpointOf, headersFor, type Operation } from "./endpoints.ts";
import { uploadMedia } from "./gigachat-session.ts";
import { type Receiver, send } from "./transport.ts";
import { type Upstream, withCredential, withSlot } from "./upstream.ts";

const NO_REQUEST: ChatRequest = { messages: [], tools: [], dropped: [] };

/** One client's request, and the connection that its answer goes to. */
export interface Exchange {
  protocol: ClientProtocol;
  operation: Exclude<Operation, "models">;
  body: Record<string, unknown>;
  /** It holds a signature that another protocol issued, which its own provider would refuse. */
  hasForeignSignature: boolean;
  /** The client is one of our runs, rather than a program that knows the provider. */
  isRun: boolean;
  headers: IncomingHttpHeaders;
  response: ServerResponse;
  /** Set once the answer is a stream, which can then fail only in its own way. */
  writer?: StreamWriter;
  onDropped(names: string[]): void;
}

export function answerJson(response: ServerResponse, status: number, body: string): void {
  response
    .writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(body) })
    .end(body);
}

/** Some servers stream under another content type. */
function takeWhole(body: string, take: (data: string, name: string) => void): void {
  if (!/^\s*(data|event)?:/.test(body)) return take(body, "");
  const reader = createEventReader(take);
  reader.push(Buffer.from(body));
  reader.end();
}

/** Sends a request and hands over its events, or its one whole answer. What they produce goes to the client as it comes. */
async function relay(
  exchange: Exchange,
  upstream: Upstream,
  key: string,
  body: unknown,
  take: (data: string, name: string) => void,
  drain: () => string,
): Promise<string> {
  const { provider, model } = upstream;
  const { response, operation, headers: given } = exchange;
  const headers = headersFor(provider, key);
  if (exchange.protocol === provider.protocol && given["anthropic-beta"]) {
    headers["anthropic-beta"] = String(given["anthropic-beta"]);
  }
  if (response.destroyed) throw new ModelError(499, "The client went away.");
  let events: EventReader | undefined;
  let stop = (): void => {};
  const onClose = (): void => stop();
  response.once("close", onClose);
  const receiver: Receiver = {
    onCancelable(cancel) {
      stop = cancel;
      if (response.destroyed) cancel();
    },
    stream(contentType, resume) {
      if (!contentType.includes("event-stream")) return undefined;
      const reader = createEventReader(take);
      events = reader;
      response.on("drain", resume);
      return (chunk) => {
        reader.push(chunk);
        return writeStream(response, drain());
      };
    },
  };
  try {
    const whole = await send(
      upstream,
      { url: endpointOf(provider, operation, model), headers, body: JSON.stringify(body) },
      receiver,
    );
    if (events) events.end();
    else takeWhole(whole, take);
    return whole;
  } finally {
    response.off("close", onClose);
    if (response.headersSent) writeStream(response, drain());
  }
}

/** The stream begins with its first content, so that a failure before that can still have its own status. */
function writeStream(response: ServerResponse, text: string): boolean {
  if (text === "") return true;
  if (!response.headersSent) {
    response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-store" });
  }
  return response.write(text);
}

const isDone = (data: string): boolean => data.startsWith("[DONE]");

function parseEvent(data: string): unknown {
  const event = parseJson(data);
  if (event === undefined) {
    throw new ModelError(502, `The provider sent something that is not JSON: ${truncate(data, 100)}`);
  }
  return event;
}

/** The same protocol on both sides: events go on as they are, and are read only to meter them and to see them end. */
async function passThrough(exchange: Exchange, upstream: Upstream, reply: Reply): Promise<void> {
  const { protocol, operation, response } = exchange;
  const body: Record<string, unknown> =
    protocol === "gemini" ? { ...exchange.body } : { ...exchange.body, model: upstream.model };
  const addsUsage =
    protocol === "openai-chat" &&
    operation === "stream" &&
    !(isRecord(body.stream_options) && body.stream_options.include_usage);
  if (addsUsage) body.stream_options = { include_usage: true };
  for (const name of ["max_tokens", "max_completion_tokens", "max_output_tokens"]) {
    if (Number(body[name]) > (upstream.provider.maxOutputTokens ?? Infinity)) {
      body[name] = upstream.provider.maxOutputTokens;
    }
  }
  const dropped: string[] = [];
  OUTBOUND[protocol].fit?.(body, upstream.model, dropped);
  if (dropped.length > 0) exchange.onDropped(dropped);
  const decode = OUTBOUND[protocol].decoder((delta) => {
    if (delta.type === "usage") reply.usage = delta.usage;
    if (delta.type === "stop") reply.stop = delta.reason;
  });
  let pending = "";
  function take(data: string, name: string): void {
    if (operation === "count") return;
    if (isDone(data)) return decode.done?.();
    const event = parseEvent(data);
    // A failure that the gateway reports must name the response that the client already knows.
    if (isRecord(event) && event.type === "response.created" && isRecord(event.response)) {
      reply.id = String(event.response.id).replace(/^resp_/, "");
    }
    decode(event);
    const isUnaskedUsage = addsUsage && isRecord(event) && Array.isArray(event.choices) && event.choices.length === 0;
    if (operation === "stream" && !isUnaskedUsage) {
      pending += `${name && `event: ${name}\n`}data: ${data.replaceAll("\n", "")}\n\n`;
    }
  }
  function drain(): string {
    const text = pending;
    pending = "";
    return text;
  }
  if (operation === "stream") exchange.writer = INBOUND[protocol].stream(reply, NO_REQUEST);
  const whole = await relay(exchange, upstream, upstream.key, body, take, drain);
  if (operation !== "count" && !reply.stop) {
    throw new ModelError(502, "The provider's answer ended before it was complete.");
  }
  if (operation !== "stream") return answerJson(response, 200, whole);
  writeStream(response, drain() + (protocol === "openai-chat" ? "data: [DONE]\n\n" : ""));
  response.end();
}

async function translate(exchange: Exchange, upstream: Upstream, reply: Reply): Promise<void> {
  const { response, operation } = exchange;
  const { provider, model } = upstream;
  const inbound = INBOUND[exchange.protocol];
  const outbound = OUTBOUND[provider.protocol];
  const asked = inbound.read(exchange.body);
  if (provider.maxOutputTokens) asked.maxTokens = Math.min(asked.maxTokens ?? Infinity, provider.maxOutputTokens);
  const signer = `${provider.id}/${model}`;
  restoreSignatures(signer, asked);
  const { request, ownName } = withAcceptedNames(asked, outbound.names);

  let pending = "";
  let started = false;
  const writer = operation === "stream" ? inbound.stream(reply, asked) : undefined;
  if (writer) exchange.writer = writer;
  const opening = writer?.start() ?? "";
  const assembly = assemble(reply, writer, (text) => {
    pending += text;
  });
  const decode = outbound.decoder((delta) => {
    if ("id" in delta && delta.signature) rememberSignature(signer, delta.id, delta.signature);
    assembly.push(delta.type === "call" ? { ...delta, name: ownName(delta.name) } : delta);
  });
  function drain(): string {
    const text = pending && !started ? opening + pending : pending;
    pending = "";
    started = started || text !== "";
    return text;
  }
  await withCredential(upstream, async (credential) => {
    if (provider.protocol === "gigachat") await uploadMedia(upstream, request, upstream.key, credential);
    const body = outbound.write(request, { model, stream: writer !== undefined, provider });
    outbound.fit?.(body, model, request.dropped);
    if (request.dropped.length > 0) exchange.onDropped([...new Set(request.dropped)]);
    const take = (data: string): void => (isDone(data) ? decode.done?.() : decode(parseEvent(data)));
    await relay(exchange, upstream, credential, body, take, drain);
  });
  assembly.end();
  if (!writer) return answerJson(response, 200, JSON.stringify(inbound.whole(reply, asked)));
  writeStream(response, drain());
  response.end();
}

/** Another protocol's tokenizer cannot be asked, so this is a quarter of the characters, and says so. */
function estimate({ protocol, body, response }: Exchange): void {
  const count = Math.ceil(JSON.stringify(body).length / 4);
  response.setHeader("x-gigaloom-estimated", "true");
  answerJson(response, 200, JSON.stringify(protocol === "gemini" ? { totalTokens: count } : { input_tokens: count }));
}

/** Answers the client from one provider. `reply` gets the usage, also when this fails midway. */
export async function exchangeWith(exchange: Exchange, upstream: Upstream, reply: Reply): Promise<void> {
  // Chat servers differ in ways that an agent does not expect, and translating evens them out.
  const needsEvening = exchange.isRun && exchange.protocol === "openai-chat";
  const isSame = exchange.protocol === upstream.provider.protocol && !exchange.hasForeignSignature && !needsEvening;
  if (exchange.operation === "count" && !isSame) return estimate(exchange);
  return withSlot(upstream.provider, () => (isSame ? passThrough : translate)(exchange, upstream, reply));
}
