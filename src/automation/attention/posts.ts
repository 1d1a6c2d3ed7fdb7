import * as z from "zod";
import type { InboxItem } from "../../contracts/permissions.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import { truncate } from "../../core/text.ts";
import type { AttentionItem } from "./service.ts";

const MAX_LINE_LENGTH = 300;
const MAX_DISCORD_LENGTH = 2000;
const MAX_SLACK_LENGTH = 3000;
/** Ntfy turns a message of over 4,096 bytes into a file, and a character can take three. */
const MAX_NTFY_LENGTH = 1300;

export const Post = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  project: z.string(),
  text: z.string().describe("Its first line is enough for a lock screen"),
  link: z.string().nullable().default(null),
});
export type Post = z.infer<typeof Post>;

export const asLine = (text: string): string => truncate(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), MAX_LINE_LENGTH);

function askedIn(request: InboxItem): string {
  if (request.kind === "question") return `asks: ${request.question}`;
  return request.kind === "plan"
    ? "asks you to approve its plan"
    : `asks to allow ${request.action.kind}: ${request.action.target}`;
}

/** What is asked, or how the work ended. An agent's answer stays on this machine. */
export function headlineOf(item: AttentionItem): string {
  if (item.kind === "waiting") return asLine(`${truncate(item.title, 80)} ${askedIn(item.request)}`);
  const cause = item.summaryMessage?.message.split("\n")[0];
  return asLine(`${truncate(item.title, 80)}: ${item.kind}${cause ? `. ${cause}` : ""}`);
}

export interface Delivery {
  headers: Record<string, string>;
  body: string;
}

const asJson = (body: object): Delivery => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

/** A header holds only ASCII, and ntfy reads RFC 2047. */
const asHeader = (text: string): string => `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=`;

const withLink = (text: string, link: string | null, limit: number): string =>
  link ? `${truncate(text, limit - link.length - 1)}\n${link}` : truncate(text, limit);

/** In none of them can the text mention anybody. */
export const FORMATS: Record<UserConfig["webhook_format"], (post: Post) => Delivery> = {
  json: asJson,
  ntfy: ({ kind, project, text, link }) => ({
    headers: {
      "content-type": "text/plain; charset=utf-8",
      title: asHeader(project.split("/").at(-1) ?? ""),
      priority: kind === "waiting" ? "high" : "default",
      ...(link && { click: new URL(link).href }),
    },
    body: truncate(text, MAX_NTFY_LENGTH),
  }),
  slack({ text, link }) {
    const escaped = withLink(text, link, MAX_SLACK_LENGTH)
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;");
    return asJson({ text: escaped, unfurl_links: false });
  },
  discord: ({ text, link }) =>
    asJson({
      content: withLink(text.replaceAll("](", "]\u200b("), link, MAX_DISCORD_LENGTH),
      allowed_mentions: { parse: [] },
    }),
};
