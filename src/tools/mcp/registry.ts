import * as z from "zod";
import { McpServer, REFERENCE } from "../../contracts/extensions.ts";
import type { Rule } from "../../contracts/permissions.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, toGigaError, whyOf } from "../../core/errors.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { say } from "../../core/messages/say.ts";
import { refuseKeysAsNames } from "../../core/secrets.ts";
import { listOf } from "../../core/text.ts";
import { type Imported, skippedFor } from "./models.ts";
import { withoutSecrets } from "./references.ts";

export interface McpRegistry {
  list(): McpServer[];
  /** The built-in one's too. */
  names(): string[];
  get(name: string): McpServer;
  /** Replaces one of the same name. */
  add(server: McpServer): McpServer;
  /** Null takes the tool out of the server's profile. */
  setEffect(name: string, tool: string, effect: Rule["effect"] | null): McpServer;
  remove(name: string): McpServer;
  /** Never replaces a server, and starts none. */
  import(from: {
    file?: string | undefined;
    cwd: string;
    env: Environment;
    dryRun?: boolean | undefined;
  }): Promise<Imported[]>;
  /** Also finds the built-in one. */
  find(name: string): McpServer | undefined;
}

/** GigaLoom itself, as every installation has it. In a run it acts with that run's token. */
const ownServer = (): McpServer => ({
  name: "gigaloom",
  command: [process.execPath, process.argv[1] ?? "giga", "mcp", "serve"],
  env: { GIGALOOM_RUN_TOKEN: `\${GIGALOOM_RUN_TOKEN:-}`, GIGALOOM_DATA_DIR: `\${GIGALOOM_DATA_DIR:-}` },
  headers: {},
  tools: {},
});

async function serversIn(file: string | undefined, cwd: string, env: Environment): Promise<Imported[]> {
  const { readServers, usualSources } = await import("./importing.ts");
  if (file) {
    const found = readServers(file, cwd);
    if (found) return found;
    throw new GigaError("not_found", say("mcp.noFileToImport", { file }));
  }
  return usualSources(env).flatMap((source) => {
    try {
      return readServers(source, cwd) ?? [];
    } catch (error) {
      return { source, name: "*", variables: [], ...skippedFor(whyOf(toGigaError(error))) };
    }
  });
}

export function createMcpRegistry(path: string): McpRegistry {
  const { read: list, write } = openJsonStore(path, z.array(McpServer), []);
  const find: McpRegistry["find"] = (name) => [...list(), ownServer()].find((server) => server.name === name);

  function get(name: string): McpServer {
    const found = find(name);
    if (found) return found;
    throw new GigaError("not_found", say("mcp.unknown", { name }));
  }

  function put(server: McpServer): McpServer {
    const others = list().filter(({ name }) => name !== server.name);
    write([...others, server].sort((a, b) => a.name.localeCompare(b.name)));
    return server;
  }

  return {
    list,
    get,
    find,
    names: () => [...list(), ownServer()].map(({ name }) => name),
    add(server) {
      const references = [...JSON.stringify(server).matchAll(REFERENCE)];
      refuseKeysAsNames([
        ...Object.keys(server.env),
        ...references.flatMap(([, kind, name = ""]) => (kind ? [] : name)),
      ]);
      const { variables } = withoutSecrets(server);
      if (variables.length > 0) {
        throw new GigaError(
          "invalid_input",
          say("mcp.secretWrittenOut", {
            name: server.name,
            references: listOf(variables.map((name) => `'\${${name}}'`)),
          }),
        );
      }
      return put(server);
    },
    setEffect(name, tool, effect) {
      const server = get(name);
      const { [tool]: _, ...others } = server.tools;
      return put({ ...server, tools: effect ? { ...others, [tool]: effect } : others });
    },
    remove(name) {
      const server = get(name);
      write(list().filter((other) => other.name !== name));
      return server;
    },
    async import({ file, cwd, env, dryRun }) {
      const written = await serversIn(file, cwd, env);
      const servers = new Map(list().map((server) => [server.name, server]));
      const found = written.map((entry) => {
        if (entry.server && servers.has(entry.name)) {
          return { ...entry, variables: [], ...skippedFor(say("mcp.nameTaken")) };
        }
        if (entry.server) servers.set(entry.name, entry.server);
        return entry;
      });
      if (!dryRun) write([...servers.values()]);
      return found;
    },
  };
}
