import type { Protocol } from "../profiles.ts";
import { anthropicInbound } from "./anthropic/inbound.ts";
import { anthropicOutbound } from "./anthropic/outbound.ts";
import { geminiInbound } from "./gemini/inbound.ts";
import { geminiOutbound } from "./gemini/outbound.ts";
import { gigaChatOutbound } from "./gigachat/outbound.ts";
import type { Inbound, Outbound } from "./normalized/form.ts";
import { chatInbound } from "./openai/chat-inbound.ts";
import { chatOutbound } from "./openai/chat-outbound.ts";
import { responsesInbound } from "./openai/responses-inbound.ts";
import { responsesOutbound } from "./openai/responses-outbound.ts";

export type ClientProtocol = Exclude<Protocol, "gigachat">;

export const INBOUND: Record<ClientProtocol, Inbound> = {
  "openai-chat": chatInbound,
  "openai-responses": responsesInbound,
  anthropic: anthropicInbound,
  gemini: geminiInbound,
};

export const OUTBOUND: Record<Protocol, Outbound> = {
  "openai-chat": chatOutbound,
  "openai-responses": responsesOutbound,
  anthropic: anthropicOutbound,
  gemini: geminiOutbound,
  gigachat: gigaChatOutbound,
};
