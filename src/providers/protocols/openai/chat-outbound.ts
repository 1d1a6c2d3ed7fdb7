import * as z from "zod";
import {
  type ChatMessage,
  type MediaPart,
  ModelError,
  type Outbound,
  type Part,
  type ResultPart,
  type StopReason,
  type TextPart,
} from "../normalized/form.ts";
import {
  maybeNumber,
  maybeText,
  mediaUrl,
  newWireId,
  partsOf,
  readAs,
  refuseErrorEvent,
  splitSystem,
  textOf,
} from "../normalized/reading.ts";
import { chatCall } from "./chat-inbound.ts";

const Said = z.object({
  content: maybeText,
  refusal: maybeText,
  reasoning_content: maybeText,
  reasoning: maybeText,
  tool_calls: z
    .array(
      z.object({
        index: maybeNumber,
        id: maybeText,
        function: z.object({ name: maybeText, arguments: maybeText }).nullish(),
      }),
    )
    .nullish(),
});

const Answer = z.object({
  choices: z.array(z.object({ delta: Said.nullish(), message: Said.nullish(), finish_reason: maybeText })).nullish(),
  usage: z
    .object({
      prompt_tokens: maybeNumber,
      completion_tokens: maybeNumber,
      prompt_tokens_details: z.object({ cached_tokens: maybeNumber }).nullish(),
    })
    .nullish(),
});

const STOPS: Record<string, StopReason> = { tool_calls: "calls", length: "length", content_filter: "filter" };

export const OPENAI_NAMES = /^[\w-]{1,64}$/;

function contentFor(parts: (TextPart | MediaPart)[]): unknown {
  if (parts.every((part) => part.type === "text")) return textOf(parts);
  return parts.map((part) => {
    if (part.type === "text") return { type: "text", text: part.text };
    return part.mime.startsWith("image/")
      ? { type: "image_url", image_url: { url: mediaUrl(part) } }
      : { type: "file", file: { filename: "document.pdf", file_data: mediaUrl(part) } };
  });
}

export const resultText = ({ parts, isError }: ResultPart): string => (isError ? "Error: " : "") + textOf(parts);

/** What the user says in a turn. A tool's result can hold only text, so its images come here. */
export const userContent = (parts: readonly Part[]): (TextPart | MediaPart)[] =>
  parts.flatMap((part) => {
    if (part.type === "result") return partsOf(part.parts, "media");
    return part.type === "text" || part.type === "media" ? [part] : [];
  });

function messagesFor({ role, parts }: ChatMessage): unknown[] {
  if (role === "assistant") {
    const calls = partsOf(parts, "call").map(chatCall);
    // Some providers refuse a call whose reasoning is not given back with it.
    const withCalls = calls.length > 0 && {
      tool_calls: calls,
      reasoning_content: textOf(parts, "reasoning") || undefined,
    };
    return [{ role, content: textOf(parts) || (withCalls ? null : ""), ...withCalls }];
  }
  const results = partsOf(parts, "result").map((result) => ({
    role: "tool",
    tool_call_id: result.id,
    content: resultText(result),
  }));
  const said = userContent(parts);
  return said.length > 0 ? [...results, { role, content: contentFor(said) }] : results;
}

export const chatOutbound: Outbound = {
  names: OPENAI_NAMES,
  write({ messages, tools, toolChoice, format, ...request }, { model, stream, provider }) {
    const { system, turns } = splitSystem(messages);
    // OpenAI's own newer models refuse the older name, which is the only one that most other servers know.
    const limit = /\/\/[^/]*openai\.(azure\.)?com/.test(provider.baseUrl) ? "max_completion_tokens" : "max_tokens";
    return {
      model,
      stream,
      stream_options: stream ? { include_usage: true } : undefined,
      messages: [
        ...(system.length > 0 ? [{ role: "system", content: textOf(system) }] : []),
        ...turns.flatMap(messagesFor),
      ],
      ...(tools.length > 0 && {
        tools: tools.map(({ name, description, schema }) => ({
          type: "function",
          function: { name, description, parameters: { type: "object", ...schema } },
        })),
        tool_choice: typeof toolChoice === "object" ? { type: "function", function: toolChoice } : toolChoice,
        parallel_tool_calls: request.parallelCalls ?? undefined,
      }),
      [limit]: request.maxTokens ?? undefined,
      temperature: request.temperature ?? undefined,
      top_p: request.topP ?? undefined,
      stop: request.stop ?? undefined,
      reasoning_effort: request.effort ?? undefined,
      response_format:
        format &&
        (format.schema
          ? { type: "json_schema", json_schema: { name: "answer", schema: format.schema } }
          : { type: "json_object" }),
    };
  },
  decoder(emit) {
    // Some servers give every call the same index, and tell them apart only by id.
    const idAt = new Map<number, string>();
    return (event) => {
      refuseErrorEvent(event);
      const { choices, usage } = readAs(Answer, event, 502);
      const [{ delta, message, finish_reason: finish } = {}] = choices ?? [];
      const said = delta ?? message;
      emit({ type: "reasoning", text: said?.reasoning_content ?? said?.reasoning ?? "" });
      emit({ type: "text", text: said?.content ?? said?.refusal ?? "" });
      for (const [position, call] of said?.tool_calls?.entries() ?? []) {
        const index = call.index ?? position;
        if (!idAt.has(index) || (call.id && call.function?.name && call.id !== idAt.get(index))) {
          const id = call.id || newWireId("call");
          idAt.set(index, id);
          emit({ type: "call", key: id, id, name: call.function?.name ?? "" });
        }
        emit({ type: "arguments", key: idAt.get(index), text: call.function?.arguments ?? "" });
      }
      if (usage)
        emit({
          type: "usage",
          usage: {
            input: usage.prompt_tokens ?? 0,
            cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
            output: usage.completion_tokens ?? 0,
          },
        });
      if (finish === "error") throw new ModelError(502, "The provider ended its answer with an error.");
      if (finish || message) emit({ type: "stop", reason: STOPS[finish ?? ""] ?? "end" });
    };
  },
};
