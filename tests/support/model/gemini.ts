import { type JsonSchema, newId, prompts, RESULT, texts } from "./script.ts";
import { geminiFaults, sign, signsCalls } from "./strictness.ts";
import type { Wire } from "./wire.ts";

interface Body {
  systemInstruction?: { parts?: { text?: string }[] };
  contents?: { role?: string; parts?: { text?: string; functionResponse?: unknown }[] }[];
  tools?: { functionDeclarations?: { name: string; parameters?: JsonSchema; parametersJsonSchema?: JsonSchema }[] }[];
  generationConfig?: { responseSchema?: JsonSchema; responseJsonSchema?: JsonSchema };
}

export const gemini: Wire<Body> = {
  faults: geminiFaults,
  read: ({ systemInstruction, contents = [], tools = [], generationConfig }) => ({
    system: texts(systemInstruction?.parts).join("\n"),
    history: contents
      .flatMap(({ role, parts = [] }) => (role === "model" ? [] : parts))
      .flatMap((part) => (part.functionResponse ? RESULT : prompts(part))),
    tools: tools
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .map((tool) => ({ name: tool.name, schema: tool.parametersJsonSchema ?? tool.parameters })),
    schema: generationConfig?.responseJsonSchema ?? generationConfig?.responseSchema,
  }),
  async write({ model, call, usage, text, pieces, thought }, emit) {
    const head = { responseId: newId("resp"), modelVersion: model };
    const usageMetadata = {
      promptTokenCount: usage.input,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.total,
    };
    const frame = (parts: object[], finishReason?: string) => ({
      ...head,
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
    });
    const thoughts = thought ? [{ text: thought, thought: true }] : [];
    const thoughtSignature = call && signsCalls(model) ? sign(call.tool.name) : undefined;
    const calls = call
      ? [{ functionCall: { id: call.id, name: call.tool.name, args: call.args }, thoughtSignature }]
      : [];
    if (thought) emit(frame(thoughts));
    for await (const piece of pieces) emit(frame([{ text: piece }]));
    emit({ ...frame(call ? calls : [{ text: "" }], "STOP"), usageMetadata });
    return { ...frame([...thoughts, ...(text ? [{ text }] : []), ...calls], "STOP"), usageMetadata };
  },
};
