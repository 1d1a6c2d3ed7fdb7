import * as z from "zod";
import type {
  CallPart,
  ChatMessage,
  ChatRequest,
  Inbound,
  MediaPart,
  ModelError,
  Part,
  TextPart,
  TokenCounts,
} from "../normalized/form.ts";
import {
  AnyObject,
  maybeNumber,
  maybeText,
  mediaFromUrl,
  partsOf,
  readAs,
  sse,
  textOf,
  unreadFields,
  untranslatable,
} from "../normalized/reading.ts";

const Content = z
  .union([
    z.string(),
    z.array(
      z.object({
        type: z.string(),
        text: maybeText,
        refusal: maybeText,
        cache_control: z.unknown().optional(),
        image_url: z.object({ url: z.string() }).optional(),
        file: z.object({ file_data: maybeText }).optional(),
      }),
    ),
  ])
  .nullish();

const Named = z.object({ name: z.string() });

const Body = z.looseObject({
  messages: z.array(
    z.object({
      role: z.enum(["system", "developer", "user", "assistant", "tool"]),
      content: Content,
      reasoning_content: maybeText,
      tool_call_id: maybeText,
      tool_calls: z.array(z.object({ id: z.string(), function: Named.extend({ arguments: z.string() }) })).nullish(),
    }),
  ),
  tools: z
    .array(
      z.object({
        type: z.string(),
        function: Named.extend({ description: maybeText, parameters: AnyObject.nullish() }).optional(),
      }),
    )
    .nullish(),
  tool_choice: z.union([z.enum(["auto", "none", "required"]), z.object({ function: Named })]).nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  max_tokens: maybeNumber,
  max_completion_tokens: maybeNumber,
  temperature: maybeNumber,
  top_p: maybeNumber,
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  n: z.literal(1, "only one choice can be translated").nullish(),
  reasoning_effort: maybeText,
  response_format: z
    .object({ type: z.string(), json_schema: z.object({ schema: AnyObject.optional() }).optional() })
    .nullish(),
});

const HARMLESS = /^(model|stream|stream_options|user|store|metadata|prompt_cache_key|safety_identifier)$/;
const TEXT_FIELDS = { text: "content", reasoning: "reasoning_content" };
const FINISH_REASONS = { end: "stop", calls: "tool_calls", length: "length", filter: "content_filter" };

function contentOf(content: z.infer<typeof Content>): (TextPart | MediaPart)[] {
  if (!Array.isArray(content)) return content ? [{ type: "text", text: content }] : [];
  return content.map((part) => {
    const url = part.image_url?.url ?? part.file?.file_data;
    if (url) return mediaFromUrl(url);
    if (part.type !== "text" && part.type !== "refusal") throw untranslatable(`Content of type ${part.type}`);
    return { type: "text", text: part.text ?? part.refusal ?? "", cache: part.cache_control };
  });
}

function read(given: unknown): ChatRequest {
  const body = readAs(Body, given);
  const { tool_choice: choice, response_format: format } = body;
  const messages = body.messages.map(({ role, content, reasoning_content, tool_calls, tool_call_id }): ChatMessage => {
    if (role === "tool") {
      return { role: "user", parts: [{ type: "result", id: tool_call_id ?? "", parts: contentOf(content) }] };
    }
    const thought: Part[] = reasoning_content ? [{ type: "reasoning", text: reasoning_content }] : [];
    const calls = tool_calls?.map((call): Part => ({ type: "call", id: call.id, ...call.function })) ?? [];
    return { role: role === "developer" ? "system" : role, parts: [...thought, ...contentOf(content), ...calls] };
  });
  return {
    messages,
    tools:
      body.tools?.flatMap(({ function: tool }) =>
        tool ? { name: tool.name, description: tool.description ?? undefined, schema: tool.parameters ?? {} } : [],
      ) ?? [],
    toolChoice: typeof choice === "object" ? choice?.function : choice,
    parallelCalls: body.parallel_tool_calls,
    maxTokens: body.max_completion_tokens ?? body.max_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    stop: typeof body.stop === "string" ? [body.stop] : body.stop,
    effort: body.reasoning_effort,
    format: format && format.type !== "text" ? { schema: format.json_schema?.schema } : undefined,
    dropped: [
      ...unreadFields(body, Body.shape, HARMLESS),
      ...(body.tools?.flatMap((tool) => (tool.function ? [] : `tool ${tool.type}`)) ?? []),
    ],
  };
}

export const chatCall = ({ id, name, arguments: text }: CallPart) => ({
  id,
  type: "function",
  function: { name, arguments: text },
});

const usageOf = ({ input, cached, output }: TokenCounts) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
  prompt_tokens_details: { cached_tokens: cached },
});

export function openAiError({ status, message }: ModelError) {
  const code =
    { 401: "invalid_api_key", 429: "rate_limit_exceeded" }[status] ??
    (status < 500 ? "invalid_request" : "server_error");
  return { error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code } };
}

export const chatInbound: Inbound = {
  read,
  error: openAiError,
  whole({ id, model, parts, usage, stop = "end" }) {
    const calls = partsOf(parts, "call").map(chatCall);
    const message = {
      role: "assistant",
      content: textOf(parts, "text", "") || null,
      reasoning_content: textOf(parts, "reasoning") || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    return {
      id,
      object: "chat.completion",
      created: Math.floor(Date.now() / 1000),
      model,
      choices: [{ index: 0, message, finish_reason: FINISH_REASONS[stop] }],
      usage: usageOf(usage),
    };
  },
  stream(reply) {
    const head = {
      id: reply.id,
      object: "chat.completion.chunk",
      created: Math.floor(Date.now() / 1000),
      model: reply.model,
    };
    const chunk = (delta: object, finish_reason: string | null = null, usage?: object): string =>
      sse({ ...head, choices: [{ index: 0, delta, finish_reason }], usage });
    // Calls are numbered among themselves, from zero.
    let index = -1;
    return {
      start: () => chunk({ role: "assistant", content: "" }),
      open: (part) =>
        part.type === "call"
          ? chunk({ tool_calls: [{ index: ++index, ...chatCall({ ...part, arguments: "" }) }] })
          : "",
      add: (part, _, text) =>
        chunk(
          part.type === "call"
            ? { tool_calls: [{ index, function: { arguments: text } }] }
            : { [TEXT_FIELDS[part.type]]: text },
        ),
      close: () => "",
      finish: () => `${chunk({}, FINISH_REASONS[reply.stop ?? "end"], usageOf(reply.usage))}data: [DONE]\n\n`,
      fail: (error) => sse(openAiError(error)),
    };
  },
};
