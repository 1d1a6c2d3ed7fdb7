import { join } from "node:path";
import type { McpServer } from "../../../contracts/extensions.ts";
import type { InstallPlace, InstallTarget } from "../../../contracts/plugins.ts";
import type { Environment } from "../../../core/environment.ts";
import { say } from "../../../core/messages/say.ts";
import { cannotInstall, entryAt, folderAt } from "../../sdk/install-targets.ts";

const WHOLE_REFERENCE = /^(Bearer )?\$\{(\w+)(:-)?\}$/;

export const codexHome = (env: Environment): string => env.CODEX_HOME ?? join(env.HOME ?? "/", ".codex");

const configOf = ({ root, env }: InstallPlace): string =>
  join(root ? join(root, ".codex") : codexHome(env), "config.toml");

/** Codex expands nothing. It takes the names of variables in fields of their own. */
function entryOf({ command, env, url, transport, headers }: McpServer): Record<string, unknown> {
  if (transport === "sse") throw cannotInstall("Codex", say("agents.serverWithSse"));
  const plain: Environment = {};
  const named: Environment = {};
  let bearer: string | undefined;
  for (const [name, text] of Object.entries(command ? env : headers)) {
    const [, isBearer, variable] = WHOLE_REFERENCE.exec(text) ?? [];
    if (isBearer && /^authorization$/i.test(name)) bearer = variable;
    else if (variable && !isBearer && (!command || variable === name)) named[name] = variable;
    else plain[name] = text;
  }
  const entry = command
    ? { command: command[0], args: command.slice(1), env_vars: Object.keys(named), env: plain }
    : { url, ...(bearer && { bearer_token_env_var: bearer }), http_headers: plain, env_http_headers: named };
  const [left] = /\$\{[^}]*\}/.exec(JSON.stringify(entry)) ?? [];
  if (left) throw cannotInstall("Codex", say("agents.referenceInThatPlace", { reference: left }));
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => Object.keys(value ?? {}).length > 0));
}

export const codexTarget: InstallTarget = {
  mcp: (server, place) => entryAt(configOf(place), ["mcp_servers", server.name], entryOf(server)),
  skillsFolder: ({ root, env }) => join(root ?? env.HOME ?? "/", ".agents", "skills"),
  plugin: {
    manifest: ".codex-plugin/plugin.json",
    // It lists a plugin only through a marketplace, and loads it from its cache. One marketplace each keeps them apart.
    place(name, content, place) {
      if (place.root) throw cannotInstall("Codex", say("agents.pluginForProject"));
      const market = `gigaloom-${name}`;
      const home = codexHome(place.env);
      const source = join(home, "gigaloom", name);
      const listing = { name: market, plugins: [{ name, source: { source: "local", path: "./plugin" } }] };
      return [
        folderAt(join(source, "plugin"), content),
        folderAt(join(home, "plugins", "cache", market, name, "local"), content),
        {
          slot: { kind: "file", path: join(source, ".agents", "plugins", "marketplace.json") },
          value: JSON.stringify(listing),
        },
        entryAt(configOf(place), ["marketplaces", market], { source_type: "local", source }),
        entryAt(configOf(place), ["plugins", `${name}@${market}`], { enabled: true }),
      ];
    },
  },
  lists: { mcp: ["mcp", "list"], plugin: ["plugin", "list"] },
};
