import { randomUUID } from "node:crypto";
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { enclosureText } from "../../contracts/attachments.ts";
import type { AgentConnection, Harness, Launch, Turn } from "../../contracts/harness.ts";
import { newId } from "../../core/ids.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { agentFailure } from "../sdk/failures.ts";
import { connectInProcess, SCRIPTED_CAPABILITIES } from "../sdk/in-process.ts";

const Chunk = z.object({
  error: z.object({ message: z.string() }).optional(),
  choices: z
    .array(z.object({ delta: z.object({ content: z.string().nullish(), reasoning_content: z.string().nullish() }) }))
    .default([]),
});

function contentOf({ prompt, enclosures }: Turn): unknown {
  const parts = enclosures.map((one) =>
    one.kind === "image"
      ? { type: "image_url", image_url: { url: `data:${one.mime};base64,${one.base64}` } }
      : { type: "text", text: enclosureText(one) },
  );
  return parts.length > 0 ? [...parts, { type: "text", text: prompt }] : prompt;
}

function connect({ route, effort }: Launch): AgentConnection {
  const messages: { role: string; content: unknown }[] = [];

  async function play(turn: Turn, signal: AbortSignal): Promise<void> {
    messages.push({ role: "user", content: contentOf(turn) });
    const body = JSON.stringify({ model: route?.model, messages, stream: true, reasoning_effort: effort ?? undefined });
    const response = await fetch(`${route?.url}/v1/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${route?.key}` },
      body,
      signal,
    });
    if (!response.ok) throw agentFailure(directChat, await response.text(), response.status);
    const id = newId("msg");
    let answer = "";
    function onEvent({ data }: { data: string }): void {
      const { error, choices = [] } = Chunk.safeParse(parseJson(data)).data ?? {};
      if (error) throw agentFailure(directChat, error.message);
      const { content, reasoning_content: thought } = choices[0]?.delta ?? {};
      if (thought) turn.emit({ type: "reasoning.delta", data: { id, text: thought } });
      if (content) turn.emit({ type: "message.delta", data: { id, text: content } });
      answer += content ?? "";
    }
    const parser = createParser({ onEvent });
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) parser.feed(text);
    messages.push({ role: "assistant", content: answer });
  }

  // The conversation lives in this connection. A new one is given the history as text.
  return { ...connectInProcess(play), open: async () => ({ id: randomUUID(), resumed: false }) };
}

/** A model with no agent around it: it has no tools, and so can only talk. */
export const directChat: Harness = {
  id: "direct-chat",
  name: "Direct chat",
  kind: "builtin",
  command: [],
  installHint: "",
  signInHint: () => say("agents.signInProvider"),
  capabilities: { ...SCRIPTED_CAPABILITIES, model: true, effort: true },
  projectFiles: [],
  needsProvider: true,
  route: () => ({ args: [], env: {} }),
  connect: async (launch) => connect(launch),
};
