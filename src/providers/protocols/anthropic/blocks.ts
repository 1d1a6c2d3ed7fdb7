import * as z from "zod";
import type { MediaPart, TextPart } from "../normalized/form.ts";
import { AnyObject, maybeText, untranslatable } from "../normalized/reading.ts";

const Plain = z.object({
  type: z.string(),
  text: maybeText,
  cache_control: z.unknown().optional(),
  source: z.object({ type: z.string(), media_type: maybeText, data: maybeText, url: maybeText }).optional(),
});

export const Block = Plain.extend({
  thinking: maybeText,
  signature: maybeText,
  data: maybeText,
  id: maybeText,
  name: maybeText,
  input: AnyObject.nullish(),
  tool_use_id: maybeText,
  is_error: z.boolean().optional(),
  content: z
    .union([z.string(), z.array(Plain)])
    .nullish()
    .catch(null),
});
export type Block = z.infer<typeof Block>;

/** A redacted block's data is kept as a signature with this in front. */
export const REDACTED_MARK = "redacted:";

export function plainPart({ type, text, cache_control: cache, source }: z.infer<typeof Plain>): TextPart | MediaPart {
  if (type === "text") return { type, text: text ?? "", cache };
  if (source?.type === "text") return { type: "text", text: source.data ?? "" };
  if (source?.type === "base64") return { type: "media", mime: source.media_type ?? "", data: source.data ?? "" };
  if (source?.url) return { type: "media", mime: type === "image" ? "image/*" : "application/pdf", url: source.url };
  throw untranslatable(`A content block of type ${type}`);
}

export const THINKING_BUDGETS: Record<string, number> = {
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};

export const effortForBudget = (tokens: number): string => {
  if (tokens <= 2048) return "low";
  return tokens <= 8192 ? "medium" : "high";
};
