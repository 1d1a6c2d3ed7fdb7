import { parseJson } from "../../../core/json-codec.ts";
import {
  type CallPart,
  type Delta,
  ModelError,
  type ReasoningPart,
  type Reply,
  type ReplyPart,
  type StreamWriter,
  type TextPart,
} from "./form.ts";
import { newWireId } from "./reading.ts";

export interface Assembly {
  push(delta: Delta): void;
  /** Throws when the provider never said that it was done. */
  end(): void;
}

export const newReply = (model: string): Reply => ({
  id: newWireId("giga"),
  model,
  parts: [],
  usage: { input: 0, cached: 0, output: 0 },
  stop: undefined,
});

/**
 * Builds a reply from deltas, and tells the writer about one part at a time. A provider may interleave parallel
 * calls, so a call that begins while another is unfinished waits for the end.
 */
export function assemble(reply: Reply, writer?: StreamWriter, send: (text: string) => void = () => {}): Assembly {
  const calls = new Map<unknown, CallPart>();
  const waiting: ReplyPart[] = [];
  let current: ReplyPart | undefined;

  function add(part: ReplyPart, text: string): void {
    if (part.type === "call") part.arguments += text;
    else part.text += text;
    if (writer && part === current && text) send(writer.add(part, reply.parts.length - 1, text));
  }
  function close(): void {
    if (current?.type === "call" && current.arguments === "") add(current, "{}");
    if (writer && current) send(writer.close(current, reply.parts.length - 1));
    current = undefined;
  }
  function show(part: ReplyPart): void {
    close();
    current = part;
    const index = reply.parts.push(part) - 1;
    const held = part.type === "call" ? part.arguments : part.text;
    if (writer) send(writer.open(part, index) + (held ? writer.add(part, index, held) : ""));
  }
  function begin<Begun extends ReplyPart>(part: Begun): Begun {
    if (waiting.length > 0 || (current?.type === "call" && parseJson(current.arguments) === undefined)) {
      waiting.push(part);
    } else {
      show(part);
    }
    return part;
  }
  /** The part that this kind of text continues. A signature ends a piece of reasoning. */
  function continued(type: "text" | "reasoning"): TextPart | ReasoningPart {
    const last = waiting.at(-1) ?? current;
    return last?.type === type && !("signature" in last) ? last : begin({ type, text: "" });
  }

  function push(delta: Delta): void {
    switch (delta.type) {
      case "usage":
        reply.usage = delta.usage;
        break;
      case "stop":
        reply.stop = delta.reason;
        break;
      case "signature":
        Object.assign(continued("reasoning"), { signature: delta.signature });
        break;
      case "call": {
        const { key, id, name, signature } = delta;
        calls.set(key, begin({ type: "call", id, name, arguments: "", signature }));
        break;
      }
      case "callSignature":
        for (const call of calls.values()) if (call.id === delta.id) call.signature = delta.signature;
        break;
      case "arguments": {
        const call = calls.get(delta.key);
        if (call) add(call, delta.text);
        break;
      }
      default:
        if (delta.text) add(continued(delta.type), delta.text);
    }
  }

  return {
    push,
    end() {
      if (!reply.stop) throw new ModelError(502, "The provider's answer ended before it was complete.");
      for (const part of waiting.splice(0)) show(part);
      close();
      // Some providers say "stop" after a call, which would end the client's tool loop.
      if (reply.stop === "end" && calls.size > 0) reply.stop = "calls";
      if (writer) send(writer.finish());
    },
  };
}
