import * as z from "zod";
import { type Deferred, deferred } from "../../core/concurrency.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Channel, type ChannelOptions, type Message, openChannel } from "./channel.ts";
import { agentFailure } from "./failures.ts";

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

const RpcError = z.object({ code: z.unknown(), message: z.string(), data: z.unknown().optional() });

export interface RpcOptions extends Omit<ChannelOptions, "onMessage"> {
  onNotification(method: string, params: unknown): void;
  /** Gives nothing for a request that it does not know. */
  onRequest(method: string, params: unknown): Promise<unknown> | undefined;
}

export interface RpcPeer extends Omit<Channel, "send"> {
  request<Result>(method: string, params: unknown, result: z.ZodType<Result>): Promise<Result>;
  notify(method: string, params?: unknown): void;
}

export function openRpcPeer({ onNotification, onRequest, ...options }: RpcOptions): RpcPeer {
  const pending = new Map<unknown, Deferred<unknown>>();
  let nextId = 1;

  function answer(id: unknown, method: string, params: unknown): void {
    const work = onRequest(method, params);
    if (!work) return send({ id, error: { code: METHOD_NOT_FOUND, message: `${method} is not supported` } });
    work.then(
      (result) => send({ id, result }),
      (error) => send({ id, error: { code: INTERNAL_ERROR, message: messageOf(error) } }),
    );
  }

  function settle({ id, result, error }: Message): void {
    const failure = error
      ? (RpcError.safeParse(error).data ?? { code: "", message: JSON.stringify(error) })
      : undefined;
    if (failure) pending.get(id)?.reject(agentFailure(options.agent, failure.message, [failure.code, failure.data]));
    else pending.get(id)?.resolve(result);
    pending.delete(id);
  }

  const channel = openChannel({
    ...options,
    onMessage(message) {
      // Each side numbers its own requests, so only the absence of a method marks an answer.
      if (typeof message.method !== "string") settle(message);
      else if (message.id === undefined) onNotification(message.method, message.params);
      else answer(message.id, message.method, message.params);
    },
  });

  function send(message: Message): void {
    channel.send({ jsonrpc: "2.0", ...message });
  }

  return {
    whileOpen: channel.whileOpen,
    isOpen: channel.isOpen,
    notify: (method, params) => send({ method, params }),
    async request(method, params, schema) {
      const id = nextId++;
      const reply = deferred<unknown>();
      pending.set(id, reply);
      send({ id, method, params });
      const result = schema.safeParse(await channel.whileOpen(reply.promise));
      if (result.success) return result.data;
      throw new GigaError("agent_failed", say("agents.unknownAnswer", { name: options.agent.name, method }));
    },
  };
}
