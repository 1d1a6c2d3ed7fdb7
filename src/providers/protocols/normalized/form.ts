import type { Message } from "../../../core/messages/say.ts";
import type { Provider } from "../../profiles.ts";

// The one form that every protocol is translated to and from.

/** Proof that a model did some reasoning. Only the protocol that issued it accepts it back. */
export interface Signature {
  origin: string;
  value: string;
}

export type TextPart = { type: "text"; text: string; cache?: unknown };
export type MediaPart = { type: "media"; mime: string; data?: string; url?: string };
export type ReasoningPart = { type: "reasoning"; text: string; signature?: Signature | undefined };
export type CallPart = { type: "call"; id: string; name: string; arguments: string; signature?: Signature | undefined };
export type ResultPart = {
  type: "result";
  id: string;
  parts: (TextPart | MediaPart)[];
  isError?: boolean | undefined;
  cache?: unknown;
};
export type Part = TextPart | MediaPart | ReasoningPart | CallPart | ResultPart;
export type ReplyPart = TextPart | ReasoningPart | CallPart;

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  parts: Part[];
}

export type JsonSchema = Record<string, unknown>;

export interface ChatTool {
  name: string;
  description?: string | undefined;
  schema: JsonSchema;
  cache?: unknown;
  /** How a Responses client knows it. A freeform tool takes one string, under `input`. */
  native?: { name: string; namespace?: string | undefined; freeform: boolean };
}

type Maybe<T> = T | null | undefined;

export interface ChatRequest {
  messages: ChatMessage[];
  tools: ChatTool[];
  toolChoice?: "auto" | "none" | "required" | { name: string } | undefined;
  parallelCalls?: Maybe<boolean>;
  maxTokens?: Maybe<number>;
  temperature?: Maybe<number>;
  topP?: Maybe<number>;
  stop?: Maybe<string[]>;
  effort?: Maybe<string>;
  /** JSON output, of this shape if it has one. */
  format?: { schema?: JsonSchema | undefined } | undefined;
  /** The names of what could not be carried over. Codecs add to it, and the gateway reports it. */
  dropped: string[];
}

/** `input` includes what was read from a prompt cache and written to one. `output` includes reasoning. */
export interface TokenCounts {
  input: number;
  cached: number;
  written?: number;
  output: number;
}

export type StopReason = "end" | "calls" | "length" | "filter";

export type Delta =
  | { type: "text" | "reasoning"; text: string }
  | { type: "signature"; signature: Signature }
  | { type: "call"; key: unknown; id: string; name: string; signature?: Signature | undefined }
  | { type: "arguments"; key: unknown; text: string }
  /** For a call whose signature comes after it began. */
  | { type: "callSignature"; id: string; signature: Signature }
  | { type: "usage"; usage: TokenCounts }
  | { type: "stop"; reason: StopReason };

export interface Reply {
  id: string;
  model: string;
  parts: ReplyPart[];
  usage: TokenCounts;
  stop: StopReason | undefined;
}

/** A failure with the HTTP status that a client should see. */
export class ModelError extends Error {
  readonly status: number;
  readonly retryAfter: string | undefined;
  /** Set for what a person also meets, outside an agent: a provider that is being tried. */
  readonly why: Message | undefined;

  constructor(status: number, why: string | Message, retryAfter?: string) {
    super(typeof why === "string" ? why : why.message);
    this.why = typeof why === "string" ? undefined : why;
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

/** Writes a reply as a client's stream. Parts come one after another, each opened, added to and closed. */
export interface StreamWriter {
  start(): string;
  open(part: ReplyPart, index: number): string;
  add(part: ReplyPart, index: number, text: string): string;
  close(part: ReplyPart, index: number): string;
  finish(): string;
  fail(error: ModelError): string;
}

/** The side of a protocol that faces a client. */
export interface Inbound {
  read(body: unknown): ChatRequest;
  whole(reply: Reply, request: ChatRequest): unknown;
  stream(reply: Reply, request: ChatRequest): StreamWriter;
  error(error: ModelError): unknown;
}

/** Takes a stream's events, or one whole answer, and throws a `ModelError` for one that reports a failure. */
export interface Decoder {
  (event: unknown): void;
  /** The stream said `[DONE]`. */
  done?(): void;
}

/** The side of a protocol that faces a provider. */
export interface Outbound {
  /** The tool names that it accepts. */
  names: RegExp;
  write(request: ChatRequest, target: { model: string; stream: boolean; provider: Provider }): Record<string, unknown>;
  /** Changes a body in its own protocol into one that the model accepts, and names what that loses. */
  fit?(body: Record<string, unknown>, model: string, dropped: string[]): void;
  decoder(emit: (delta: Delta) => void): Decoder;
}
