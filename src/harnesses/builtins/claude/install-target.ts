import { join } from "node:path";
import type { InstallPlace, InstallTarget } from "../../../contracts/plugins.ts";
import type { Environment } from "../../../core/environment.ts";
import { commonEntry, entryAt, folderAt, withReferences } from "../../sdk/install-targets.ts";

export const claudeHome = (env: Environment): string => env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? "/", ".claude");

const skillsFolder = ({ root, env }: InstallPlace): string =>
  join(root ? join(root, ".claude") : claudeHome(env), "skills");

export const claudeTarget: InstallTarget = {
  mcp(server, { root, env }) {
    const written = withReferences(
      "Claude Code",
      server,
      (name, fallback) => `\${${name}${fallback === undefined ? "" : `:-${fallback}`}}`,
    );
    const file = root ? join(root, ".mcp.json") : join(env.CLAUDE_CONFIG_DIR ?? env.HOME ?? "/", ".claude.json");
    return entryAt(file, ["mcpServers", server.name], commonEntry(written));
  },
  skillsFolder,
  skillFields: [
    "allowed-tools",
    "argument-hint",
    "disable-model-invocation",
    "user-invocable",
    "model",
    "context",
    "hooks",
    "paths",
  ],
  // It loads a plugin that lies among the skills, so no marketplace has to be registered.
  plugin: {
    manifest: ".claude-plugin/plugin.json",
    place: (name, content, place) => [folderAt(join(skillsFolder(place), name), content)],
  },
  lists: { mcp: ["mcp", "list"], plugin: ["plugin", "list"] },
};
