import type { CacheUse } from "./prompt-cache.ts";
import type { Call, Conversation } from "./script.ts";

export interface Reply {
  model: string;
  text: string;
  /** The text, paced. */
  pieces: AsyncIterable<string>;
  thought?: string;
  call?: Call;
  usage: { input: number; output: number; total: number };
  cache?: CacheUse;
}

/** `named` also sends the event's type as its SSE name. */
export type Emit = (data: Record<string, unknown> | "[DONE]", named?: boolean) => void;

export interface Wire<Body> {
  /** Why the real API would refuse this request. */
  faults(body: Body, model: string): Iterable<string>;
  read(body: Body): Conversation;
  /** Emits the stream's events and returns the body of the same reply unstreamed. */
  write(reply: Reply, emit: Emit): Promise<unknown>;
}
