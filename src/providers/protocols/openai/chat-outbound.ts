import { sha256 } from "../../../core/security.ts";
import type { ChatMessage, ChatRequest, MediaPart, Outbound, Part, ResultPart, TextPart } from "../normalized/form.ts";
import { mediaUrl, partsOf, splitSystem, textOf } from "../normalized/reading.ts";
import { chatDecoder } from "./chat-answer.ts";
import { chatCall } from "./chat-inbound.ts";
import { signedFields } from "./chat-signatures.ts";
import { fitToOpenAi } from "./models.ts";

const MISTRAL_MODELS = /(mi[sx]|dev|code|magi|mini|pix)s?tral/i;
// What Gemini takes in place of a signature on a call that another model made.
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

/** The ways in which a server, or a model's template on any server, is stricter than the protocol. */
interface Dialect {
  /** Call ids are nine letters or digits, and the user may not speak right after a tool. */
  isMistralModel: boolean;
  /** A field that it does not know is refused. */
  isMistralServer: boolean;
  isGemini: boolean;
}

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

function idFor(id: string, { isMistralModel }: Dialect): string {
  return isMistralModel && !/^[A-Za-z0-9]{9}$/.test(id) ? sha256(id).slice(0, 9) : id;
}

function assistantMessage(parts: Part[], dialect: Dialect): object {
  const calls = partsOf(parts, "call").map((call) => ({ ...call, id: idFor(call.id, dialect) }));
  if (calls.length === 0) return { role: "assistant", content: textOf(parts) };
  const signed = calls.map(signedFields);
  const standIn = dialect.isGemini ? UNSIGNED : undefined;
  return {
    role: "assistant",
    content: textOf(parts) || null,
    tool_calls: calls.map((call, index) => ({
      ...chatCall({ ...call, arguments: call.arguments || "{}" }),
      extra_content: signed[index]?.extraContent ?? (index === 0 ? standIn : undefined),
    })),
    // Some providers refuse a call whose reasoning is not given back with it.
    reasoning_content: (!dialect.isMistralServer && textOf(parts, "reasoning")) || undefined,
    reasoning_details: signed.find(({ details }) => details)?.details,
  };
}

function userMessages(parts: Part[], dialect: Dialect): object[] {
  const messages: object[] = partsOf(parts, "result").map((result) => ({
    role: "tool",
    tool_call_id: idFor(result.id, dialect),
    content: resultText(result),
  }));
  const said = userContent(parts);
  if (said.length === 0) return messages;
  if (messages.length > 0 && dialect.isMistralModel) messages.push({ role: "assistant", content: "Noted." });
  return [...messages, { role: "user", content: contentFor(said) }];
}

function messagesFor(given: ChatMessage[], dialect: Dialect): object[] {
  const { system, turns } = splitSystem(given);
  const messages = turns.flatMap(({ role, parts }) =>
    role === "assistant" ? assistantMessage(parts, dialect) : userMessages(parts, dialect),
  );
  return system.length > 0 ? [{ role: "system", content: textOf(system) }, ...messages] : messages;
}

function formatFor({ schema }: NonNullable<ChatRequest["format"]>): object {
  return schema ? { type: "json_schema", json_schema: { name: "answer", schema } } : { type: "json_object" };
}

export const chatOutbound: Outbound = {
  names: OPENAI_NAMES,
  write({ messages, tools, toolChoice, format, ...request }, { model, stream, provider }) {
    const dialect = {
      isMistralModel: MISTRAL_MODELS.test(model),
      isMistralServer: /\/\/[^/]*mistral\.ai/.test(provider.baseUrl),
      isGemini: /^(models\/)?gemini-/.test(model),
    };
    // OpenAI's own newer models refuse the older name, which is the only one that most other servers know.
    const limit = /\/\/[^/]*openai\.(azure\.)?com/.test(provider.baseUrl) ? "max_completion_tokens" : "max_tokens";
    return {
      model,
      stream,
      stream_options: stream && !dialect.isMistralServer ? { include_usage: true } : undefined,
      messages: messagesFor(messages, dialect),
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
      response_format: format && formatFor(format),
    };
  },
  fit: fitToOpenAi,
  decoder: chatDecoder,
};
