import { isRecord, parseJson } from "../../../core/json-codec.ts";
import type { CallPart, ChatRequest, ChatTool, Inbound, Reply, ReplyPart, StreamWriter } from "../normalized/form.ts";
import { markSignature, sse } from "../normalized/reading.ts";
import { openAiError } from "./chat-inbound.ts";
import { readResponsesRequest } from "./responses-request.ts";

const INCOMPLETE_REASONS: Record<string, string> = { length: "max_output_tokens", filter: "content_filter" };
const POSITIONS = { text: { content_index: 0 }, reasoning: { summary_index: 0 }, call: {} };

const nativeOf = ({ tools }: ChatRequest, { name }: CallPart): NonNullable<ChatTool["native"]> =>
  tools.find((tool) => tool.name === name)?.native ?? { name, freeform: false };

function freeformInput({ arguments: text }: CallPart): string {
  const parsed = parseJson(text);
  return isRecord(parsed) && typeof parsed.input === "string" ? parsed.input : text;
}

const textPart = (text: string) => ({ type: "output_text", text, annotations: [] });
const idOf = (reply: Reply, part: ReplyPart, index: number): string =>
  `${{ text: "msg", reasoning: "rs", call: "fc" }[part.type]}_${reply.id}_${index}`;

function itemOf(reply: Reply, request: ChatRequest, part: ReplyPart, index: number, done: boolean): object {
  const id = idOf(reply, part, index);
  const status = done ? "completed" : "in_progress";
  if (part.type === "text") {
    return { id, type: "message", role: "assistant", status, content: done ? [textPart(part.text)] : [] };
  }
  if (part.type === "reasoning") {
    return {
      id,
      type: "reasoning",
      summary: done ? [{ type: "summary_text", text: part.text }] : [],
      encrypted_content: done ? markSignature(part.signature, "openai-responses") : undefined,
    };
  }
  const { name, namespace, freeform } = nativeOf(request, part);
  const call = { id, call_id: part.id, name, namespace, status };
  return freeform
    ? { ...call, type: "custom_tool_call", input: done ? freeformInput(part) : "" }
    : { ...call, type: "function_call", arguments: done ? part.arguments : "" };
}

const headOf = ({ id, model }: Reply) => ({
  id: `resp_${id}`,
  object: "response",
  created_at: Math.floor(Date.now() / 1000),
  model,
  output: [],
});

function whole(reply: Reply, request: ChatRequest) {
  const { input, cached, output } = reply.usage;
  const reason = reply.stop && INCOMPLETE_REASONS[reply.stop];
  return {
    ...headOf(reply),
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason ? { reason } : null,
    output: reply.parts.map((part, index) => itemOf(reply, request, part, index, true)),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

function stream(reply: Reply, request: ChatRequest): StreamWriter {
  let sequence = 0;
  const event = (name: string, data: object): string =>
    sse({ type: `response.${name}`, sequence_number: sequence++, ...data }, `response.${name}`);
  function about(part: ReplyPart, index: number, name: string, data: object): string {
    const position = POSITIONS[part.type];
    return event(name, { item_id: idOf(reply, part, index), output_index: index, ...position, ...data });
  }
  const item = (part: ReplyPart, index: number, done: boolean): string =>
    event(`output_item.${done ? "done" : "added"}`, {
      output_index: index,
      item: itemOf(reply, request, part, index, done),
    });

  return {
    start: () => event("created", { response: { ...headOf(reply), status: "in_progress" } }),
    open(part, index) {
      const added = item(part, index, false);
      if (part.type === "text") return added + about(part, index, "content_part.added", { part: textPart("") });
      return part.type === "call"
        ? added
        : added + about(part, index, "reasoning_summary_part.added", { part: { type: "summary_text", text: "" } });
    },
    add(part, index, delta) {
      if (part.type !== "call") {
        return about(part, index, part.type === "text" ? "output_text.delta" : "reasoning_summary_text.delta", {
          delta,
        });
      }
      // A freeform call's text is inside JSON, which can be unwrapped only once it is whole.
      return nativeOf(request, part).freeform ? "" : about(part, index, "function_call_arguments.delta", { delta });
    },
    close(part, index) {
      const say = (name: string, data: object): string => about(part, index, name, data);
      let ending: string;
      if (part.type === "text") {
        ending = say("output_text.done", { text: part.text }) + say("content_part.done", { part: textPart(part.text) });
      } else if (part.type === "reasoning") ending = say("reasoning_summary_text.done", { text: part.text });
      else if (!nativeOf(request, part).freeform) {
        ending = say("function_call_arguments.done", { arguments: part.arguments });
      } else {
        ending =
          say("custom_tool_call_input.delta", { delta: freeformInput(part) }) +
          say("custom_tool_call_input.done", { input: freeformInput(part) });
      }
      return ending + item(part, index, true);
    },
    finish() {
      const response = whole(reply, request);
      return event(response.status, { response });
    },
    fail: (error) =>
      event("failed", {
        response: {
          ...headOf(reply),
          status: "failed",
          error: { code: openAiError(error).error.code, message: error.message },
        },
      }),
  };
}

export const responsesInbound: Inbound = { read: readResponsesRequest, whole, stream, error: openAiError };
