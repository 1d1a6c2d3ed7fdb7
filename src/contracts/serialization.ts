import * as z from "zod";
import { complaint } from "../core/problems.ts";

export const Message = z.object({
  message: z.string(),
  id: z.string().optional().describe("The entry of the catalog that the English was rendered from"),
  params: z.record(z.string(), z.unknown()).optional(),
});
export type Message = z.infer<typeof Message>;

export const ErrorDetail = z.object({ code: z.string(), ...Message.shape, remedy: z.string() });

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export function wholePage<Item>(items: Item[]): Page<Item> {
  return { items, nextCursor: null };
}

export const AbsolutePath = z.string().regex(/^\/[^\0]*$/, complaint("complaint.absolutePath"));

export const WebAddress = z.url({ protocol: /^https?$/, error: complaint("complaint.webAddress") });
