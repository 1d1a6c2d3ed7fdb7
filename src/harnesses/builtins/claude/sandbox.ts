import { dirname, join } from "node:path";
import * as z from "zod";
import type { SandboxSupport } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { pathsFrom, scriptsIn } from "../../sdk/named-files.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { claudeHome } from "./install-target.ts";
import { claudeModelAccess } from "./model-access.ts";
import { claudeSettings, effectiveVariables } from "./settings.ts";

const Marketplaces = z.record(z.string(), z.object({ installLocation: z.string().optional() }));
const GlobalState = z.object({ mcpServers: z.unknown() });

const VARIABLES = [
  "ANTHROPIC_*",
  "CLAUDE_*",
  "BASH_DEFAULT_*",
  "BASH_MAX_*",
  "DISABLE_*",
  "ENABLE_*",
  "MAX_*",
  "MCP_*",
  "API_TIMEOUT_MS",
  "USE_BUILTIN_RIPGREP",
];
const MAX_IMPORT_DEPTH = 5;
// A shell snapshot or a session's environment is code that a Claude Code outside would run.
const WORKING_FILES = [
  ".claude.json",
  ".credentials.json",
  ".last-",
  "backups",
  "cache",
  "debug",
  "file-history",
  "history.jsonl",
  "ide",
  "paste-cache",
  "plans",
  "projects",
  "rm-guard",
  "session",
  "shell-snapshots",
  "stats",
  "tasks",
  "telemetry",
  "todos",
];

const globalState = (env: Environment): string => join(env.CLAUDE_CONFIG_DIR ?? env.HOME ?? "/", ".claude.json");

/** The files that instructions take in with `@path`. */
function importsOf(file: string, env: Environment, depth = 0): string[] {
  const text = depth < MAX_IMPORT_DEPTH && file.endsWith(".md") ? readTextIfPresent(file) : undefined;
  const prose = text?.replace(/```[\s\S]*?```|`[^`\n]*`/g, "") ?? "";
  const named = [...prose.matchAll(/(?:^|\s)@(\S+\.(?:md|txt))\b/g)].map(([, path]) => path);
  return pathsFrom(named, env, dirname(file)).flatMap((path) => [path, ...importsOf(path, env, depth + 1)]);
}

function filesNamedInSettings(env: Environment): string[] {
  const home = claudeHome(env);
  const effective = effectiveVariables(env);
  const marketplaces = readOwnSettings(join(home, "plugins", "known_marketplaces.json"), JSON.parse, Marketplaces);
  const named = [
    ...Object.values(marketplaces ?? {}).map(({ installLocation }) => installLocation),
    effective.NODE_EXTRA_CA_CERTS,
    effective.CLAUDE_CODE_CLIENT_CERT,
    effective.CLAUDE_CODE_CLIENT_KEY,
  ];
  const servers = readOwnSettings(globalState(env), JSON.parse, GlobalState);
  return [
    ...pathsFrom(named, env),
    ...importsOf(join(home, "CLAUDE.md"), env),
    ...scriptsIn([claudeSettings(env), servers], effective),
  ];
}

export const claudeSandbox: SandboxSupport = {
  logins: (env) => [claudeHome(env), globalState(env), `${globalState(env)}.backup`],
  modelAccess: claudeModelAccess,
  needs({ env, cwd }) {
    const home = claudeHome(env);
    return {
      homes: [{ path: home, private: WORKING_FILES, copies: { ".claude.json": globalState(env) } }],
      state: [join(home, "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"), "/")],
      keys: ["CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE", "CLAUDE_CODE_API_KEY_HELPER_TTL_MS"],
      variables: VARIABLES,
      reads: filesNamedInSettings(env),
      endpoints: [],
      housekeeping: ["https://api.anthropic.com", "https://claude.ai", "https://downloads.claude.ai"],
      env: {
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        // It then finds the copy of `.claude.json`, which macOS does not have.
        ...(process.platform === "linux" && { CLAUDE_CONFIG_DIR: home }),
      },
    };
  },
};
