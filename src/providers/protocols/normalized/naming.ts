import { sha256 } from "../../../core/security.ts";
import type { ChatRequest, Part } from "./form.ts";

const SAFE_ID = /^[\w-]{1,40}$/;

/** The same text always gets the same stand-in, so that a provider's prompt cache still matches. */
const standIn = (text: string, length: number): string =>
  `t${sha256(text).slice(0, 8)}_${text.replace(/\W/g, "_").slice(-length)}`;

/** Rewrites the tool names and call ids that a provider would refuse. Returns the way back to a tool's own name. */
export function withAcceptedNames(
  request: ChatRequest,
  accepted: RegExp,
): { request: ChatRequest; ownName(name: string): string } {
  const originals = new Map<string, string>();
  function nameFor(name: string): string {
    if (accepted.test(name)) return name;
    originals.set(standIn(name, 48), name);
    return standIn(name, 48);
  }
  const idFor = (id: string): string => (SAFE_ID.test(id) ? id : standIn(id, 24));
  const renamed = (part: Part): Part => {
    if (part.type === "call") return { ...part, id: idFor(part.id), name: nameFor(part.name) };
    return part.type === "result" ? { ...part, id: idFor(part.id) } : part;
  };
  const { messages, tools, toolChoice } = request;
  return {
    ownName: (name) => originals.get(name) ?? name,
    request: {
      ...request,
      messages: messages.map(({ role, parts }) => ({ role, parts: parts.map(renamed) })),
      tools: tools.map((tool) => ({ ...tool, name: nameFor(tool.name) })),
      toolChoice: typeof toolChoice === "object" ? { name: nameFor(toolChoice.name) } : toolChoice,
    },
  };
}
