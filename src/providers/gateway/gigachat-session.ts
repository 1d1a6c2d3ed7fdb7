import { randomUUID } from "node:crypto";
import * as z from "zod";
import { parseJson } from "../../core/json-codec.ts";
import { sha256 } from "../../core/security.ts";
import type { ChatRequest } from "../protocols/normalized/form.ts";
import { maybeNumber, maybeText, partsOf, readAs, untranslatable } from "../protocols/normalized/reading.ts";
import { userContent } from "../protocols/openai/chat-outbound.ts";
import { endpointOf } from "./endpoints.ts";
import { type Destination, send } from "./transport.ts";

const REFRESH_EARLY_MS = 60_000;
const MAX_REMEMBERED_FILES = 1000;

const Token = z.object({ access_token: maybeText, tok: maybeText, expires_at: maybeNumber, exp: maybeNumber });

const tokens = new Map<string, { value: Promise<string>; until: number }>();
const files = new Map<string, string>();

/** An access token for the key. Requests that arrive together share one, and `refused` names one that has just failed. */
export async function gigaChatToken(to: Destination, key: string, refused?: string): Promise<string> {
  const { provider } = to;
  const { authUrl = new URL("/api/v2/oauth", provider.baseUrl).href, scope = "GIGACHAT_API_PERS" } = provider;
  const name = `${authUrl} ${scope} ${key}`;
  const known = tokens.get(name);
  if (known && known.until > Date.now() && (!refused || (await known.value) !== refused)) return known.value;
  if (tokens.get(name) !== known) return gigaChatToken(to, key);

  const headers = {
    authorization: `Basic ${key}`,
    rquid: randomUUID(),
    "content-type": "application/x-www-form-urlencoded",
    accept: "application/json",
  };
  const value = send(to, { url: authUrl, headers, body: new URLSearchParams({ scope }).toString() }).then((text) => {
    const token = readAs(Token, parseJson(text), 502);
    const expiry = token.expires_at ?? token.exp ?? 0;
    // It is given in seconds by some endpoints and in milliseconds by others.
    entry.until = (expiry < 1e12 ? expiry * 1000 : expiry) - REFRESH_EARLY_MS;
    return token.access_token ?? token.tok ?? "";
  });
  const entry = { value, until: Infinity };
  tokens.set(name, entry);
  value.catch(() => tokens.delete(name));
  return value;
}

/** GigaChat takes no inline media. Each file is uploaded once, and then named by its id. */
export async function uploadMedia(
  to: Destination,
  { messages }: ChatRequest,
  key: string,
  token: string,
): Promise<void> {
  const { provider } = to;
  for (const media of partsOf(
    messages.flatMap(({ parts }) => userContent(parts)),
    "media",
  )) {
    if (media.data === undefined) throw untranslatable("An image given by URL");
    const name = sha256(provider.baseUrl + key + media.data);
    if (!files.has(name)) {
      const form = new FormData();
      form.set("purpose", "general");
      form.set(
        "file",
        new Blob([Buffer.from(media.data, "base64")], { type: media.mime }),
        `file.${media.mime.split("/")[1]}`,
      );
      const encoded = new Response(form);
      const headers = { authorization: `Bearer ${token}`, "content-type": encoded.headers.get("content-type") ?? "" };
      const answer = await send(to, {
        url: endpointOf(provider, "models").replace(/models$/, "files"),
        headers,
        body: Buffer.from(await encoded.arrayBuffer()),
      });
      if (files.size >= MAX_REMEMBERED_FILES) files.clear();
      files.set(name, readAs(z.object({ id: z.string() }), parseJson(answer), 502).id);
    }
    media.url = files.get(name) ?? "";
  }
}
