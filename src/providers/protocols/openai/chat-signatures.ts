import * as z from "zod";
import { parseJson } from "../../../core/json-codec.ts";
import type { CallPart, Signature } from "../normalized/form.ts";
import { maybeNumber, maybeText } from "../normalized/reading.ts";
import type { ReadCall } from "./chat-calls.ts";

// Chat has no place for a signature. Gemini's endpoint puts one in a call's `extra_content`, and OpenRouter in the
// message's `reasoning_details`. Both refuse the next request unless it is given back.

export const ReasoningDetail = z.looseObject({
  type: maybeText,
  index: maybeNumber,
  text: maybeText,
  summary: maybeText,
});
export type ReasoningDetail = z.infer<typeof ReasoningDetail>;

const Signed = z.object({
  givenId: z.string(),
  extraContent: z.unknown().optional(),
  details: z.array(ReasoningDetail).optional(),
});

/** A detail streams in pieces, with the signature in the last, and is accepted back only whole. */
export function addDetail(details: ReasoningDetail[], piece: ReasoningDetail): void {
  const last = details.at(-1);
  const continues = last && last.type === piece.type && last.index === piece.index && !last.signature && !piece.data;
  if (!continues) return void details.push(piece);
  for (const [field, value] of Object.entries(piece)) {
    const isText = field === "text" || field === "summary";
    if (value) last[field] = isText ? `${last[field] ?? ""}${value}` : value;
  }
}

export function signatureOf({ givenId, extraContent }: ReadCall, details: ReasoningDetail[]): Signature | undefined {
  if (!extraContent && details.length === 0) return undefined;
  const signed = { givenId, extraContent, details: details.length > 0 ? details : undefined };
  return { origin: "openai-chat", value: Buffer.from(JSON.stringify(signed)).toString("base64") };
}

/** What goes back with a call, which by now may have another id. */
export function signedFields({ id, signature }: CallPart): { extraContent?: unknown; details?: ReasoningDetail[] } {
  if (signature?.origin !== "openai-chat") return {};
  const signed = Signed.safeParse(parseJson(Buffer.from(signature.value, "base64").toString())).data;
  const details = signed?.details?.map((detail) => (detail.id === signed.givenId ? { ...detail, id } : detail));
  return { extraContent: signed?.extraContent, details };
}
