import * as z from "zod";
import { isRecord } from "../../../core/json-codec.ts";
import {
  type ChatMessage,
  type Decoder,
  type Delta,
  type MediaPart,
  ModelError,
  type Outbound,
  type TextPart,
} from "../normalized/form.ts";
import {
  maybeNumber,
  maybeText,
  mediaUrl,
  newWireId,
  readAs,
  refuseErrorEvent,
  splitSystem,
  textOf,
} from "../normalized/reading.ts";
import { OPENAI_NAMES, resultText, userContent } from "./chat-outbound.ts";
import { fitToOpenAi } from "./models.ts";
import { ResponseItem, responseContent } from "./responses-request.ts";

const Whole = z.object({
  status: maybeText,
  output: z.array(ResponseItem).nullish(),
  incomplete_details: z.object({ reason: maybeText }).nullish(),
  error: z.unknown().optional(),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      input_tokens_details: z.object({ cached_tokens: maybeNumber }).nullish(),
    })
    .nullish(),
});

const StreamEvent = z.object({
  type: z.string(),
  output_index: maybeNumber,
  delta: z.unknown().optional(),
  item: ResponseItem.optional(),
  response: Whole.optional(),
});

const TEXT_DELTAS: Record<string, "text" | "reasoning"> = {
  "response.output_text.delta": "text",
  "response.refusal.delta": "text",
  "response.reasoning_summary_text.delta": "reasoning",
  "response.reasoning_text.delta": "reasoning",
};

function inputPart(part: TextPart | MediaPart): unknown {
  if (part.type === "text") return { type: "input_text", text: part.text };
  return part.mime.startsWith("image/")
    ? { type: "input_image", image_url: mediaUrl(part) }
    : { type: "input_file", filename: "document.pdf", file_data: mediaUrl(part) };
}

function itemsFor({ role, parts }: ChatMessage): unknown[] {
  const items = parts.flatMap((part): unknown[] => {
    if (part.type === "call") {
      return [{ type: "function_call", call_id: part.id, name: part.name, arguments: part.arguments || "{}" }];
    }
    if (part.type === "result") return [{ type: "function_call_output", call_id: part.id, output: resultText(part) }];
    if (part.type === "text" && role === "assistant") {
      return [{ type: "message", role, content: [{ type: "output_text", text: part.text }] }];
    }
    if (part.type !== "reasoning" || part.signature?.origin !== "openai-responses") return [];
    return [
      {
        type: "reasoning",
        summary: part.text ? [{ type: "summary_text", text: part.text }] : [],
        encrypted_content: part.signature.value,
      },
    ];
  });
  const said = role === "user" ? userContent(parts) : [];
  return said.length > 0 ? [...items, { type: "message", role, content: said.map(inputPart) }] : items;
}

function decoder(emit: (delta: Delta) => void): Decoder {
  const begun = new Set<unknown>();
  const streamed = new Set<unknown>();
  function begin(key: unknown, { type, call_id, name }: ResponseItem): void {
    if (type === "function_call" && !begun.has(key)) {
      emit({ type: "call", key, id: call_id ?? newWireId("call"), name: name ?? "" });
    }
    begun.add(key);
  }
  function complete(key: unknown, item: ResponseItem): void {
    begin(key, item);
    if (!streamed.has(key)) {
      if (item.type === "function_call") emit({ type: "arguments", key, text: String(item.arguments ?? "") });
      if (item.type === "message") emit({ type: "text", text: textOf(responseContent(item.content), "text", "") });
      if (item.type === "reasoning") emit({ type: "reasoning", text: textOf(responseContent(item.summary)) });
    }
    if (item.type === "reasoning" && item.encrypted_content) {
      emit({ type: "signature", signature: { origin: "openai-responses", value: item.encrypted_content } });
    }
  }
  function finish(response: z.infer<typeof Whole>): void {
    const { usage, status, incomplete_details: details } = response;
    if (usage) {
      emit({
        type: "usage",
        usage: {
          input: usage.input_tokens,
          cached: usage.input_tokens_details?.cached_tokens ?? 0,
          output: usage.output_tokens,
        },
      });
    }
    refuseErrorEvent(response);
    if (status === "failed") throw new ModelError(502, "The provider's response failed.");
    const cutBy = details?.reason === "content_filter" ? "filter" : "length";
    emit({ type: "stop", reason: status === "incomplete" ? cutBy : "end" });
  }

  return (given) => {
    refuseErrorEvent(given);
    if (isRecord(given) && !given.type) {
      const response = readAs(Whole, given, 502);
      for (const [key, item] of response.output?.entries() ?? []) complete(key, item);
      return finish(response);
    }
    const { type, output_index: key, delta, item, response } = readAs(StreamEvent, given, 502);
    const kind = TEXT_DELTAS[type];
    if (kind || type === "response.function_call_arguments.delta") {
      streamed.add(key);
      emit(kind ? { type: kind, text: String(delta) } : { type: "arguments", key, text: String(delta) });
    } else if (item) (type === "response.output_item.done" ? complete : begin)(key, item);
    else if (response && /\.(completed|incomplete|failed)$/.test(type)) finish(response);
  };
}

export const responsesOutbound: Outbound = {
  names: OPENAI_NAMES,
  fit: fitToOpenAi,
  decoder,
  write({ messages, tools, toolChoice, format, effort, ...request }, { model, stream }) {
    const { system, turns } = splitSystem(messages);
    if (request.stop?.length) request.dropped.push("stop sequences");
    return {
      model,
      stream,
      store: false,
      instructions: textOf(system) || undefined,
      input: turns.flatMap(itemsFor),
      ...(tools.length > 0 && {
        tools: tools.map(({ name, description, schema }) => ({
          type: "function",
          name,
          description,
          strict: false,
          parameters: { type: "object", ...schema },
        })),
        tool_choice: typeof toolChoice === "object" ? { type: "function", ...toolChoice } : toolChoice,
        parallel_tool_calls: request.parallelCalls ?? undefined,
      }),
      ...(effort && { reasoning: { effort, summary: "auto" }, include: ["reasoning.encrypted_content"] }),
      max_output_tokens: request.maxTokens ?? undefined,
      temperature: request.temperature ?? undefined,
      top_p: request.topP ?? undefined,
      text: format && {
        format: format.schema
          ? { type: "json_schema", name: "answer", strict: false, schema: format.schema }
          : { type: "json_object" },
      },
    };
  },
};
