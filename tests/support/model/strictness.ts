// What the real APIs refuse with a 400, by model. Each function yields the reasons. The models are listed one by one,
// as their makers' documents list them, so that this shares no rule with the gateway that it tests.
import { createHash } from "node:crypto";

const NO_ADAPTIVE_THINKING = /claude-(3|haiku-4-5|sonnet-4-5|opus-4-5)/;
const ONLY_ADAPTIVE_THINKING = /claude-(opus-4-[78]|(opus|sonnet|haiku|fable|mythos)-5)/;
const NO_DISABLED_THINKING = /claude-(fable-5|mythos-5|opus-5-5|sonnet-5-5)/;
const NO_FORCED_TOOLS = /claude-(fable-5-1|opus-5-5|sonnet-5-5)/;
const OPENAI_REASONING = /^(o[134]|gpt-5|gpt-6)/;
const OPENAI_PLAIN = /^gpt-4/;
const GEMINI_SKIP = "skip_thought_signature_validator";

/** The model keeps no state, so a signature is a digest of what it signs. */
export const sign = (text: string) => createHash("sha256").update(`signed ${text}`).digest("base64");

export const signsCalls = (model: string) => /^gemini-3/.test(model);
/** As OpenRouter does for these. */
export const signsDetails = (model: string) => /^(anthropic|google)\//.test(model);

export const blocksOf = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
const ofType = (message, type) => blocksOf(message?.content).filter((block) => block.type === type);

function* unpaired(calls: string[], results: string[]) {
  for (const id of calls) if (!results.includes(id)) yield `the tool call ${id} has no result right after it`;
  for (const id of results) if (!calls.includes(id)) yield `the tool result ${id} follows no call`;
}

function* anthropicSettings(body, model) {
  const type = body.thinking?.type;
  const isForced = /any|tool/.test(body.tool_choice?.type);
  if (!(body.max_tokens > 0)) yield "max_tokens is required";
  if (type === "enabled" && ONLY_ADAPTIVE_THINKING.test(model)) yield "thinking.type.enabled is not supported";
  if (type === "adaptive" && NO_ADAPTIVE_THINKING.test(model)) yield "thinking.type.adaptive is not supported";
  if (type === "disabled" && NO_DISABLED_THINKING.test(model)) yield "thinking.type.disabled is not supported";
  if (type === "enabled" && !(body.thinking.budget_tokens >= 1024 && body.thinking.budget_tokens < body.max_tokens))
    yield "budget_tokens must be at least 1024, and less than max_tokens";
  if (isForced && (type === "enabled" || NO_FORCED_TOOLS.test(model))) yield "a forced tool_choice is not supported";
  if (!/^(low|medium|high|xhigh|max)$/.test(body.output_config?.effort ?? "low")) yield "effort is not one of ours";
  if (body.output_config?.effort === "xhigh" && /-4-6/.test(model)) yield "effort xhigh is not supported";
  const samples = (body.temperature ?? 1) !== 1 || body.top_p !== undefined || body.top_k !== undefined;
  if (samples && (ONLY_ADAPTIVE_THINKING.test(model) || /enabled|adaptive/.test(type)))
    yield "sampling is not supported";
  if (body.temperature > 1) yield "temperature must be at most 1";
  if (body.temperature !== undefined && body.top_p !== undefined) yield "temperature and top_p cannot both be given";
}

export function* anthropicFaults(body, model) {
  yield* anthropicSettings(body, model);
  const messages = (body.messages ?? []).filter(({ role }) => role !== "system");
  const blocks = [...blocksOf(body.system), ...messages.flatMap(({ content }) => blocksOf(content))];
  const nested = blocks.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  if ([body, ...(body.tools ?? []), ...blocks, ...nested].filter((block) => block.cache_control).length > 4)
    yield "at most 4 blocks may have cache_control";
  for (const block of blocks) {
    if (block.type === "text" && !block.text.trim()) yield "text blocks must not be empty";
    if (block.type === "thinking" && block.signature !== sign(block.thinking))
      yield "invalid signature in a thinking block";
    if (block.type === "thinking" && block.cache_control) yield "a thinking block cannot have cache_control";
    if (block.type === "tool_use" && !/^[\w-]+$/.test(block.id)) yield "a tool_use id has other characters";
  }
  for (const [index, message] of messages.entries()) {
    if (blocksOf(message.content).length === 0) yield "messages must not be empty";
    const results = ofType(message, "tool_result");
    const calls = ofType(messages[index - 1], "tool_use");
    yield* unpaired(
      calls.map(({ id }) => id),
      results.map(({ tool_use_id }) => tool_use_id),
    );
    if (
      blocksOf(message.content)
        .slice(0, results.length)
        .some(({ type }) => type !== "tool_result")
    )
      yield "tool results must come first in their message";
  }
}

