import * as z from "zod";
import type { ChatMessage, ChatRequest, ChatTool, MediaPart, TextPart } from "../normalized/form.ts";
import {
  AnyObject,
  maybeNumber,
  maybeText,
  mediaFromUrl,
  readAs,
  readSignature,
  textOf,
  unreadFields,
  untranslatable,
} from "../normalized/reading.ts";

const Content = z
  .union([
    z.string(),
    z.array(
      z.object({ type: z.string(), text: maybeText, refusal: maybeText, image_url: maybeText, file_data: maybeText }),
    ),
  ])
  .nullish();

const PlainTool = z.object({
  type: z.string(),
  name: maybeText,
  description: maybeText,
  parameters: AnyObject.nullish(),
  format: z.object({ definition: maybeText }).nullish(),
});
const Tools = z.array(PlainTool.extend({ tools: z.array(PlainTool).nullish() })).nullish();

export const ResponseItem = z.object({
  type: z.string().default("message"),
  id: maybeText,
  role: maybeText,
  content: Content,
  summary: Content,
  encrypted_content: maybeText,
  call_id: maybeText,
  name: maybeText,
  namespace: maybeText,
  arguments: z.unknown().optional(),
  input: maybeText,
  output: Content,
  tools: Tools,
});
export type ResponseItem = z.infer<typeof ResponseItem>;

const Body = z.looseObject({
  instructions: maybeText,
  input: z.union([z.string(), z.array(ResponseItem)]),
  tools: Tools,
  tool_choice: z.union([z.enum(["auto", "none", "required"]), z.object({ name: z.string() })]).nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  max_output_tokens: maybeNumber,
  temperature: maybeNumber,
  top_p: maybeNumber,
  reasoning: z.object({ effort: maybeText }).nullish(),
  text: z.object({ format: z.object({ type: z.string(), schema: AnyObject.optional() }).nullish() }).nullish(),
  previous_response_id: z.null("a stored response cannot be translated, so send the whole input").optional(),
});

const HARMLESS =
  /^(model|stream|stream_options|user|store|include|metadata|client_metadata|prompt_cache_key|safety_identifier)$/;
const ONE_STRING = { type: "object", properties: { input: { type: "string" } }, required: ["input"] };

const flatName = (name: string, namespace?: string | null): string =>
  namespace && namespace !== "functions" ? `${namespace}__${name}` : name;

export function responseContent(content: z.infer<typeof Content>): (TextPart | MediaPart)[] {
  if (!Array.isArray(content)) return content ? [{ type: "text", text: content }] : [];
  return content.map((part) => {
    const url = part.image_url ?? part.file_data;
    const text = part.text ?? part.refusal;
    if (url) return mediaFromUrl(url);
    if (typeof text !== "string") throw untranslatable(`Content of type ${part.type}`);
    return { type: "text", text };
  });
}

function toolsOf(offered: z.infer<typeof Tools>, dropped: string[], namespace?: string): ChatTool[] {
  return (offered ?? []).flatMap(({ type, name, description, parameters, format, tools }): ChatTool[] => {
    if (type === "namespace" && name) return toolsOf(tools, dropped, name);
    if (!name || (type !== "function" && type !== "custom")) {
      dropped.push(`tool ${type}`);
      return [];
    }
    const grammar = format?.definition ? `\n\nThe input must follow this grammar:\n${format.definition}` : "";
    const freeform = type === "custom";
    return [
      {
        name: flatName(name, namespace),
        description: (description ?? "") + grammar,
        schema: freeform ? ONE_STRING : (parameters ?? {}),
        native: { name, namespace, freeform },
      },
    ];
  });
}

function messageOfItem(item: ResponseItem, dropped: string[]): ChatMessage[] {
  const id = item.call_id ?? "";
  const name = flatName(item.name ?? "", item.namespace);
  switch (item.type) {
    case "message":
      return [
        {
          role: item.role === "user" || item.role === "assistant" ? item.role : "system",
          parts: responseContent(item.content),
        },
      ];
    case "reasoning":
      return [
        {
          role: "assistant",
          parts: [
            {
              type: "reasoning",
              text: textOf(responseContent(item.summary)),
              signature: readSignature(item.encrypted_content, "openai-responses"),
            },
          ],
        },
      ];
    case "function_call":
      return [{ role: "assistant", parts: [{ type: "call", id, name, arguments: String(item.arguments ?? "") }] }];
    case "custom_tool_call":
      return [
        { role: "assistant", parts: [{ type: "call", id, name, arguments: JSON.stringify({ input: item.input }) }] },
      ];
    case "function_call_output":
    case "custom_tool_call_output":
      return [{ role: "user", parts: [{ type: "result", id, parts: responseContent(item.output) }] }];
    default:
      if (item.type === "item_reference" || item.type === "compaction") {
        throw untranslatable(`An input item of type ${item.type}`);
      }
      if (!item.tools) dropped.push(`item ${item.type}`);
      return [];
  }
}

export function readResponsesRequest(given: unknown): ChatRequest {
  const body = readAs(Body, given);
  const items = typeof body.input === "string" ? [{ type: "message", role: "user", content: body.input }] : body.input;
  const dropped = unreadFields(body, Body.shape, HARMLESS);
  const format = body.text?.format;
  return {
    messages: [
      { role: "system", parts: responseContent(body.instructions) },
      ...items.flatMap((item) => messageOfItem(item, dropped)),
    ],
    tools: [body, ...items].flatMap((holder) => ("tools" in holder ? toolsOf(holder.tools, dropped) : [])),
    toolChoice: body.tool_choice ?? undefined,
    parallelCalls: body.parallel_tool_calls,
    maxTokens: body.max_output_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    effort: body.reasoning?.effort,
    format: format && format.type !== "text" ? { schema: format.schema } : undefined,
    dropped,
  };
}
