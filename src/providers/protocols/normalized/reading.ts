import { randomBytes } from "node:crypto";
import * as z from "zod";
import { isRecord, parseJson } from "../../../core/json-codec.ts";
import type { Protocol } from "../../profiles.ts";
import { type CallPart, type ChatMessage, type MediaPart, ModelError, type Part, type Signature } from "./form.ts";

export const AnyObject = z.record(z.string(), z.unknown());
export const maybeText = z.string().nullish();
export const maybeNumber = z.number().nullish();

const FOREIGN = /^giga:([\w-]+):(.*)$/s;

export function readAs<T>(schema: z.ZodType<T>, value: unknown, status = 400): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new ModelError(
    status,
    `${status === 400 ? "The request" : "The provider's answer"} cannot be read at ${issue?.path.join(".") || "its top"}: ${issue?.message}`,
  );
}

export const untranslatable = (what: string): ModelError =>
  new ModelError(400, `${what} cannot be translated to this provider's protocol.`);

/** A body's fields that the codec neither carries nor knows to mean nothing elsewhere. */
export function unreadFields(body: object, known: object, harmless: RegExp): string[] {
  return Object.entries(body).flatMap(([name, value]) =>
    name in known || value === null || harmless.test(name) ? [] : name,
  );
}

/** A signature as a client of `protocol` is given it: marked with its origin, unless that is the client's own. */
export function markSignature(signature: Signature | undefined, protocol: Protocol): string {
  return signature?.origin === protocol
    ? signature.value
    : `giga:${signature?.origin ?? "none"}:${signature?.value ?? ""}`;
}

export function readSignature(text: string | null | undefined, protocol: Protocol): Signature | undefined {
  const [, origin = protocol, value = text] = FOREIGN.exec(text ?? "") ?? [];
  return value ? { origin, value } : undefined;
}

export function mediaFromUrl(url: string): MediaPart {
  const comma = url.startsWith("data:") ? url.indexOf(";base64,") : -1;
  return comma === -1
    ? { type: "media", mime: "image/*", url }
    : { type: "media", mime: url.slice(5, comma), data: url.slice(comma + 8) };
}

export const mediaUrl = ({ mime, data, url }: MediaPart): string => url ?? `data:${mime};base64,${data}`;

export const textOf = (parts: readonly Part[], type: "text" | "reasoning" = "text", separator = "\n\n"): string =>
  parts.flatMap((part) => (part.type === type && part.text) || []).join(separator);

export const partsOf = <Type extends Part["type"]>(parts: readonly Part[], type: Type) =>
  parts.filter((part): part is Extract<Part, { type: Type }> => part.type === type);

export function argumentsOf({ name, arguments: text }: CallPart): Record<string, unknown> {
  const parsed = parseJson(text || "{}");
  if (isRecord(parsed)) return parsed;
  throw new ModelError(400, `The arguments of a call to ${name} are not a JSON object.`);
}

/** Inside a user's turn, the mark keeps system text from being read as the user's own words. */
function asReminder(part: Part): Part {
  if (part.type !== "text" || part.text.startsWith("<system-reminder>")) return part;
  return { ...part, text: `<system-reminder>\n${part.text}\n</system-reminder>` };
}

/** The leading system text, and the rest with later system messages as the user's and neighbours of one role joined. */
export function splitSystem(messages: readonly ChatMessage[]): { system: Part[]; turns: ChatMessage[] } {
  const system = [] as Part[];
  const turns = [] as ChatMessage[];
  for (const message of messages) {
    const parts = message.parts.filter((part) => part.type !== "text" || part.text !== "");
    const role = message.role === "assistant" ? "assistant" : "user";
    const last = turns.at(-1);
    const said = message.role === "system" ? parts.map(asReminder) : parts;
    if (message.role === "system" && !last) system.push(...parts);
    else if (last?.role === role) last.parts.push(...said);
    else if (said.length > 0) turns.push({ role, parts: said });
  }
  return { system, turns };
}

export const sse = (data: unknown, name?: string): string =>
  `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

let issued = 0;
const PROCESS_MARK = randomBytes(6).toString("hex");

export const newWireId = (prefix: string): string =>
  `${prefix}_${PROCESS_MARK}${(issued++).toString(36).padStart(8, "0")}`;

/** The message in an error body of any of the protocols. */
export function errorMessageIn(body: unknown): string | undefined {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  if (!isRecord(first)) return typeof first === "string" ? first : undefined;
  // OpenRouter's own message is only "Provider returned error". The provider's is beside it, as text.
  const relayed = isRecord(first.metadata) ? first.metadata.raw : undefined;
  if (typeof relayed === "string") return errorMessageIn(parseJson(relayed)) ?? relayed;
  if (typeof first.msg === "string" && Array.isArray(first.loc)) return `${first.msg} at ${first.loc.join(".")}`;
  return errorMessageIn(first.error ?? first.message ?? first.detail);
}

/** Throws for an event in a stream that reports a failure. */
export function refuseErrorEvent(event: unknown): void {
  if (!isRecord(event) || !(event.error || event.type === "error" || event.object === "error")) return;
  const { code } = isRecord(event.error) ? event.error : event;
  const guessed = /rate.?limit|RESOURCE_EXHAUSTED/i.test(JSON.stringify(event)) ? 429 : 502;
  // A fault in the request, such as too long a prompt, would only fail again if it were passed on as one of the server's.
  const status = typeof code === "number" && code >= 400 && code < 500 ? code : guessed;
  throw new ModelError(status, errorMessageIn(event) ?? "The provider reported an error.");
}
