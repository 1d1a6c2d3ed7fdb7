import { existsSync } from "node:fs";
import { join } from "node:path";
import type { InstallTarget } from "../../../contracts/plugins.ts";
import type { Environment } from "../../../core/environment.ts";
import { say } from "../../../core/messages/say.ts";
import { cannotInstall, entryAt, withReferences } from "../../sdk/install-targets.ts";

const ownFolder = ({ HOME = "/", XDG_CONFIG_HOME = join(HOME, ".config") }: Environment): string =>
  join(XDG_CONFIG_HOME, "opencode");

export const opencodeTarget: InstallTarget = {
  mcp(server, place) {
    const { command, env, url, headers } = withReferences("OpenCode", server, (name, fallback) => {
      if (fallback) throw cannotInstall("OpenCode", say("agents.defaultFor", { name }));
      return `{env:${name}}`;
    });
    const file = join(place.root ?? ownFolder(place.env), "opencode.json");
    const entry = command ? { type: "local", command, environment: env } : { type: "remote", url, headers };
    return entryAt(existsSync(`${file}c`) ? `${file}c` : file, ["mcp", server.name], entry);
  },
  skillsFolder: ({ root, env }) => join(root ? join(root, ".opencode") : ownFolder(env), "skills"),
  lists: { mcp: ["mcp", "list"], skill: ["debug", "skill"] },
};
