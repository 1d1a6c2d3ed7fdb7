import { join } from "node:path";
import * as z from "zod";
import type { SandboxSupport } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { claudeHome } from "./install-target.ts";

const Settings = z.object({ env: z.record(z.string(), z.coerce.string()) });

const KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_OAUTH_TOKEN"];
const BEDROCK_KEYS = ["AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"];
const VARIABLES = ["ANTHROPIC_*", "CLAUDE_*", "BASH_*", "DISABLE_*", "ENABLE_*", "MAX_*", "MCP_*", "API_TIMEOUT_MS"];
const SIGN_IN = ["https://claude.ai", "https://platform.claude.com", "https://console.anthropic.com"];
// A shell snapshot or a session's environment is code that a Claude Code outside would run.
const WORKING_FILES = [
  ".claude.json",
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

function modelEndpoint(env: Environment): string {
  if (!env.CLAUDE_CODE_USE_BEDROCK) return env.ANTHROPIC_BASE_URL || "https://api.anthropic.com";
  return env.ANTHROPIC_BEDROCK_BASE_URL || `https://bedrock-runtime.${env.AWS_REGION ?? "us-east-1"}.amazonaws.com`;
}

export const claudeSandbox: SandboxSupport = {
  logins: (env) => [claudeHome(env), globalState(env), `${globalState(env)}.backup`],
  needs({ env, cwd }) {
    const home = claudeHome(env);
    const effective = { ...env, ...readOwnSettings(join(home, "settings.json"), JSON.parse, Settings)?.env };
    return {
      homes: [{ path: home, private: WORKING_FILES, copies: { ".claude.json": globalState(env) } }],
      state: [join(home, ".credentials.json"), join(home, "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"), "/")],
      keys: effective.CLAUDE_CODE_USE_BEDROCK ? BEDROCK_KEYS : KEYS,
      variables: VARIABLES,
      endpoints: [modelEndpoint(effective), ...SIGN_IN],
      housekeeping: ["https://api.anthropic.com", "https://downloads.claude.ai"],
      env: {
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        // It then finds the copy of `.claude.json`. On macOS the variable would also change which login it looks for.
        ...(process.platform === "linux" && { CLAUDE_CONFIG_DIR: home }),
      },
    };
  },
};
