import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { isRecord, parseJson } from "../../../src/core/json-codec.ts";
import { plan, prompts, RESULT } from "./script.ts";

export const GIGACHAT_KEY = Buffer.from("made-up-id:made-up-secret").toString("base64");

const BUILT_IN = /^(web_search|text2image|text2model3d)$/;
const KEYWORDS = ["type", "description", "properties", "required", "items", "enum", "format"];

function schemaFault(schema, path: string): string | undefined {
  const foreign = Object.keys(schema).find((keyword) => !KEYWORDS.includes(keyword));
  if (foreign || typeof schema.type !== "string") return `${path}: ${foreign ?? "no type"}`;
  if (schema.enum?.some((value) => typeof value !== "string")) return `${path}: enum`;
  if (schema.type === "array") return schema.items ? schemaFault(schema.items, `${path}[]`) : `${path}: no items`;
  if (schema.type !== "object") return undefined;
  return schema.properties
    ? Object.entries(schema.properties)
        .map(([name, inner]) => schemaFault(inner, `${path}.${name}`))
        .find(Boolean)
    : `${path}: no properties`;
}

/** A v2 request in v1's words, so that one set of rules serves both. */
function asV1({ messages, tools, model_options, ...rest }) {
  const flat = messages.map(({ role, content }) => {
    const { function_call, function_result: result, text = "", files } = Object.assign({}, ...content);
    return result
      ? { role: "function", name: result.name, content: JSON.stringify(result.result) }
      : { role, content: text, function_call, attachments: files?.map(({ id }) => id) };
  });
  return { ...rest, ...model_options, messages: flat, functions: tools?.[0].functions.specifications };
}

/** What the real service refuses, as far as that is documented or reported. */
function requestFault(
  { messages, functions = [], temperature, function_call, stop },
  files: string[],
): string | undefined {
  if (temperature === 0 || stop || function_call === "required") return "an unsupported setting";
  for (const [index, { role, content, function_call: call, attachments = [] }] of messages.entries()) {
    if (!["user", "assistant", "function", ...(index === 0 ? ["system"] : [])].includes(role))
      return `role ${role} at ${index}`;
    if (typeof content !== "string") return `content at ${index} is no string`;
    if (role === "function" && !(isRecord(parseJson(content)) && messages[index - 1].function_call))
      return `result at ${index}`;
    if (call && !(isRecord(call.arguments) && messages[index + 1]?.name === call.name))
      return `call without its result at ${index}`;
    if (attachments.length > 1 || attachments.some((id) => !files.includes(id))) return `attachments at ${index}`;
  }
  return functions
    .map(({ name, parameters }) =>
      /^[A-Za-z]\w*$/.test(name) && !BUILT_IN.test(name) ? schemaFault(parameters, name) : `name ${name}`,
    )
    .find(Boolean);
}

function frames(body, isV2: boolean): { whole: object; events: string[] } {
  const { chunks, call } = plan({
    system: body.messages[0].role === "system" ? body.messages[0].content : "",
    history: body.messages.flatMap(({ role, content }) => {
      if (role === "user") return prompts(content);
      return role === "function" ? RESULT : [];
    }),
    tools: (body.functions ?? []).map(({ name, parameters }) => ({ name, schema: parameters })),
    schema: body.response_format?.schema,
  });
  const content = chunks.map(({ text }) => text).join("");
  const function_call = call && { name: call.tool.name, arguments: call.args };
  const model = `${body.model}:2.0.28.2`;
  const finish_reason = call ? "function_call" : "stop";
  if (isV2) {
    const messages = [
      { role: "assistant", content: [content && { text: content }, call && { function_call }].filter(Boolean) },
    ];
    const end = {
      finish_reason,
      usage: { input_tokens: 10, input_tokens_details: { cached_tokens: 2 }, output_tokens: 5, total_tokens: 15 },
    };
    return {
      whole: { model, messages, ...end },
      events: [
        `event: response.message.delta\ndata: ${JSON.stringify({ model, messages })}`,
        `event: response.message.done\ndata: ${JSON.stringify(end)}`,
      ],
    };
  }
  const message = { role: "assistant", content, function_call };
  const usage = { prompt_tokens: 10, precached_prompt_tokens: 2, completion_tokens: 5, total_tokens: 15 };
  const head = { model, created: 1, object: "chat.completion" };
  const events = [
    { ...head, choices: [{ index: 0, delta: message }] },
    { ...head, choices: [{ index: 0, delta: { content: "" }, finish_reason }], usage },
  ];
  return {
    whole: { ...head, choices: [{ index: 0, message, finish_reason }], usage },
    events: [...events.map((event) => `data: ${JSON.stringify(event)}`), "data: [DONE]"],
  };
}

/** The scripted model behind GigaChat's protocol, v1 and v2, with its OAuth and its strictness. */
export async function startGigaChat() {
  const state = {
    tokens: [] as string[],
    issued: 0,
    files: [] as string[],
    refusals: [] as string[],
    requests: [] as Record<string, unknown>[],
  };
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    const text = await readText(request);
    const json = (status: number, body: unknown) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (url === "/api/v2/oauth") {
      if (!/^[0-9a-f-]{36}$/.test(String(headers.rquid)) || !text.startsWith("scope=GIGACHAT_API_"))
        return response.writeHead(400).end();
      if (headers.authorization !== `Basic ${GIGACHAT_KEY}`)
        return json(401, { code: 6, message: "credentials doesn't match db data" });
      state.tokens.push(`token-${++state.issued}`);
      const token = state.tokens.at(-1);
      const expiry = Date.now() + 1_800_000;
      return json(
        200,
        state.issued % 2 ? { access_token: token, expires_at: expiry } : { tok: token, exp: Math.floor(expiry / 1000) },
      );
    }
    if (!state.tokens.includes(headers.authorization?.slice("Bearer ".length) ?? ""))
      return json(401, { status: 401, message: "Token has expired" });
    if (url === "/api/v1/models") return json(200, { object: "list", data: [{ id: "scripted", object: "model" }] });
    if (url === "/api/v1/files" && text.includes('name="purpose"'))
      return json(200, { id: state.files[state.files.push(randomUUID()) - 1] });
    const isV2 = url === "/api/v2/chat/completions";
    if (!isV2 && url !== "/api/v1/chat/completions") return json(404, { status: 404, message: "Not found" });
    const body = isV2 ? asV1(JSON.parse(text)) : JSON.parse(text);
    state.requests.push(body);
    const fault = requestFault(body, state.files);
    if (fault) return json(422, { status: 422, message: state.refusals[state.refusals.push(fault) - 1] });
    const { whole, events } = frames(body, isV2);
    return body.stream
      ? response
          .writeHead(200, { "content-type": "text/event-stream" })
          .end(events.map((event) => `${event}\n\n`).join(""))
      : json(200, whole);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}
