import { join } from "node:path";
import type { SandboxSupport } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { pathsFrom, scriptsIn } from "../../sdk/named-files.ts";
import { codexHome } from "./install-target.ts";
import { isLent } from "./login.ts";
import { codexModelAccess } from "./model-access.ts";
import { codexSettings } from "./settings.ts";

// It would renew these logins of its MCP servers, and could not save them.
const SERVER_LOGINS = ".credentials.json";
const WORKING_FILES = [
  ".sandbox_migration",
  ".tmp",
  "app-server",
  "archived_sessions",
  "auth.lock",
  "cache",
  "goals_",
  "history.jsonl",
  "installation_id",
  "log",
  "memories",
  "models_cache.json",
  "queue_",
  "session",
  "shell_snapshots",
  "state_",
  "thread",
  "tmp",
  "turn_metadata_",
];

function filesNamedInSettings(env: Environment): string[] {
  const settings = codexSettings(env);
  const named = [
    settings.model_catalog_json,
    settings.model_instructions_file,
    settings.experimental_compact_prompt_file,
    ...Object.values(settings.agents).map((role) => role.config_file),
    ...settings.skills.config.map(({ path, enabled }) =>
      enabled === false ? undefined : path?.replace(/SKILL\.md$/, ""),
    ),
  ];
  return [...pathsFrom(named, env, codexHome(env)), ...scriptsIn([settings, { command: settings.notify }], env)];
}

export const codexSandbox: SandboxSupport = {
  logins: (env) => [codexHome(env)],
  conversations: (env) => join(codexHome(env), "sessions"),
  modelAccess: codexModelAccess,
  needs({ env }) {
    const home = codexHome(env);
    return {
      homes: [{ path: home, private: [...WORKING_FILES, SERVER_LOGINS, ...(isLent(env) ? ["auth.json"] : [])] }],
      state: [],
      keys: [],
      variables: ["CODEX_*", "OPENAI_*"],
      reads: [
        ...pathsFrom(["~/.agents/skills", "~/.agents/plugins", env.CODEX_CA_CERTIFICATE], env),
        ...filesNamedInSettings(env),
      ],
      endpoints: [],
      housekeeping: ["https://chatgpt.com", "https://ab.chatgpt.com", "https://github.com", "https://api.github.com"],
    };
  },
};
