import * as z from "zod";
import { type Decoder, type Delta, ModelError, type Outbound, type StopReason } from "../normalized/form.ts";
import { maybeNumber, maybeText, newWireId, readAs, refuseErrorEvent } from "../normalized/reading.ts";
import { thinkSplitter } from "../normalized/think-tags.ts";
import { writeGigaChat } from "./request.ts";

const Call = z.object({ name: z.string(), arguments: z.unknown().optional() }).nullish();
const V1Said = z
  .object({ role: maybeText, content: maybeText, reasoning_content: maybeText, function_call: Call })
  .nullish();

const Answer = z.object({
  choices: z.array(z.object({ delta: V1Said, message: V1Said, finish_reason: maybeText })).nullish(),
  messages: z
    .array(
      z.object({ role: maybeText, content: z.array(z.object({ text: maybeText, function_call: Call })).nullish() }),
    )
    .nullish(),
  finish_reason: maybeText,
  usage: z
    .object({
      prompt_tokens: maybeNumber,
      precached_prompt_tokens: maybeNumber,
      completion_tokens: maybeNumber,
      input_tokens: maybeNumber,
      input_tokens_details: z.object({ cached_tokens: maybeNumber }).nullish(),
      output_tokens: maybeNumber,
    })
    .nullish(),
});

const STOPS: Record<string, StopReason> = { function_call: "calls", length: "length", blacklist: "filter" };

function decoder(emit: (delta: Delta) => void): Decoder {
  const say = thinkSplitter(emit);
  function take(role: string | null | undefined, text: string | null | undefined, call: z.infer<typeof Call>): void {
    if (role === "reasoning") emit({ type: "reasoning", text: text ?? "" });
    // Other roles report a built-in tool's progress, which is no part of the answer.
    else if (text && (role ?? "assistant") === "assistant") say(text);
    if (!call) return;
    say("", true);
    const id = newWireId("call");
    emit({ type: "call", key: id, id, name: call.name });
    emit({
      type: "arguments",
      key: id,
      text: typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments ?? {}),
    });
  }

  return (event) => {
    refuseErrorEvent(event);
    const { choices, messages, usage, ...answer } = readAs(Answer, event, 502);
    const [{ delta, message, finish_reason: finish = answer.finish_reason } = {}] = choices ?? [];
    const said = delta ?? message;
    take("reasoning", said?.reasoning_content, undefined);
    take(said?.role, said?.content, said?.function_call);
    for (const { role, content } of messages ?? []) {
      for (const part of content ?? []) take(role, part.text, part.function_call);
    }
    if (usage) {
      // Its prompt count leaves the cached tokens out.
      const cached = usage.precached_prompt_tokens ?? usage.input_tokens_details?.cached_tokens ?? 0;
      emit({
        type: "usage",
        usage: {
          input: (usage.prompt_tokens ?? usage.input_tokens ?? 0) + cached,
          cached,
          output: usage.completion_tokens ?? usage.output_tokens ?? 0,
        },
      });
    }
    if (finish === "error") throw new ModelError(502, "GigaChat made a function call with invalid arguments.");
    if (!finish) return;
    say("", true);
    emit({ type: "stop", reason: STOPS[finish] ?? "end" });
  };
}

// A function may not take the name of a built-in one.
const NAMES =
  /^(?!(web_search|text2image|text2model3d|code_interpreter|image_generate|url_content_extraction|model_3d_generate)$)[A-Za-z]\w{0,63}$/;

export const gigaChatOutbound: Outbound = { names: NAMES, write: writeGigaChat, decoder };
