import type { Client } from "@modelcontextprotocol/client";
import type { McpPlace, ToolAccess } from "../contracts/extensions.ts";
import type { DataFolder } from "../core/data-folder.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError, messageOf } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { createRedactor } from "../core/redaction.ts";
import { sha256 } from "../core/security.ts";
import { type Inventory, inventoryOf, ToolResult } from "./mcp/client.ts";
import type { Connection } from "./mcp/connection.ts";
import { createLogins, type Logins } from "./mcp/logins.ts";
import { resolveReferences } from "./mcp/references.ts";
import { createMcpRegistry, type McpRegistry } from "./mcp/registry.ts";
import { effectOn } from "./profiles.ts";

export interface Tools extends ToolAccess {
  registry: McpRegistry;
  /** Resolves with the address at which the user signs in. `logins.finished` then waits for that. */
  signIn(name: string, env: Environment, clientId?: string): Promise<string>;
  logins: Logins;
  probe(name: string, place: McpPlace): Promise<Inventory>;
  call(name: string, tool: string, given: Record<string, unknown>, place: McpPlace): Promise<ToolResult>;
}

/** The MCP library is loaded on first use, so that it costs nothing to those who use no server. */
export function createTools(folder: DataFolder, startSeconds: () => number): Tools {
  const registry = createMcpRegistry(folder.mcp);
  const logins = createLogins(folder.mcpLogins);

  async function connect(name: string, place: McpPlace): Promise<Connection> {
    const server = registry.get(name);
    return (await import("./mcp/connection.ts")).connect(server, place, server.startSeconds ?? startSeconds(), logins);
  }

  function effect(name: string, tool: string): ReturnType<typeof effectOn> {
    const server = registry.find(name);
    return server ? effectOn(server, tool) : "deny";
  }

  async function briefly<Result>(
    name: string,
    place: McpPlace,
    work: (client: Client) => Promise<Result>,
  ): Promise<Result> {
    const { client, secrets, close } = await connect(name, place);
    const redactor = createRedactor(secrets);
    try {
      return redactor.value(await work(client));
    } catch (error) {
      throw new GigaError("mcp_failed", say("mcp.callFailed", { name, output: redactor.text(messageOf(error)) }));
    } finally {
      await close();
    }
  }

  return {
    registry,
    logins,
    async signIn(name, env, clientId) {
      const { server } = await resolveReferences(registry.get(name), env);
      return (await import("./mcp/oauth.ts")).beginSignIn(server, logins, env, clientId);
    },
    probe: (name, place) => briefly(name, place, inventoryOf),
    async call(name, tool, given, place) {
      if (effectOn(registry.get(name), tool) === "deny") {
        throw new GigaError("forbidden", say("mcp.toolDenied", { tool, name }));
      }
      const callTool = (client: Client) => client.callTool({ name: tool, arguments: given });
      return briefly(name, place, async (client) => ToolResult.parse(await callTool(client)));
    },
    check: async (names, env) =>
      sha256(JSON.stringify(await Promise.all(names.map((name) => resolveReferences(registry.get(name), env))))),
    rulesOn(names, { kind, target }) {
      const name = names.find((known) => kind === "tool" && target.startsWith(`${known}/`));
      const found = name && effect(name, target.slice(name.length + 1));
      return found ? [{ effect: found, action: "tool", pattern: target }] : [];
    },
    async relay(names, place, approve) {
      const tried = await Promise.allSettled(names.map((name) => connect(name, place)));
      const connections = tried.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
      const failure = tried.find((result) => result.status === "rejected");
      if (failure) {
        await Promise.all(connections.map((connection) => connection.close()));
        throw failure.reason;
      }
      return (await import("./mcp/relay.ts")).openRelay(connections, {
        approve,
        hides: (name, tool) => effect(name, tool) === "deny",
      });
    },
  };
}
