import * as z from "zod";
import { Message } from "./serialization.ts";

export const MAX_ATTACHMENT_BYTES = 25 * 1024 * 1024;
export const MAX_RUN_ATTACHMENT_BYTES = 100 * 1024 * 1024;

export const Attachment = z.object({
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  name: z.string().min(1).max(1000),
  mime: z.string().max(100),
  bytes: z.int(),
});
export type Attachment = z.infer<typeof Attachment>;

/** An attachment in the form that suits it. A `file` is too large or too odd to send, and is named by its path. */
export type Enclosure = Attachment & { path: string } & (
    | { kind: "text"; text: string }
    | { kind: "image" | "pdf"; base64: string }
    | { kind: "file" }
  );

/** An enclosure for an agent that has no form of its own for it. */
export function enclosureText(enclosure: Enclosure): string {
  const name = JSON.stringify(enclosure.name);
  if (enclosure.kind === "text") return `<attachment name=${name}>\n${enclosure.text}\n</attachment>`;
  return `The user attached ${name} (${enclosure.mime}). It is at ${enclosure.path}`;
}

export const Sensitive = z.object({
  kind: z.enum(["secret", "sensitive-file", "outside-project"]),
  where: z.string().describe("The prompt, or a file and line"),
  what: z.string().describe("The kind of thing found, never its value"),
  summary: Message,
});
export type Sensitive = z.infer<typeof Sensitive>;
