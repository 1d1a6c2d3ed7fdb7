import { type Content, type JsonSchema, newId, prompts, RESULT, texts } from "./script.ts";
import { chatFaults, sign, signsCalls, signsDetails } from "./strictness.ts";
import type { Wire } from "./wire.ts";

interface Body {
  messages?: { role: string; content?: Content }[];
  tools?: { function?: { name: string; parameters?: JsonSchema } }[];
  response_format?: { json_schema?: { schema?: JsonSchema } };
}

export const chat: Wire<Body> = {
  faults: chatFaults,
  read: ({ messages = [], tools = [], response_format }) => ({
    system: messages.flatMap(({ role, content }) => (/system|developer/.test(role) ? texts(content) : [])).join("\n"),
    history: messages.flatMap(({ role, content }) => {
      if (role === "user") return prompts(content);
      return role === "tool" ? RESULT : [];
    }),
    tools: tools.flatMap((tool) =>
      tool.function ? { name: tool.function.name, schema: tool.function.parameters } : [],
    ),
    schema: response_format?.json_schema?.schema,
  }),
  async write({ model, call, usage, text, pieces, thought }, emit) {
    const head = { id: newId("chatcmpl"), created: Math.floor(Date.now() / 1000), model };
    const send = (delta: object, finish_reason: string | null = null, extra?: object) =>
      emit({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }], ...extra });
    const tool_calls = call && [
      {
        index: 0,
        id: call.id,
        type: "function",
        function: { name: call.tool.name, arguments: JSON.stringify(call.args) },
        extra_content: signsCalls(model) ? { google: { thought_signature: sign(call.tool.name) } } : undefined,
      },
    ];
    const finish_reason = call ? "tool_calls" : "stop";
    const counts = { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.total };
    send({ role: "assistant", content: "" });
    if (thought) send({ reasoning_content: thought });
    const detail = { type: "reasoning.text", index: 0, text: thought ?? "", signature: sign(thought ?? "") };
    const reasoning_details = signsDetails(model) ? [detail] : undefined;
    if (reasoning_details) {
      send({ reasoning_details: [{ ...detail, signature: undefined }], reasoning: " " });
      send({ reasoning_details: [{ ...detail, text: undefined }] });
    }
    for await (const content of pieces) send({ content });
    if (call) send({ tool_calls });
    send({}, finish_reason, { usage: counts });
    emit("[DONE]");
    const message = {
      role: "assistant",
      content: text || null,
      reasoning_content: thought,
      reasoning_details,
      tool_calls,
    };
    return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage: counts };
  },
};
