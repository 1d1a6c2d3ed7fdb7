import { join } from "node:path";
import type { InstallPlace, InstallTarget } from "../../../contracts/plugins.ts";
import type { Environment } from "../../../core/environment.ts";
import { say } from "../../../core/messages/say.ts";
import { cannotInstall, commonEntry, entryAt, folderAt, withReferences } from "../../sdk/install-targets.ts";

export const geminiHome = (env: Environment): string => join(env.GEMINI_CLI_HOME ?? env.HOME ?? "/", ".gemini");

const folderOf = ({ root, env }: InstallPlace): string => (root ? join(root, ".gemini") : geminiHome(env));

export const geminiTarget: InstallTarget = {
  mcp(server, place) {
    const written = withReferences(
      "Gemini CLI",
      server,
      (name, fallback) => `\${${name}${fallback ? `:-${fallback}` : ""}}`,
    );
    return entryAt(join(folderOf(place), "settings.json"), ["mcpServers", server.name], commonEntry(written));
  },
  skillsFolder: (place) => join(folderOf(place), "skills"),
  plugin: {
    manifest: "gemini-extension.json",
    place(name, content, place) {
      if (place.root) throw cannotInstall("Gemini CLI", say("agents.extensionForProject"));
      return [folderAt(join(folderOf(place), "extensions", name), content)];
    },
  },
  lists: { mcp: ["mcp", "list"], skill: ["skills", "list"], plugin: ["extensions", "list"] },
};
