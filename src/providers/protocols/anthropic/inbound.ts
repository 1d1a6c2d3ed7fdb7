import * as z from "zod";
import type { ChatRequest, Inbound, ModelError, Part, Reply, ReplyPart, TokenCounts } from "../normalized/form.ts";
import {
  AnyObject,
  argumentsOf,
  markSignature,
  maybeNumber,
  maybeText,
  readAs,
  readSignature,
  sse,
  unreadFields,
} from "../normalized/reading.ts";
import { Block, effortForBudget, plainPart, REDACTED_MARK } from "./blocks.ts";

const Content = z.union([z.string(), z.array(Block)]);

const Body = z.looseObject({
  system: Content.nullish(),
  messages: z.array(z.object({ role: z.enum(["user", "assistant", "system"]), content: Content })),
  tools: z
    .array(
      z.object({
        name: z.string(),
        description: z.string().optional(),
        input_schema: AnyObject.optional(),
        cache_control: z.unknown().optional(),
      }),
    )
    .nullish(),
  tool_choice: z
    .object({
      type: z.enum(["auto", "any", "none", "tool"]),
      name: maybeText,
      disable_parallel_tool_use: z.boolean().optional(),
    })
    .nullish(),
  max_tokens: maybeNumber,
  temperature: maybeNumber,
  top_p: maybeNumber,
  stop_sequences: z.array(z.string()).nullish(),
  thinking: z.object({ type: z.string(), budget_tokens: maybeNumber }).nullish(),
  output_config: z.object({ effort: maybeText, format: z.object({ schema: AnyObject }).nullish() }).nullish(),
});

const HARMLESS = /^(model|stream|metadata|context_management|cache_control)$/;
const STOP_REASONS = { end: "end_turn", calls: "tool_use", length: "max_tokens", filter: "refusal" };
const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function partOf(block: Block): Part {
  switch (block.type) {
    case "thinking":
      return { type: "reasoning", text: block.thinking ?? "", signature: readSignature(block.signature, "anthropic") };
    case "redacted_thinking":
      return { type: "reasoning", text: "", signature: { origin: "anthropic", value: REDACTED_MARK + block.data } };
    case "tool_use":
      return { type: "call", id: block.id ?? "", name: block.name ?? "", arguments: JSON.stringify(block.input ?? {}) };
    case "tool_result": {
      const parts = Array.isArray(block.content)
        ? block.content.map(plainPart)
        : [{ type: "text" as const, text: block.content ?? "" }];
      return {
        type: "result",
        id: block.tool_use_id ?? "",
        parts,
        isError: block.is_error,
        cache: block.cache_control,
      };
    }
    default:
      return plainPart(block);
  }
}

const partsIn = (content: z.infer<typeof Content>): Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content.map(partOf);

function toolChoiceOf(choice: z.infer<typeof Body>["tool_choice"]): ChatRequest["toolChoice"] {
  if (choice?.type === "tool") return { name: choice.name ?? "" };
  return choice?.type === "any" ? "required" : choice?.type;
}

function read(given: unknown): ChatRequest {
  const body = readAs(Body, given);
  const { tool_choice: choice, thinking, output_config: output } = body;
  const tools = body.tools ?? [];
  const asked = thinking?.budget_tokens ? effortForBudget(thinking.budget_tokens) : output?.effort;
  return {
    messages: [
      { role: "system", parts: partsIn(body.system ?? "") },
      ...body.messages.map(({ role, content }) => ({ role, parts: partsIn(content) })),
    ],
    tools: tools.flatMap(({ name, description, input_schema: schema, cache_control: cache }) =>
      schema ? { name, description, schema, cache } : [],
    ),
    toolChoice: toolChoiceOf(choice),
    parallelCalls: choice?.disable_parallel_tool_use ? false : undefined,
    maxTokens: body.max_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    stop: body.stop_sequences,
    effort: asked === "max" ? "high" : asked,
    format: output?.format ?? undefined,
    dropped: [
      ...unreadFields(body, Body.shape, HARMLESS),
      ...tools.flatMap(({ name, input_schema }) => (input_schema ? [] : `tool ${name}`)),
    ],
  };
}

function blockOf(part: ReplyPart, done: boolean): object {
  if (part.type === "text") return { type: "text", text: done ? part.text : "" };
  if (part.type === "reasoning") {
    return {
      type: "thinking",
      thinking: done ? part.text : "",
      signature: done ? markSignature(part.signature, "anthropic") : "",
    };
  }
  return { type: "tool_use", id: part.id, name: part.name, input: done ? argumentsOf(part) : {} };
}

const usageOf = ({ input, cached, written = 0, output }: TokenCounts) => ({
  input_tokens: input - cached - written,
  cache_read_input_tokens: cached,
  cache_creation_input_tokens: written,
  output_tokens: output,
});

const whole = ({ id, model, parts, usage, stop }: Reply) => ({
  id: `msg_${id}`,
  type: "message",
  role: "assistant",
  model,
  content: parts.map((part) => blockOf(part, true)),
  stop_reason: stop ? STOP_REASONS[stop] : null,
  stop_sequence: null,
  usage: usageOf(usage),
});

const error = ({ status, message }: ModelError) => ({
  type: "error",
  error: { type: ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message },
});

const event = (type: string, data?: object): string => sse({ type, ...data }, type);

export const anthropicInbound: Inbound = {
  read,
  whole,
  error,
  stream: (reply) => ({
    start: () => event("message_start", { message: whole(reply) }),
    open: (part, index) => event("content_block_start", { index, content_block: blockOf(part, false) }),
    add(part, index, text) {
      const deltas = {
        text: { type: "text_delta", text },
        reasoning: { type: "thinking_delta", thinking: text },
        call: { type: "input_json_delta", partial_json: text },
      };
      return event("content_block_delta", { index, delta: deltas[part.type] });
    },
    close(part, index) {
      const signed =
        part.type === "reasoning"
          ? event("content_block_delta", {
              index,
              delta: { type: "signature_delta", signature: markSignature(part.signature, "anthropic") },
            })
          : "";
      return signed + event("content_block_stop", { index });
    },
    finish: () =>
      event("message_delta", {
        delta: { stop_reason: STOP_REASONS[reply.stop ?? "end"], stop_sequence: null },
        usage: usageOf(reply.usage),
      }) + event("message_stop"),
    fail: (failure) => event("error", error(failure)),
  }),
};
