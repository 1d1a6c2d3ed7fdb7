import * as z from "zod";
import { THINKING_BUDGETS } from "../anthropic/blocks.ts";
import {
  type ChatMessage,
  type ChatTool,
  ModelError,
  type Outbound,
  type Part,
  type StopReason,
} from "../normalized/form.ts";
import {
  argumentsOf,
  maybeNumber,
  maybeText,
  newWireId,
  partsOf,
  readAs,
  readSignature,
  refuseErrorEvent,
  splitSystem,
  textOf,
} from "../normalized/reading.ts";
import { simpleSchema } from "../normalized/schemas.ts";
import { GeminiPart } from "./inbound.ts";

// What Gemini takes in place of a signature on a call that another model made.
const NO_SIGNATURE = "skip_thought_signature_validator";

const Answer = z.object({
  candidates: z
    .array(z.object({ content: z.object({ parts: z.array(GeminiPart).nullish() }).nullish(), finishReason: maybeText }))
    .nullish(),
  promptFeedback: z.object({ blockReason: maybeText }).nullish(),
  usageMetadata: z
    .object({
      promptTokenCount: maybeNumber,
      cachedContentTokenCount: maybeNumber,
      candidatesTokenCount: maybeNumber,
      thoughtsTokenCount: maybeNumber,
    })
    .nullish(),
});

function stopFor(reason: string): StopReason {
  if (reason === "STOP" || reason === "MAX_TOKENS") return reason === "STOP" ? "end" : "length";
  if (/SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII/.test(reason)) return "filter";
  throw new ModelError(502, `Gemini stopped with ${reason}.`);
}

function contentsFor(turns: ChatMessage[]): object[] {
  const names = new Map<string, string>();
  function partsFor(part: Part, isFirstCall: boolean): object[] {
    switch (part.type) {
      case "text":
        return [{ text: part.text }];
      case "media":
        return [
          part.url ? { fileData: { fileUri: part.url } } : { inlineData: { mimeType: part.mime, data: part.data } },
        ];
      case "call": {
        names.set(part.id, part.name);
        const standIn = isFirstCall ? NO_SIGNATURE : undefined;
        const thoughtSignature = part.signature?.origin === "gemini" ? part.signature.value : standIn;
        return [{ functionCall: { id: part.id, name: part.name, args: argumentsOf(part) }, thoughtSignature }];
      }
      case "result": {
        const functionResponse = {
          id: part.id,
          name: names.get(part.id) ?? "tool",
          response: { [part.isError ? "error" : "output"]: textOf(part.parts) },
        };
        return [{ functionResponse }, ...partsOf(part.parts, "media").flatMap((media) => partsFor(media, false))];
      }
      case "reasoning":
        return [];
    }
  }
  return turns.flatMap(({ role, parts }) => {
    const [firstCall] = partsOf(parts, "call");
    const written = parts.flatMap((part) => partsFor(part, part === firstCall));
    return written.length > 0 ? { role: role === "assistant" ? "model" : "user", parts: written } : [];
  });
}

function declarationOf({ name, description, schema }: ChatTool): object {
  const parameters = simpleSchema(schema);
  // Gemini refuses an object without properties.
  return {
    name,
    description,
    parameters: Object.keys(parameters.properties ?? {}).length > 0 ? parameters : undefined,
  };
}

export const geminiOutbound: Outbound = {
  names: /^[A-Za-z_][\w.-]{0,63}$/,
  write({ messages, tools, toolChoice = "auto", format, ...request }) {
    const { system, turns } = splitSystem(messages);
    const thinkingBudget = THINKING_BUDGETS[request.effort ?? ""];
    const calling =
      typeof toolChoice === "object"
        ? { mode: "ANY", allowedFunctionNames: [toolChoice.name] }
        : { mode: toolChoice === "required" ? "ANY" : toolChoice.toUpperCase() };
    if (request.parallelCalls === false && tools.length > 0) request.dropped.push("one call at a time");
    return {
      contents: contentsFor(turns),
      systemInstruction: system.length > 0 ? { parts: [{ text: textOf(system) }] } : undefined,
      ...(tools.length > 0 && {
        tools: [{ functionDeclarations: tools.map(declarationOf) }],
        toolConfig: { functionCallingConfig: calling },
      }),
      generationConfig: {
        maxOutputTokens: request.maxTokens ?? undefined,
        temperature: request.temperature ?? undefined,
        topP: request.topP ?? undefined,
        stopSequences: request.stop ?? undefined,
        thinkingConfig: thinkingBudget && { includeThoughts: true, thinkingBudget },
        ...(format && { responseMimeType: "application/json", responseJsonSchema: format.schema }),
      },
    };
  },
  decoder: (emit) => (event) => {
    refuseErrorEvent(event);
    const { candidates, promptFeedback, usageMetadata: usage } = readAs(Answer, event, 502);
    const [{ content, finishReason } = {}] = candidates ?? [];
    for (const { text, thought, thoughtSignature, functionCall: call, inlineData } of content?.parts ?? []) {
      if (inlineData) {
        throw new ModelError(502, `The model answered with ${inlineData.mimeType}, which cannot be translated.`);
      }
      if (text) emit({ type: thought ? "reasoning" : "text", text });
      if (!call) continue;
      const id = call.id ?? newWireId("call");
      emit({ type: "call", key: id, id, name: call.name, signature: readSignature(thoughtSignature, "gemini") });
      emit({ type: "arguments", key: id, text: JSON.stringify(call.args ?? {}) });
    }
    if (usage) {
      emit({
        type: "usage",
        usage: {
          input: usage.promptTokenCount ?? 0,
          cached: usage.cachedContentTokenCount ?? 0,
          output: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
        },
      });
    }
    if (finishReason || promptFeedback?.blockReason) {
      emit({ type: "stop", reason: finishReason ? stopFor(finishReason) : "filter" });
    }
  },
};
