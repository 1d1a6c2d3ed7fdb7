import { type McpServer, REFERENCE } from "../../contracts/extensions.ts";
import type { Placement } from "../../contracts/plugins.ts";
import { GigaError } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";

export function cannotInstall(agent: string, what: Message): GigaError {
  return new GigaError("unsupported_setting", say("agents.cannotTake", { agent, what }));
}

/** The server with each `${VARIABLE}` as this agent writes one. No agent reads GigaLoom's other references. */
export function withReferences(
  agent: string,
  server: McpServer,
  write: (name: string, fallback?: string) => string,
): McpServer {
  const rewritten = JSON.stringify(server).replace(REFERENCE, (whole, kind?: string, name = "", fallback?: string) => {
    if (kind) throw cannotInstall(agent, say("agents.reference", { reference: whole }));
    return write(name, fallback);
  });
  return JSON.parse(rewritten);
}

/** The entry that Claude Code and Gemini CLI both read. */
export function commonEntry({ command, env, url, transport = "http", headers }: McpServer): Record<string, unknown> {
  return command ? { command: command[0], args: command.slice(1), env } : { type: transport, url, headers };
}

export const entryAt = (path: string, key: string[], value: unknown): Placement => ({
  slot: { kind: "entry", path, key },
  value,
});

export const folderAt = (path: string, content: string): Placement => ({
  slot: { kind: "folder", path },
  value: content,
});