function* openAiSettings(body, model) {
  const effort = body.reasoning?.effort ?? body.reasoning_effort;
  if (OPENAI_PLAIN.test(model) && effort) yield "a reasoning effort is not supported";
  if (!OPENAI_REASONING.test(model)) return;
  if (body.max_tokens !== undefined) yield "max_tokens is not supported: use max_completion_tokens";
  if (effort !== "none" && ((body.temperature ?? 1) !== 1 || body.top_p !== undefined))
    yield "sampling is not supported";
}

export function* responsesFaults(body, model) {
  yield* openAiSettings(body, model);
  const items = Array.isArray(body.input) ? body.input : [];
  const idsOf = (kind) => items.filter(({ type }) => kind.test(type)).map(({ call_id }) => call_id);
  yield* unpaired(idsOf(/^(function|custom_tool)_call$/), idsOf(/^(function|custom_tool)_call_output$/));
  for (const { type, encrypted_content: sealed, summary, call_id = "" } of items) {
    if (type === "reasoning" && sealed && sealed !== sign(summary[0]?.text ?? ""))
      yield "the encrypted content could not be verified";
    if (call_id.length > 64) yield "call_id is too long";
  }
}

export function* chatFaults(body, model) {
  yield* openAiSettings(body, model);
  const messages = body.messages ?? [];
  const turnStart = messages.findLastIndex(({ role }) => role === "user");
  const isMistral = /stral/.test(model);
  let open: string[] = [];
  let answered: string[] = [];
  for (const [index, { role, tool_calls: calls = [], tool_call_id, reasoning_details }] of messages.entries()) {
    if (role === "tool") {
      answered.push(tool_call_id);
      continue;
    }
    yield* unpaired(open, answered);
    if (isMistral && role === "user" && answered.length > 0) yield "unexpected role 'user' after role 'tool'";
    open = calls.map(({ id }) => id);
    answered = [];
    for (const { id, function: called } of calls) {
      if (typeof called.arguments !== "string") yield "arguments must be a string";
      if (id.length > 40 || (isMistral && !/^[A-Za-z0-9]{9}$/.test(id)))
        yield `the tool call id ${id} has the wrong form`;
    }
    const [first] = calls;
    if (!first || index < turnStart) continue;
    const signature = first.extra_content?.google?.thought_signature;
    if (signsCalls(model) && ![sign(first.function.name), GEMINI_SKIP].includes(signature))
      yield "a function call is missing its thought_signature";
    const [detail] = reasoning_details ?? [];
    if (signsDetails(model) && (!detail || detail.signature !== sign(detail.text)))
      yield "reasoning_details must be given back whole";
  }
  yield* unpaired(open, answered);
}

export function* geminiFaults(body, model) {
  const { thinkingBudget, thinkingLevel } = body.generationConfig?.thinkingConfig ?? {};
  if (thinkingLevel && (thinkingBudget !== undefined || /^gemini-2/.test(model)))
    yield "thinkingLevel is not supported here";
  const contents = body.contents ?? [];
  const partsWith = (content, field) => (content?.parts ?? []).filter((part) => part[field]);
  const turnStart = contents.findLastIndex(
    (content) => content.role === "user" && partsWith(content, "functionResponse").length === 0,
  );
  for (const [index, content] of contents.entries()) {
    if (!content.parts?.length) yield "contents.parts must not be empty";
    if (partsWith(content, "functionResponse").length !== partsWith(contents[index - 1], "functionCall").length)
      yield "the number of function responses must equal the number of calls before them";
    const [first] = partsWith(content, "functionCall");
    if (
      first &&
      index > turnStart &&
      signsCalls(model) &&
      ![sign(first.functionCall.name), GEMINI_SKIP].includes(first.thoughtSignature)
    )
      yield "a function call is missing its thought_signature";
  }
}
