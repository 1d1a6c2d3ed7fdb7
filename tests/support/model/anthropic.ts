import { type Content, type JsonSchema, newId, prompts, RESULT, texts } from "./script.ts";
import { anthropicFaults, sign } from "./strictness.ts";
import type { Wire } from "./wire.ts";

interface Body {
  system?: Content;
  messages?: { role: string; content: string | { type: string; text?: string }[] }[];
  tools?: { name: string; input_schema?: JsonSchema }[];
  output_config?: { format?: { schema?: JsonSchema } };
}

export const anthropic: Wire<Body> = {
  faults: anthropicFaults,
  read: ({ system, messages = [], tools = [], output_config }) => ({
    system: texts(system).join("\n"),
    history: messages
      .flatMap(({ role, content }) => (role === "user" ? [content].flat() : []))
      .flatMap((block) => (typeof block !== "string" && block.type === "tool_result" ? RESULT : prompts(block))),
    tools: tools.map(({ name, input_schema }) => ({ name, schema: input_schema })),
    schema: output_config?.format?.schema,
  }),
  async write({ model, call, usage, text, pieces, thought, cache }, emit) {
    const send = (type: string, data?: object) => emit({ type, ...data }, true);
    const content: object[] = [];
    const begin = (content_block: object) => send("content_block_start", { index: content.length, content_block });
    const extend = (delta: object) => send("content_block_delta", { index: content.length, delta });
    const finish = (block: object) => send("content_block_stop", { index: content.push(block) - 1 });
    const counts = {
      input_tokens: usage.input - cache.read - cache.written,
      cache_read_input_tokens: cache.read,
      cache_creation_input_tokens: cache.written,
      output_tokens: usage.output,
    };
    const message = {
      id: newId("msg"),
      type: "message",
      role: "assistant",
      model,
      content,
      stop_reason: null,
      stop_sequence: null,
    };

    send("message_start", { message: { ...message, usage: { ...counts, output_tokens: 0 } } });
    if (thought) {
      const signature = sign(thought);
      begin({ type: "thinking", thinking: "", signature: "" });
      extend({ type: "thinking_delta", thinking: thought });
      extend({ type: "signature_delta", signature });
      finish({ type: "thinking", thinking: thought, signature });
    }
    if (text) {
      begin({ type: "text", text: "" });
      for await (const piece of pieces) extend({ type: "text_delta", text: piece });
      finish({ type: "text", text });
    }
    if (call) {
      const block = { type: "tool_use", id: newId("toolu"), name: call.tool.name, input: call.args };
      begin({ ...block, input: {} });
      extend({ type: "input_json_delta", partial_json: JSON.stringify(call.args) });
      finish(block);
    }
    const stop_reason = call ? "tool_use" : "end_turn";
    send("message_delta", { delta: { stop_reason, stop_sequence: null }, usage: counts });
    send("message_stop");
    return { ...message, stop_reason, usage: counts };
  },
};
