import { join } from "node:path";
import * as z from "zod";
import { McpServer } from "../../contracts/extensions.ts";
import { readConfig } from "../../core/config.ts";
import type { Environment } from "../../core/environment.ts";
import { readUsersText } from "../../core/files.ts";
import { isRecord } from "../../core/json-codec.ts";
import { parseJsonc } from "../../core/jsonc.ts";
import { complaint, problemOf } from "../../core/problems.ts";
import { type Imported, skippedFor } from "./models.ts";
import { mapTexts, withoutSecrets } from "./references.ts";

const Word = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Words = z.record(z.string(), Word).optional();
const Names = z.array(z.string()).optional();

/** The fields of all four agents' formats, which do not clash. */
const Entry = z.object({
  type: z.enum(["stdio", "local", "http", "streamable-http", "remote", "sse"]).optional(),
  command: z.union([z.string(), z.array(z.string())]).optional(),
  args: z.array(Word).default([]),
  cwd: z.undefined(complaint("complaint.serverFolder")).optional(),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  bearer_token_env_var: z.string().optional(),
  enabled: z.literal(true, complaint("complaint.falseThere")).optional(),
  disabled: z.literal(false, complaint("complaint.trueThere")).optional(),
  startup_timeout_sec: z.number().optional(),
  startup_timeout_ms: z.number().optional(),
  env: Words,
  environment: Words,
  headers: Words,
  http_headers: Words,
  env_http_headers: Words,
  env_vars: Names,
  disabled_tools: Names,
  excludeTools: Names,
  enabled_tools: Names,
  includeTools: Names,
});

function serverFrom(name: string, entry: z.infer<typeof Entry>): z.input<typeof McpServer> {
  const references = (pairs: string[][]): Record<string, string> =>
    Object.fromEntries(pairs.map(([key, variable]) => [key, `\${${variable}}`]));
  const only = entry.enabled_tools ?? entry.includeTools;
  const denied = entry.disabled_tools ?? entry.excludeTools ?? [];
  const written = {
    name:
      name
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "",
    command: entry.command === undefined ? undefined : [entry.command, entry.args].flat(),
    url: entry.httpUrl ?? entry.url,
    transport: entry.type === "sse" ? entry.type : undefined,
    startSeconds: entry.startup_timeout_sec ?? (entry.startup_timeout_ms && entry.startup_timeout_ms / 1000),
    env: {
      ...references((entry.env_vars ?? []).map((variable) => [variable, `${variable}:-`])),
      ...entry.env,
      ...entry.environment,
    },
    headers: {
      ...entry.headers,
      ...entry.http_headers,
      ...references(Object.entries(entry.env_http_headers ?? {})),
      ...(entry.bearer_token_env_var && { Authorization: `Bearer \${${entry.bearer_token_env_var}}` }),
    },
    tools: Object.fromEntries([
      ...(only ? [["*", "deny"], ...only.map((tool) => [tool, "ask"])] : []),
      ...denied.map((tool) => [tool, "deny"]),
    ]),
  };
  return mapTexts(written, (text) =>
    text.replace(/\$\{env:(\w+)\}|\{env:(\w+)\}|\$([A-Z_][A-Z0-9_]*)\b/g, "$${$1$2$3}"),
  );
}

/** The servers in one of the agents' configuration files. A faulty entry is reported, and the rest still count. */
export function readServers(source: string, root: string): Imported[] | undefined {
  const text = readUsersText(source);
  if (text === undefined) return undefined;
  const file = source.endsWith(".toml") ? readConfig(source, z.unknown()) : parseJsonc(source, text);
  if (!isRecord(file)) return [];
  const local = isRecord(file.projects) ? file.projects[root] : undefined;
  const tables = [
    isRecord(local) && local.mcpServers,
    file.mcpServers,
    file.mcp_servers,
    !file.mcpServers && file.mcp,
  ].filter(isRecord);
  // A plugin's .mcp.json may leave out the wrapper.
  if (tables.length === 0 && source.endsWith(".mcp.json")) tables.push(file);
  const entries = tables.flatMap((table) => Object.entries(table)).filter(([, entry]) => isRecord(entry));
  return entries.map(([name, written]): Imported => {
    const entry = Entry.safeParse(written);
    const parsed = entry.success ? McpServer.safeParse(serverFrom(name, entry.data)) : entry;
    if (parsed.success) {
      const ignored = Object.keys(written ?? {}).filter((key) => !Object.hasOwn(Entry.shape, key));
      return { source, name: parsed.data.name, ...withoutSecrets(parsed.data), ...(ignored.length > 0 && { ignored }) };
    }
    return { source, name, variables: [], ...skippedFor(problemOf(parsed.error)) };
  });
}

/** The user's own files. A project's could start any program, so those are read only when named. */
export function usualSources({ HOME = "/", ...env }: Environment): string[] {
  const opencode = join(env.XDG_CONFIG_HOME ?? join(HOME, ".config"), "opencode");
  return [
    join(env.CODEX_HOME ?? join(HOME, ".codex"), "config.toml"),
    join(env.CLAUDE_CONFIG_DIR ?? HOME, ".claude.json"),
    join(env.GEMINI_CLI_HOME ?? HOME, ".gemini", "settings.json"),
    join(opencode, "opencode.json"),
    join(opencode, "opencode.jsonc"),
  ];
}
