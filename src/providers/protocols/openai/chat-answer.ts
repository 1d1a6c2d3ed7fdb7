import * as z from "zod";
import { type Decoder, type Delta, ModelError, type StopReason, type TokenCounts } from "../normalized/form.ts";
import { maybeNumber, maybeText, readAs, refuseErrorEvent } from "../normalized/reading.ts";
import { thinkSplitter } from "../normalized/think-tags.ts";
import { CalledFunction, CallFragment, createCallReader } from "./chat-calls.ts";
import { addDetail, ReasoningDetail, signatureOf } from "./chat-signatures.ts";

// Many servers speak Chat, each a little differently. Whatever has one plain meaning is read.

const Texts = z.union([z.string(), z.array(z.object({ text: maybeText }))]);

const Said = z.object({
  content: z.union([z.string(), z.array(z.object({ text: maybeText, thinking: Texts.nullish() }))]).nullish(),
  refusal: maybeText,
  reasoning_content: maybeText,
  reasoning: maybeText,
  reasoning_details: z.array(ReasoningDetail).nullish(),
  tool_calls: z.array(CallFragment).nullish(),
  function_call: CalledFunction.nullish(),
});

const Choice = z.object({
  delta: Said.nullish(),
  message: Said.nullish(),
  finish_reason: maybeText,
  error: z.unknown().optional(),
});

const Answer = z.object({
  choices: z.array(Choice).nullish(),
  usage: z
    .object({
      prompt_tokens: maybeNumber,
      completion_tokens: maybeNumber,
      total_tokens: maybeNumber,
      prompt_tokens_details: z.object({ cached_tokens: maybeNumber, cache_write_tokens: maybeNumber }).nullish(),
      prompt_cache_hit_tokens: maybeNumber,
    })
    .nullish(),
  timings: z.object({ cache_n: maybeNumber }).nullish(),
});

const STOPS: Record<string, StopReason> = {
  tool_calls: "calls",
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "filter",
};
const FAILURES = /error|abort|insufficient|malformed/i;

function countsIn({ usage, timings }: z.infer<typeof Answer>): TokenCounts | undefined {
  const input = usage?.prompt_tokens ?? 0;
  // Gemini's endpoint counts reasoning in the total alone.
  const output = Math.max(usage?.completion_tokens ?? 0, (usage?.total_tokens ?? 0) - input);
  if (!usage || input + output === 0) return undefined;
  const details = usage.prompt_tokens_details;
  const cached = details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? timings?.cache_n ?? 0;
  return { input, cached, written: details?.cache_write_tokens ?? undefined, output };
}

const joined = (texts: z.infer<typeof Texts>): string =>
  typeof texts === "string" ? texts : texts.map(({ text }) => text ?? "").join("");

export function chatDecoder(emit: (delta: Delta) => void): Decoder {
  const say = thinkSplitter(emit);
  const reader = createCallReader(emit);
  const details: ReasoningDetail[] = [];
  let isCounted = false;
  let isStopped = false;

  function take(said: z.infer<typeof Said>): void {
    const pieces = said.reasoning_details ?? [];
    const thought =
      said.reasoning_content || said.reasoning || pieces.map(({ text, summary }) => text ?? summary).join("");
    emit({ type: "reasoning", text: thought });
    for (const piece of pieces) addDetail(details, piece);

    const content = said.content || said.refusal || "";
    for (const { text, thinking } of typeof content === "string" ? [{ text: content, thinking: null }] : content) {
      if (thinking) emit({ type: "reasoning", text: joined(thinking) });
      if (text) say(text);
    }

    const fragments = said.function_call ? [{ function: said.function_call }] : (said.tool_calls ?? []);
    if (fragments.length > 0) say("", true);
    fragments.forEach(reader.take);
  }

  function stop(finish: string): void {
    if (FAILURES.test(finish)) throw new ModelError(502, `The provider ended its answer with "${finish}".`);
    say("", true);
    reader.requireNames();
    for (const [index, call] of reader.calls.entries()) {
      const signature = signatureOf(call, index === 0 ? details : []);
      if (signature) emit({ type: "callSignature", id: call.id, signature });
    }
    isStopped = true;
    emit({ type: "stop", reason: STOPS[finish] ?? "end" });
  }

  function decode(event: unknown): void {
    refuseErrorEvent(event);
    const answer = readAs(Answer, event, 502);
    const [choice = {}] = answer.choices ?? [];
    refuseErrorEvent(choice);
    const said = choice.delta ?? choice.message;
    if (said) take(said);
    const usage = countsIn(answer);
    if (usage) emit({ type: "usage", usage });
    // Some servers count in every chunk, so only a count with nothing beside it shows that the answer is over.
    isCounted =
      usage !== undefined &&
      !said?.content &&
      !said?.tool_calls?.length &&
      !said?.reasoning_content &&
      !said?.reasoning;
    if (choice.finish_reason || (choice.message && !choice.delta)) stop(choice.finish_reason ?? "");
  }

  /** A proxy may say `[DONE]` after a stream that was cut, so that alone does not make up for a finish reason. */
  function done(): void {
    const endsWithCall = Boolean(reader.calls.at(-1)?.arguments);
    if (!isStopped && reader.areWhole() && (isCounted || endsWithCall)) stop("");
  }
  return Object.assign(decode, { done });
}
