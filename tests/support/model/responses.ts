import { type Content, type JsonSchema, newId, prompts, RESULT, type Tool } from "./script.ts";
import { responsesFaults, sign } from "./strictness.ts";
import type { Wire } from "./wire.ts";

interface OfferedTool {
  type?: string;
  name?: string;
  parameters?: JsonSchema;
  tools?: OfferedTool[];
}

interface Body {
  instructions?: string;
  input?: string | { type?: string; role?: string; content?: Content; tools?: OfferedTool[] }[];
  tools?: OfferedTool[];
  text?: { format?: { schema?: JsonSchema } };
}

function flatten(offered: OfferedTool[] = [], namespace?: string): Tool[] {
  return offered.flatMap(({ name, type, parameters, tools }) => {
    if (!name) return [];
    return tools ? flatten(tools, name) : { name, namespace, schema: parameters, freeform: type === "custom" };
  });
}

export const responses: Wire<Body> = {
  faults: responsesFaults,
  read(body) {
    const items = typeof body.input === "string" ? [{ role: "user", content: body.input }] : (body.input ?? []);
    return {
      system: body.instructions ?? "",
      history: items.flatMap((item) => {
        if (item.role === "user") return prompts(item.content);
        return /_call_output$/.test(item.type ?? "") ? RESULT : [];
      }),
      tools: [body, ...items].flatMap((holder) => flatten(holder.tools)),
      schema: body.text?.format?.schema,
    };
  },
  async write({ model, call, usage, text, pieces, thought }, emit) {
    let sequence = 0;
    const send = (name: string, data: object) =>
      emit({ type: `response.${name}`, sequence_number: sequence++, ...data }, true);
    const output: object[] = [];
    const response = {
      id: newId("resp"),
      object: "response",
      created_at: Math.floor(Date.now() / 1000),
      model,
      output,
    };
    const begin = (item: { id: string }) => {
      send("output_item.added", { output_index: output.length, item });
      return { item_id: item.id, output_index: output.length };
    };
    const finish = (item: object) => send("output_item.done", { output_index: output.push(item) - 1, item });

    send("created", { response: { ...response, status: "in_progress" } });
    if (thought) {
      const item = { id: newId("rs"), type: "reasoning", summary: [] };
      const where = { ...begin(item), summary_index: 0 };
      send("reasoning_summary_part.added", { ...where, part: { type: "summary_text", text: "" } });
      send("reasoning_summary_text.delta", { ...where, delta: thought });
      finish({ ...item, summary: [{ type: "summary_text", text: thought }], encrypted_content: sign(thought) });
    }
    if (text) {
      const item = { id: newId("msg"), type: "message", role: "assistant", status: "in_progress", content: [] };
      const where = { ...begin(item), content_index: 0 };
      const part = { type: "output_text", text, annotations: [] };
      send("content_part.added", { ...where, part: { ...part, text: "" } });
      for await (const delta of pieces) send("output_text.delta", { ...where, delta });
      send("output_text.done", { ...where, text });
      send("content_part.done", { ...where, part });
      finish({ ...item, status: "completed", content: [part] });
    }
    if (call) {
      const { name, namespace, freeform } = call.tool;
      const [type, field, value] = freeform
        ? (["custom_tool_call", "input", String(call.args)] as const)
        : (["function_call", "arguments", JSON.stringify(call.args)] as const);
      const item = { id: newId(freeform ? "ctc" : "fc"), type, call_id: call.id, name, namespace, [field]: "" };
      const where = begin(item);
      send(`${type}_${field}.delta`, { ...where, delta: value });
      send(`${type}_${field}.done`, { ...where, [field]: value });
      finish({ ...item, [field]: value, status: "completed" });
    }
    const counts = {
      input_tokens: usage.input,
      output_tokens: usage.output,
      total_tokens: usage.total,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    };
    const completed = { ...response, status: "completed", usage: counts };
    send("completed", { response: completed });
    return completed;
  },
};
