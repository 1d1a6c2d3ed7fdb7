import * as z from "zod";
import type { ChatMessage, ChatRequest, Decoder, Delta, Outbound, Part, StopReason } from "../normalized/form.ts";
import {
  argumentsOf,
  maybeNumber,
  maybeText,
  partsOf,
  readAs,
  refuseErrorEvent,
  splitSystem,
} from "../normalized/reading.ts";
import { Block, REDACTED_MARK, THINKING_BUDGETS } from "./blocks.ts";

// The protocol demands a limit, and the others do not.
const DEFAULT_MAX_TOKENS = 8192;

const Tokens = z.object({
  input_tokens: maybeNumber,
  output_tokens: maybeNumber,
  cache_read_input_tokens: maybeNumber,
  cache_creation_input_tokens: maybeNumber,
});
type Tokens = z.infer<typeof Tokens>;

const Answer = z.object({
  type: z.string().default("message"),
  index: maybeNumber,
  message: z.object({ usage: Tokens.optional() }).optional(),
  content: z.array(Block).optional(),
  content_block: Block.optional(),
  delta: z
    .object({
      text: maybeText,
      thinking: maybeText,
      signature: maybeText,
      partial_json: maybeText,
      stop_reason: maybeText,
    })
    .optional(),
  stop_reason: maybeText,
  usage: Tokens.optional(),
});

const STOPS: Record<string, StopReason> = {
  tool_use: "calls",
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "filter",
};

function blocksFor(part: Part): object[] {
  switch (part.type) {
    case "text":
      return part.text.trim() ? [{ type: "text", text: part.text, cache_control: part.cache }] : [];
    case "media":
      return [
        {
          type: part.mime.startsWith("image/") ? "image" : "document",
          source: part.url
            ? { type: "url", url: part.url }
            : { type: "base64", media_type: part.mime, data: part.data },
        },
      ];
    case "call":
      return [{ type: "tool_use", id: part.id, name: part.name, input: argumentsOf(part) }];
    case "result":
      return [
        {
          type: "tool_result",
          tool_use_id: part.id,
          content: part.parts.flatMap(blocksFor),
          is_error: part.isError,
          cache_control: part.cache,
        },
      ];
    case "reasoning": {
      // Anthropic refuses thinking that it did not sign itself.
      if (part.signature?.origin !== "anthropic") return [];
      const { value } = part.signature;
      return [
        value.startsWith(REDACTED_MARK)
          ? { type: "redacted_thinking", data: value.slice(REDACTED_MARK.length) }
          : { type: "thinking", thinking: part.text, signature: value },
      ];
    }
  }
}

/** Thinking cannot be on with a forced tool, or in a tool loop whose own thinking is gone. */
function thinkingBudget(
  { effort, toolChoice, maxTokens, dropped }: ChatRequest,
  turns: ChatMessage[],
): number | undefined {
  const wanted = THINKING_BUDGETS[effort ?? ""];
  if (!wanted) return undefined;
  const budget = Math.min(wanted, Math.floor((maxTokens ?? Infinity) * 0.8));
  const began = turns.findLastIndex(({ role, parts }) => role === "user" && partsOf(parts, "result").length === 0);
  const lacksThinking = turns[began + 1]?.parts.every(
    (part) => part.type !== "reasoning" || part.signature?.origin !== "anthropic",
  );
  if (budget >= 1024 && !lacksThinking && toolChoice !== "required" && typeof toolChoice !== "object") return budget;
  dropped.push("reasoning effort");
  return undefined;
}

function write(request: ChatRequest, { model, stream }: { model: string; stream: boolean }): unknown {
  const { tools, toolChoice, format, temperature, topP, dropped } = request;
  const { system, turns } = splitSystem(request.messages);
  const budget = thinkingBudget(request, turns);
  if (format && !format.schema) dropped.push("JSON mode without a schema");
  if (budget && (temperature ?? topP ?? 1) !== 1) dropped.push("sampling settings");
  const choice =
    typeof toolChoice === "object"
      ? { type: "tool", ...toolChoice }
      : { type: toolChoice === "required" ? "any" : (toolChoice ?? "auto") };
  // It takes one of the two sampling settings, and a temperature up to 1.
  const sampling =
    typeof temperature === "number" ? { temperature: Math.min(1, temperature) } : { top_p: topP ?? undefined };
  const resultsFirst = (parts: Part[]): Part[] => [
    ...partsOf(parts, "result"),
    ...parts.filter(({ type }) => type !== "result"),
  ];
  return {
    model,
    stream,
    max_tokens: request.maxTokens ?? DEFAULT_MAX_TOKENS + (budget ?? 0),
    system: system.length > 0 ? system.flatMap(blocksFor) : undefined,
    messages: turns
      .map(({ role, parts }) => ({ role, content: resultsFirst(parts).flatMap(blocksFor) }))
      .filter(({ content }) => content.length > 0),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema, cache }) => ({
        name,
        description,
        input_schema: { type: "object", ...schema },
        cache_control: cache,
      })),
      tool_choice: {
        ...choice,
        disable_parallel_tool_use: (request.parallelCalls === false && toolChoice !== "none") || undefined,
      },
    }),
    ...(budget ? { thinking: { type: "enabled", budget_tokens: budget } } : sampling),
    stop_sequences: request.stop ?? undefined,
    output_config: format?.schema && { format: { type: "json_schema", schema: format.schema } },
  };
}

function decoder(emit: (delta: Delta) => void): Decoder {
  const tokens = { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  let stopReason = "";
  const sign = (value: string): void => emit({ type: "signature", signature: { origin: "anthropic", value } });

  /** A later count replaces an earlier one, even when it is smaller. */
  function count(reported: Tokens): void {
    for (const name of Object.keys(tokens) as (keyof Tokens)[]) tokens[name] = reported[name] ?? tokens[name];
    const cached = tokens.cache_read_input_tokens;
    emit({
      type: "usage",
      usage: {
        input: tokens.input_tokens + cached + tokens.cache_creation_input_tokens,
        cached,
        output: tokens.output_tokens,
      },
    });
  }
  function begin(block: Block, key: unknown): void {
    if (block.text) emit({ type: "text", text: block.text });
    if (block.thinking) emit({ type: "reasoning", text: block.thinking });
    if (block.signature) sign(block.signature);
    if (block.type === "redacted_thinking") sign(REDACTED_MARK + block.data);
    if (block.type !== "tool_use") return;
    emit({ type: "call", key, id: block.id ?? "", name: block.name ?? "" });
    if (Object.keys(block.input ?? {}).length > 0) emit({ type: "arguments", key, text: JSON.stringify(block.input) });
  }

  return (event) => {
    refuseErrorEvent(event);
    const {
      type,
      index,
      message,
      content,
      content_block,
      delta,
      stop_reason,
      usage = message?.usage,
    } = readAs(Answer, event, 502);
    content?.forEach(begin);
    if (content_block) begin(content_block, index);
    if (delta?.text) emit({ type: "text", text: delta.text });
    if (delta?.thinking) emit({ type: "reasoning", text: delta.thinking });
    if (delta?.signature) sign(delta.signature);
    if (delta?.partial_json) emit({ type: "arguments", key: index, text: delta.partial_json });
    if (usage) count(usage);
    stopReason = delta?.stop_reason ?? stop_reason ?? stopReason;
    if (type === "message_stop" || content) emit({ type: "stop", reason: STOPS[stopReason] ?? "end" });
  };
}

export const anthropicOutbound: Outbound = { names: /^[\w-]{1,128}$/, write, decoder };
