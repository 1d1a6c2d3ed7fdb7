// The model keeps no state. Each reply follows from the directives in the latest user prompt, one a line,
// and from the tool results seen since that prompt:
//   @shell COMMAND       call the shell tool on offer
//   @tool SUFFIX JSON    call the tool whose name ends with SUFFIX
//   @say TEXT            answer with text
//   @think TEXT          reason before answering
//   @stream N MS         answer with N numbered chunks, MS apart
//   @recall              answer with the earlier user prompts in view
//   @fail STATUS         answer with that HTTP error, on retries too
//   @later COMMAND       call the shell tool in each later turn whose prompt has no directive, such as a repair
import { randomUUID } from "node:crypto";

export const MODEL = "scripted";

const DIRECTIVE = /^[ \t]*@(shell|tool|say|think|stream|recall|fail)(?:[ \t]+(.*))?$/gm;
const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "Bash", "run_shell_command", "bash"];
// Text that agents put in the user role although no user typed it.
const INJECTED_BLOCK =
  /<(system-reminder|environment_context|session_context|turn_aborted|user_instructions)\b[^>]*>[\s\S]*?<\/\1>/g;
const INJECTED_TEXT =
  /^(\[Request interrupted by user|# AGENTS\.md instructions|System: Please continue|Tool loaded\.$)/;

export interface JsonSchema {
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, JsonSchema>;
}

export interface Tool {
  name: string;
  namespace?: string;
  schema?: JsonSchema;
  freeform?: boolean;
}

/** A user's prompt, or without one a tool's result. */
export interface Entry {
  prompt?: string;
}

/** A request, read the same way from every wire. */
export interface Conversation {
  system: string;
  history: Entry[];
  tools: Tool[];
  schema?: JsonSchema;
}

export interface Call {
  id: string;
  tool: Tool;
  args: unknown;
}

export interface Plan {
  chunks: { text: string; delay?: number }[];
  thought?: string;
  call?: Call;
  status?: number;
}

export type Content = string | { text?: string } | (string | { text?: string })[] | null | undefined;

export const RESULT: Entry = {};

export const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;

export function texts(content: Content): string[] {
  return [content ?? []].flat().flatMap((part) => (typeof part === "string" ? part : part.text) || []);
}

export function prompts(content: Content): Entry[] {
  return texts(content)
    .map((text) => text.replace(INJECTED_BLOCK, "").trim())
    .filter((text) => text && !INJECTED_TEXT.test(text))
    .map((prompt) => ({ prompt }));
}

/** The simplest value that satisfies a schema. */
function sample(schema: JsonSchema = {}): unknown {
  if (schema.enum) return schema.enum[0];
  const type = String([schema.type].flat()[0]).toLowerCase();
  if (type !== "object") return { integer: 1, number: 1, boolean: false, array: [] }[type] ?? MODEL;
  const keys = schema.required ?? Object.keys(schema.properties ?? {});
  return Object.fromEntries(keys.map((key) => [key, sample(schema.properties?.[key])]));
}

/** In Codex's code mode, tools are reached by sending JavaScript to one `exec` tool. */
function codeCall(tools: Tool[], suffix: string, args: unknown) {
  const tool = tools.find(({ name, freeform }) => name === "exec" && freeform);
  const name = `ALL_TOOLS.find((t) => t.name.endsWith(${JSON.stringify(suffix)})).name`;
  return tool && { tool, args: `text(await tools[${name}](${JSON.stringify(args)}));` };
}

function shellCall(tools: Tool[], command: string) {
  const tool = SHELL_TOOLS.map((wanted) => tools.find(({ name }) => name === wanted)).find(Boolean);
  if (!tool) return codeCall(tools, "exec_command", { cmd: command });
  const fields = tool.schema?.properties ?? {};
  const required = tool.schema?.required ? (sample(tool.schema) as object) : {};
  const line = fields.command?.type === "array" ? ["bash", "-lc", command] : command;
  return { tool, args: { ...required, ...(fields.cmd ? { cmd: command } : { command: line }) } };
}

function namedCall(tools: Tool[], rest: string) {
  const [, suffix = "", json] = rest.match(/^(\S*)\s*(.*)$/) ?? [];
  const tool = tools.find(({ name }) => name === suffix) ?? tools.find(({ name }) => name.endsWith(suffix));
  const args = JSON.parse(json || "{}");
  return tool ? { tool, args } : codeCall(tools, suffix, args);
}

function stepsOf(history: Entry[]): string[][] {
  const given = [...(history.at(-1)?.prompt ?? "").matchAll(DIRECTIVE)];
  if (given.length > 0) return given;
  const earlier = history.slice(0, -1).flatMap(({ prompt = "" }) => [...prompt.matchAll(/^@later (.*)$/gm)]);
  return earlier.map(([line, command = ""]) => [line, "shell", command]);
}

export function plan({ system, history, tools, schema }: Conversation): Plan {
  const say = (text: string): Plan => ({ chunks: [{ text }] });
  // Side requests, for routing or a title, quote the prompt but must not act on it.
  if (!tools.length && schema) return say(JSON.stringify(sample(schema)));
  if (!tools.length && /\btitle\b/i.test(system)) return say("Scripted title");

  const at = history.findLastIndex((entry) => entry.prompt);
  const steps = stepsOf(history.slice(0, at + 1));
  let answered = history.slice(at + 1).length;
  const reply: Plan = { chunks: [] };
  for (const [, verb, raw = ""] of steps) {
    const rest = raw.trim();
    const gap = reply.chunks.length ? "\n" : "";
    if (answered > 0) {
      if (verb === "shell" || verb === "tool") answered--;
    } else if (verb === "say") {
      reply.chunks.push({ text: gap + rest });
    } else if (verb === "think") {
      reply.thought = rest;
    } else if (verb === "recall") {
      reply.chunks.push({
        text: `${gap}recall: ${JSON.stringify(history.slice(0, at).flatMap((entry) => entry.prompt ?? []))}`,
      });
    } else if (verb === "stream") {
      const [count, delay] = rest.split(/\s+/).map(Number);
      for (let i = 1; i <= Math.min(count || 1, 1e5); i++) {
        reply.chunks.push(i === 1 ? { text: `${gap}chunk 1 ` } : { text: `chunk ${i} `, delay });
      }
    } else if (verb === "fail") {
      return { ...reply, status: /^[45]\d\d$/.test(rest) ? Number(rest) : 400 };
    } else {
      const call = verb === "shell" ? shellCall(tools, rest) : namedCall(tools, rest);
      if (call) return { ...reply, call: { id: newId("call"), ...call } };
      return say(`no tool for "@${verb} ${rest}"; offered: ${tools.map(({ name }) => name).join(", ")}`);
    }
  }
  return reply.chunks.length ? reply : { ...reply, ...say(steps.length ? "done" : "ok") };
}
