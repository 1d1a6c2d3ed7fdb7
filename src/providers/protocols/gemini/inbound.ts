import * as z from "zod";
import { effortForBudget } from "../anthropic/blocks.ts";
import type {
  CallPart,
  ChatMessage,
  ChatRequest,
  Inbound,
  JsonSchema,
  ModelError,
  Part,
  Reply,
  ReplyPart,
} from "../normalized/form.ts";
import {
  AnyObject,
  argumentsOf,
  markSignature,
  maybeNumber,
  maybeText,
  readAs,
  readSignature,
  sse,
  unreadFields,
  untranslatable,
} from "../normalized/reading.ts";

export const GeminiPart = z.looseObject({
  text: maybeText,
  thought: z.boolean().optional(),
  thoughtSignature: maybeText,
  inlineData: z.object({ mimeType: z.string(), data: z.string() }).optional(),
  functionCall: z.object({ id: maybeText, name: z.string(), args: AnyObject.nullish() }).optional(),
  functionResponse: z.object({ id: maybeText, name: z.string(), response: AnyObject.nullish() }).optional(),
});
type GeminiPart = z.infer<typeof GeminiPart>;

const Content = z.object({ role: maybeText, parts: z.array(GeminiPart).default([]) });

const Generation = z.looseObject({
  maxOutputTokens: maybeNumber,
  temperature: maybeNumber,
  topP: maybeNumber,
  stopSequences: z.array(z.string()).nullish(),
  candidateCount: z.literal(1, "only one candidate can be translated").nullish(),
  responseMimeType: maybeText,
  responseSchema: AnyObject.optional(),
  responseJsonSchema: AnyObject.optional(),
  thinkingConfig: z.object({ thinkingBudget: maybeNumber, thinkingLevel: maybeText }).nullish(),
});

const Declaration = z.object({
  name: z.string(),
  description: z.string().optional(),
  parameters: AnyObject.optional(),
  parametersJsonSchema: AnyObject.optional(),
});

const Body = z.looseObject({
  contents: z.array(Content),
  systemInstruction: Content.nullish(),
  tools: z.array(z.looseObject({ functionDeclarations: z.array(Declaration).optional() })).default([]),
  toolConfig: z
    .object({
      functionCallingConfig: z
        .object({ mode: maybeText, allowedFunctionNames: z.array(z.string()).nullish() })
        .nullish(),
    })
    .nullish(),
  generationConfig: Generation.default({}),
});

const FINISH_REASONS = { end: "STOP", calls: "STOP", length: "MAX_TOKENS", filter: "SAFETY" };
const STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

/** Gemini's own schemas spell their types in capitals. */
const withJsonTypes = (schema: JsonSchema): JsonSchema =>
  JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "type" && typeof value === "string" ? value.toLowerCase() : value,
  );

/** Calls need not have ids here, so a result without one answers the oldest open call of its name. */
function partReader(): (part: GeminiPart) => Part {
  const open: CallPart[] = [];
  let calls = 0;
  return (part) => {
    const { text, thought, inlineData, functionCall: call, functionResponse: result } = part;
    const signature = readSignature(part.thoughtSignature, "gemini");
    if (inlineData) return { type: "media", mime: inlineData.mimeType, data: inlineData.data };
    if (call) {
      const made: CallPart = {
        type: "call",
        id: call.id ?? `call_${calls++}`,
        name: call.name,
        arguments: JSON.stringify(call.args ?? {}),
        signature,
      };
      open.push(made);
      return made;
    }
    if (result) {
      const at = open.findIndex(({ id, name }) => (result.id ? id === result.id : name === result.name));
      const [only, other] = Object.values(result.response ?? {});
      const said = typeof only === "string" && other === undefined ? only : JSON.stringify(result.response ?? {});
      return {
        type: "result",
        id: (at === -1 ? result.id : open.splice(at, 1)[0]?.id) ?? "",
        parts: [{ type: "text", text: said }],
        isError: Boolean(result.response?.error),
      };
    }
    if (typeof text !== "string" && !part.thoughtSignature) {
      throw untranslatable(`A part with ${Object.keys(part).join(", ")}`);
    }
    return thought ? { type: "reasoning", text: text ?? "", signature } : { type: "text", text: text ?? "" };
  };
}

