import { basename, join } from "node:path";
import type { SandboxSupport } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { pathsFrom, scriptsIn, variablesIn } from "../../sdk/named-files.ts";
import { geminiHome } from "./install-target.ts";
import { geminiSettings } from "./login.ts";
import { geminiModelAccess } from "./model-access.ts";

const WORKING_FILES = ["google_accounts.json", "history", "installation_id", "projects.json", "state.json", "tmp"];
// It would renew these logins of its MCP servers and remote agents, and could not save them.
const SERVER_LOGINS = ["mcp-oauth-tokens", "a2a-oauth-tokens"];
const NAMING_FILES = [
  "GEMINI_SYSTEM_MD",
  "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
  "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
  "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
];

function filesNamedInSettings(env: Environment): string[] {
  const settings = geminiSettings(env);
  const policies = [settings?.policyPaths, settings?.adminPolicyPaths]
    .flat()
    .filter((path) => typeof path === "string");
  return [...pathsFrom([...NAMING_FILES.map((name) => env[name]), ...policies], env), ...scriptsIn(settings, env)];
}

export const geminiSandbox: SandboxSupport = {
  logins: (env) => [geminiHome(env)],
  modelAccess: geminiModelAccess,
  needs({ env, cwd }) {
    const home = geminiHome(env);
    // Its own name for the folder that it works in.
    const slug = basename(cwd)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-");
    // Google's refresh token can be used again and again, so nothing is lost with a copy that was renewed.
    const copies = { "oauth_creds.json": join(home, "oauth_creds.json") };
    return {
      homes: [{ path: home, private: [...WORKING_FILES, ...SERVER_LOGINS], copies }],
      state: [join(home, "tmp", slug, "/")],
      keys: [],
      variables: ["GEMINI_*", "GOOGLE_*", "CODE_ASSIST_*", ...variablesIn(JSON.stringify(geminiSettings(env) ?? {}))],
      reads: [join(home, "..", ".agents", "skills"), ...filesNamedInSettings(env)],
      endpoints: [],
      housekeeping: ["https://play.googleapis.com", "https://registry.npmjs.org", "https://github.com"],
    };
  },
};
