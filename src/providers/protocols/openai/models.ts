import { isRecord } from "../../../core/json-codec.ts";

// Only OpenAI's own names. A router that puts `openai/` in front leaves out by itself what the model refuses.
const REASONS = /^(o\d|gpt-([5-9]|\d\d)(?!.*-chat))/;
const NEVER_REASONS = /^(chat)?gpt-[34]/;

/** A model that reasons refuses sampling settings, and one that does not refuses an effort. For both of the protocols. */
export function fitToOpenAi(body: Record<string, unknown>, model: string, dropped: string[]): void {
  const effort = isRecord(body.reasoning) ? body.reasoning.effort : body.reasoning_effort;
  if (NEVER_REASONS.test(model)) {
    if (effort) dropped.push("reasoning effort");
    body.reasoning = undefined;
    body.reasoning_effort = undefined;
    if (Array.isArray(body.include)) {
      body.include = body.include.filter((name) => name !== "reasoning.encrypted_content");
    }
  }
  if (!REASONS.test(model)) return;
  body.max_completion_tokens ??= body.max_tokens;
  body.max_tokens = undefined;
  if (effort === "none") return;
  if ((body.temperature ?? 1) !== 1 || (body.top_p ?? 1) !== 1) dropped.push("sampling settings");
  if (body.stop) dropped.push("stop sequences");
  body.temperature = undefined;
  body.top_p = undefined;
  body.stop = undefined;
}
