import { isRecord, parseJson } from "../../../core/json-codec.ts";
import type { Provider } from "../../profiles.ts";
import type { ChatMessage, Outbound, ResultPart } from "../normalized/form.ts";
import { argumentsOf, partsOf, splitSystem, textOf, untranslatable } from "../normalized/reading.ts";
import { simpleSchema } from "../normalized/schemas.ts";
import { userContent } from "../openai/chat-outbound.ts";

/** One message as GigaChat can take it: with at most one call, one result or one file. */
interface Line {
  role: "system" | "user" | "assistant";
  text: string;
  file?: string | undefined;
  call?: { name: string; arguments: object };
  result?: { name: string; result: object };
}

export const isGigaChatV2 = ({ baseUrl }: Provider): boolean => /\/v2\/?$/.test(baseUrl);

function resultObject(result: ResultPart | undefined): object {
  const text = result ? textOf(result.parts) : "The call was not made.";
  const parsed = result?.isError ? undefined : parseJson(text);
  return isRecord(parsed) ? parsed : { [result?.isError ? "error" : "result"]: text };
}

/** Parallel calls become pairs of a call and its result. A file's `url` is by now its id at GigaChat. */
function linesOf(messages: readonly ChatMessage[]): Line[] {
  const { system, turns } = splitSystem(messages);
  const lines: Line[] = system.length > 0 ? [{ role: "system", text: textOf(system) }] : [];
  for (const [index, { role, parts }] of turns.entries()) {
    const text = textOf(parts);
    const calls = partsOf(parts, "call");
    const files = partsOf(userContent(parts), "media");
    const results = partsOf(turns[index + 1]?.parts ?? [], "result");
    for (const [position, call] of calls.entries()) {
      lines.push({ role, text: position === 0 ? text : "", call: { name: call.name, arguments: argumentsOf(call) } });
      lines.push({
        role,
        text: "",
        result: { name: call.name, result: resultObject(results.find(({ id }) => id === call.id)) },
      });
    }
    for (const { url } of files.slice(0, -1)) lines.push({ role, text: "", file: url });
    if (calls.length === 0 && (text || files.length > 0)) lines.push({ role, text, file: files.at(-1)?.url });
  }
  return lines;
}

function v1Message({ role, text, file, call, result }: Line): object {
  if (result) return { role: "function", name: result.name, content: JSON.stringify(result.result) };
  return { role, content: text, function_call: call, attachments: file ? [file] : undefined };
}

function v2Message({ role, text, file, call, result }: Line): object {
  if (result) return { role: "tool", content: [{ function_result: result }] };
  return {
    role,
    content: [text && { text }, file && { files: [{ id: file }] }, call && { function_call: call }].filter(Boolean),
  };
}

export const writeGigaChat: Outbound["write"] = (
  { messages, tools, toolChoice, format, temperature, dropped, ...request },
  { model, stream, provider },
) => {
  if (format && !format.schema) throw untranslatable("JSON mode without a schema");
  if (request.stop?.length) dropped.push("stop sequences");
  const onlyChoice = toolChoice === "required" && tools.length === 1 ? tools[0]?.name : undefined;
  const forced = typeof toolChoice === "object" ? toolChoice.name : onlyChoice;
  if (toolChoice === "required" && !forced) dropped.push("a required tool call");
  const functions =
    toolChoice === "none"
      ? []
      : tools.map(({ name, description = "", schema }) => ({ name, description, parameters: simpleSchema(schema) }));
  const effort = request.effort
    ? ({ none: "low", minimal: "low", xhigh: "high" }[request.effort] ?? request.effort)
    : undefined;
  const options = {
    // It refuses a temperature of 0, and means the same by a top_p of 0.
    ...(temperature === 0 ? { top_p: 0 } : { temperature: temperature ?? undefined, top_p: request.topP ?? undefined }),
    max_tokens: request.maxTokens ?? undefined,
    response_format: format?.schema && { type: "json_schema", schema: simpleSchema(format.schema) },
  };
  const lines = linesOf(messages);
  if (!isGigaChatV2(provider)) {
    return {
      model,
      stream,
      messages: lines.map(v1Message),
      ...options,
      reasoning_effort: effort,
      ...(functions.length > 0 && { functions, function_call: forced ? { name: forced } : "auto" }),
    };
  }
  return {
    model,
    stream,
    messages: lines.map(v2Message),
    model_options: { ...options, reasoning: effort && { effort } },
    tools: functions.length > 0 ? [{ functions: { specifications: functions } }] : undefined,
    tool_config: forced && { mode: "forced", function_name: forced },
  };
};