function read(given: unknown): ChatRequest {
  const body = readAs(Body, given);
  const config = body.generationConfig;
  const partOf = partReader();
  const { mode, allowedFunctionNames: allowed } = body.toolConfig?.functionCallingConfig ?? {};
  const { thinkingBudget, thinkingLevel } = config.thinkingConfig ?? {};
  const forced = allowed?.length === 1 && allowed[0] ? { name: allowed[0] } : "required";
  const demanded = mode === "ANY" ? forced : undefined;
  return {
    messages: [
      { role: "system", parts: body.systemInstruction?.parts.map(partOf) ?? [] },
      ...body.contents.map(
        ({ role, parts }): ChatMessage => ({ role: role === "model" ? "assistant" : "user", parts: parts.map(partOf) }),
      ),
    ],
    tools: body.tools
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .map(({ name, description, parameters = {}, parametersJsonSchema }) => ({
        name,
        description,
        schema: parametersJsonSchema ?? withJsonTypes(parameters),
      })),
    toolChoice: mode === "NONE" ? "none" : demanded,
    maxTokens: config.maxOutputTokens,
    temperature: config.temperature,
    topP: config.topP,
    stop: config.stopSequences,
    effort:
      thinkingLevel?.toLowerCase() ??
      (thinkingBudget && thinkingBudget > 0 ? effortForBudget(thinkingBudget) : undefined),
    format:
      config.responseMimeType === "application/json"
        ? { schema: config.responseJsonSchema ?? (config.responseSchema && withJsonTypes(config.responseSchema)) }
        : undefined,
    dropped: [
      ...unreadFields(body, Body.shape, /^(model|labels)$/),
      ...unreadFields(config, Generation.shape, /^$/),
      ...body.tools.flatMap(Object.keys).flatMap((kind) => (kind === "functionDeclarations" ? [] : `tool ${kind}`)),
    ],
  };
}

function wirePart(part: ReplyPart): object {
  if (part.type === "text") return { text: part.text };
  const thoughtSignature = part.signature && markSignature(part.signature, "gemini");
  return part.type === "call"
    ? { functionCall: { id: part.id, name: part.name, args: argumentsOf(part) }, thoughtSignature }
    : { text: part.text, thought: true, thoughtSignature };
}

function frame({ id, model, usage: { input, cached, output }, stop }: Reply, parts: object[], last: boolean): object {
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output,
    totalTokenCount: input + output,
  };
  const candidate = {
    index: 0,
    content: { role: "model", parts },
    finishReason: last ? FINISH_REASONS[stop ?? "end"] : undefined,
  };
  return {
    responseId: id,
    modelVersion: model,
    candidates: [candidate],
    usageMetadata: last ? usageMetadata : undefined,
  };
}

const error = ({ status, message }: ModelError) => ({
  error: { code: status, message, status: STATUSES[status] ?? (status < 500 ? "INVALID_ARGUMENT" : "UNAVAILABLE") },
});

export const geminiInbound: Inbound = {
  read,
  error,
  whole: (reply) => frame(reply, reply.parts.map(wirePart), true),
  stream: (reply) => ({
    start: () => "",
    open: () => "",
    add: (part, _, text) =>
      part.type === "call" ? "" : sse(frame(reply, [{ text, thought: part.type === "reasoning" || undefined }], false)),
    close: (part) =>
      part.type === "call" || (part.type === "reasoning" && part.signature)
        ? sse(frame(reply, [wirePart(part.type === "call" ? part : { ...part, text: "" })], false))
        : "",
    finish: () => sse(frame(reply, [{ text: "" }], true)),
    // Gemini ends a failed stream with the bare error, and that is the only form in which its clients notice one.
    fail: (failure) => JSON.stringify(error(failure)),
  }),
};
