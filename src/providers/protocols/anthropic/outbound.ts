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
import { type Markable, markForCache } from "./caching.ts";
import { effortFor, fitToClaude, traitsOf } from "./models.ts";

// The protocol demands a limit, and the others do not.
const DEFAULT_MAX_TOKENS = 8192;
// Where the model decides how long to think, that has to fit in the limit too.
const ADAPTIVE_MAX_TOKENS = 32_000;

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

function blocksFor(part: Part): Markable[] {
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
          content: part.parts.flatMap((inner) =>
            blocksFor(inner.type === "text" ? { type: "text", text: inner.text } : inner),
          ),
          is_error: part.isError,
          cache_control: part.cache ?? partsOf(part.parts, "text").find(({ cache }) => cache)?.cache,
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

const isForced = ({ toolChoice }: ChatRequest): boolean => toolChoice === "required" || typeof toolChoice === "object";

/** A budget cannot be given in a tool loop whose own thinking is gone. */
function hasLostThinking(turns: ChatMessage[]): boolean {
  const began = turns.findLastIndex(({ role, parts }) => role === "user" && partsOf(parts, "result").length === 0);
  const first = turns[began + 1];
  return (
    first !== undefined && !partsOf(first.parts, "reasoning").some(({ signature }) => signature?.origin === "anthropic")
  );
}

interface Reasoning {
  thinking?: object;
  effort?: string;
  /** For a request that names no limit. */
  maxTokens: number;
}

function reasoningFor(request: ChatRequest, turns: ChatMessage[], model: string): Reasoning {
  const { effort, maxTokens, dropped } = request;
  const traits = traitsOf(model);
  const wanted = THINKING_BUDGETS[effort ?? ""];
  if (traits && traits.thinking !== "budget") {
    if (!effort || !wanted) return { maxTokens: ADAPTIVE_MAX_TOKENS };
    // Left to itself, a newer model sends its thinking without the text.
    const thinking = isForced(request) ? undefined : { type: "adaptive", display: "summarized" };
    return { thinking, effort: effortFor(effort, traits), maxTokens: ADAPTIVE_MAX_TOKENS };
  }
  if (!wanted) return { maxTokens: DEFAULT_MAX_TOKENS };
  const budget = Math.min(wanted, Math.floor((maxTokens ?? Infinity) * 0.8));
  if (budget >= 1024 && !hasLostThinking(turns) && !isForced(request)) {
    return { thinking: { type: "enabled", budget_tokens: budget }, maxTokens: DEFAULT_MAX_TOKENS + budget };
  }
  dropped.push("reasoning effort");
  return { maxTokens: DEFAULT_MAX_TOKENS };
}

/** It takes one of the two settings, a temperature only up to 1, and neither while it thinks. */
function samplingFor({ temperature, topP, dropped }: ChatRequest, thinks: boolean): object {
  if (thinks) {
    if ((temperature ?? topP ?? 1) !== 1) dropped.push("sampling settings");
    return {};
  }
  return typeof temperature === "number" ? { temperature: Math.min(1, temperature) } : { top_p: topP ?? undefined };
}

function choiceFor({ toolChoice = "auto", parallelCalls }: ChatRequest): object {
  const disable_parallel_tool_use = (parallelCalls === false && toolChoice !== "none") || undefined;
  if (typeof toolChoice === "object") return { type: "tool", name: toolChoice.name, disable_parallel_tool_use };
  return { type: toolChoice === "required" ? "any" : toolChoice, disable_parallel_tool_use };
}

const resultsFirst = (parts: Part[]): Part[] => [
  ...partsOf(parts, "result"),
  ...parts.filter(({ type }) => type !== "result"),
];

function write(request: ChatRequest, { model, stream }: { model: string; stream: boolean }): Record<string, unknown> {
  const { system: instructions, turns } = splitSystem(request.messages);
  const { thinking, effort, maxTokens } = reasoningFor(request, turns, model);
  const schema = request.format?.schema;
  if (request.format && !schema) request.dropped.push("JSON mode without a schema");
  const format = schema && { type: "json_schema", schema };

  const tools = request.tools.map(({ name, description, schema, cache }) => ({
    name,
    description,
    input_schema: { type: "object", ...schema },
    cache_control: cache,
  }));
  const system = instructions.flatMap(blocksFor);
  const messages = turns
    .map(({ role, parts }) => ({ role, content: resultsFirst(parts).flatMap(blocksFor) }))
    .filter(({ content }) => content.length > 0);
  markForCache({ tools, system, messages });

  return {
    model,
    stream,
    max_tokens: request.maxTokens ?? maxTokens,
    system: system.length > 0 ? system : undefined,
    messages,
    ...(tools.length > 0 && { tools, tool_choice: choiceFor(request) }),
    thinking,
    ...samplingFor(request, thinking !== undefined),
    stop_sequences: request.stop ?? undefined,
    output_config: format || effort ? { format, effort } : undefined,
  };
}

function decoder(emit: (delta: Delta) => void): Decoder {
  const tokens = { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  let stopReason = "";
  const sign = (value: string): void => emit({ type: "signature", signature: { origin: "anthropic", value } });

  /** A later count replaces an earlier one, even when it is smaller. */
  function count(reported: Tokens): void {
    for (const name of Object.keys(tokens) as (keyof Tokens)[]) tokens[name] = reported[name] ?? tokens[name];
    const { cache_read_input_tokens: cached, cache_creation_input_tokens: written, output_tokens: output } = tokens;
    emit({
      type: "usage",
      usage: { input: tokens.input_tokens + cached + written, cached, written: written || undefined, output },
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

export const anthropicOutbound: Outbound = { names: /^[\w-]{1,128}$/, write, fit: fitToClaude, decoder };
